package result

import (
	"math"

	"example.com/wgslbench/internal/lists"
)

// ByOperatorAndAll summarizes the items of each operator, and last all of them, under the name "". Without items it gives nothing.
func ByOperatorAndAll[T, S any](items []T, opOf func(T) string, summarize func(op string, items []T) S) []S {
	if len(items) == 0 {
		return nil
	}
	summaries := lists.Map(lists.GroupBy(items, opOf), func(group []T) S { return summarize(opOf(group[0]), group) })
	return append(summaries, summarize("", items))
}

// GeometricMean is 0 if there are no items.
func GeometricMean[T any](items []T, value func(T) float64) float64 {
	if len(items) == 0 {
		return 0
	}
	return math.Exp(lists.Sum(items, func(item T) float64 { return math.Log(value(item)) }) / float64(len(items)))
}
