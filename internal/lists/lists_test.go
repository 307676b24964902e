package lists

import (
	"errors"
	"reflect"
	"strconv"
	"testing"
)

func TestResults(t *testing.T) {
	words := []string{"bee", "a", "cow", "a"}
	length := func(s string) int { return len(s) }
	isLong := func(s string) bool { return len(s) > 1 }
	first, found := Find(words, func(s string) bool { return s > "bee" })
	_, foundInNone := Find(nil, isLong)
	numbers, _ := TryMap([]string{"1", "2"}, strconv.Atoi)
	_, err := TryMap(words, strconv.Atoi)
	for name, pair := range map[string][2]any{
		"TryMap":      {[]any{numbers, errors.Is(err, strconv.ErrSyntax)}, []any{[]int{1, 2}, true}},
		"Indices":     {Indices(3), []int{0, 1, 2}},
		"Map":         {Map(words, length), []int{3, 1, 3, 1}},
		"Map of none": {Map([]string{}, length), []int(nil)},
		"Filter":      {Filter(words, isLong), []string{"bee", "cow"}},
		"Except":      {Except(words, isLong), []string{"a", "a"}},
		"Find":        {[]any{first, found, foundInNone}, []any{"cow", true, false}},
		"Sum":         {Sum(words, length), 8},
		"Distinct":    {Distinct(words, []string{"ant", "bee"}), []string{"bee", "a", "cow", "ant"}},
		"SortedSet":   {SortedSet(words, []string{"ant"}), []string{"a", "ant", "bee", "cow"}},
		"GroupBy":     {GroupBy(words, length), [][]string{{"bee", "cow"}, {"a", "a"}}},
		"Union":       {Union(map[int]int{1: 1, 2: 2}, nil, map[int]int{2: 3}), map[int]int{1: 1, 2: 3}},
		"Pointers":    {Pointers(words)[3] == &words[3], true},
		"argument":    {words, []string{"bee", "a", "cow", "a"}},
	} {
		if !reflect.DeepEqual(pair[0], pair[1]) {
			t.Errorf("%s: got %#v, want %#v", name, pair[0], pair[1])
		}
	}
}
