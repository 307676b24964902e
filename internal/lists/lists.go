// Package lists has the operations on slices that the standard library lacks. None changes its argument, and an empty result is nil.
package lists

import (
	"cmp"
	"maps"
	"slices"
)

// Indices gives 0, 1 and so on, up to count-1.
func Indices(count int) []int {
	indices := slices.Grow([]int(nil), count)
	for i := range count {
		indices = append(indices, i)
	}
	return indices
}

// Map gives what f makes of each item.
func Map[T, U any](items []T, f func(T) U) []U {
	mapped := slices.Grow([]U(nil), len(items))
	for _, item := range items {
		mapped = append(mapped, f(item))
	}
	return mapped
}

// TryMap is Map, and stops at the first error.
func TryMap[T, U any](items []T, f func(T) (U, error)) ([]U, error) {
	mapped := slices.Grow([]U(nil), len(items))
	for _, item := range items {
		one, err := f(item)
		if err != nil {
			return nil, err
		}
		mapped = append(mapped, one)
	}
	return mapped, nil
}

// Filter gives the items that match.
func Filter[S ~[]T, T any](items S, match func(T) bool) (kept S) {
	for _, item := range items {
		if match(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Except gives the items that do not match.
func Except[S ~[]T, T any](items S, match func(T) bool) S {
	return Filter(items, func(item T) bool { return !match(item) })
}

// Find gives the first item that matches, or else the zero value.
func Find[T any](items []T, match func(T) bool) (item T, found bool) {
	if i := slices.IndexFunc(items, match); i >= 0 {
		return items[i], true
	}
	return item, false
}

// Sum adds up what f makes of each item.
func Sum[T any, N int | float64](items []T, f func(T) N) (sum N) {
	for _, item := range items {
		sum += f(item)
	}
	return sum
}

// Distinct joins lists, and keeps the first of equal items.
func Distinct[T comparable](all ...[]T) []T {
	groups := GroupBy(slices.Concat(all...), func(item T) T { return item })
	return Map(groups, func(group []T) T { return group[0] })
}

// SortedSet is Distinct in ascending order.
func SortedSet[T cmp.Ordered](all ...[]T) []T {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(all...))))
}

// GroupBy gathers the items that have one key. The groups are in the order of their first items.
func GroupBy[T any, K comparable](items []T, key func(T) K) (groups [][]T) {
	places := map[K]int{}
	for _, item := range items {
		k := key(item)
		if _, known := places[k]; !known {
			places[k], groups = len(groups), append(groups, nil)
		}
		groups[places[k]] = append(groups[places[k]], item)
	}
	return groups
}

// Pointers gives the address of each item, so that it can be changed, or told from an equal one.
func Pointers[T any](items []T) []*T {
	pointers := slices.Grow([]*T(nil), len(items))
	for i := range items {
		pointers = append(pointers, &items[i])
	}
	return pointers
}

// Union is a new map with the items of all. Where several have a key, the last one's value stands.
func Union[M ~map[K]V, K comparable, V any](all ...M) M {
	union := M{}
	for _, m := range all {
		maps.Copy(union, m)
	}
	return union
}
