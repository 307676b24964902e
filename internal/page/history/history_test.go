package history

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/result"
)

type quota struct {
	items map[string]string
	room  int
}

func (q *quota) Keys() []string        { return slices.Collect(maps.Keys(q.items)) }
func (q *quota) Get(key string) string { return q.items[key] }
func (q *quota) Remove(key string)     { delete(q.items, key) }

func (q *quota) Set(key, value string) error {
	used := len(value) - len(q.items[key])
	for _, item := range q.items {
		used += len(item)
	}
	if used > q.room {
		return errors.New("over the quota")
	}
	q.items[key] = value
	return nil
}

// sized is a run with so many thousand characters of WGSL and of the rest.
func sized(id string, code, rest int) Run {
	p := &plan.Plan{Steps: []plan.Step{{Code: strings.Repeat("c", 1000*code)}}}
	return Run{ID: id, File: &result.File{Format: 1, Results: []result.Entry{{Reason: strings.Repeat("r", 1000*rest), Plan: p}}}}
}

func TestSaveGivesUpTheLeast(t *testing.T) {
	for _, test := range []struct {
		code, rest int
		want       string // each run that is left, with its WGSL
		removed    []string
		err        error
	}{
		{10, 10, "1:20 2:20 3:10 ", nil, nil},
		{40, 10, "1:0 2:20 3:40 ", nil, nil},
		{90, 10, "1:0 2:0 3:0 ", nil, nil},
		{10, 85, "2:0 3:0 ", []string{"1"}, nil},
		{10, 200, "1:0 2:0 ", nil, ErrNoRoom},
	} {
		s, last := &quota{map[string]string{}, 100_000}, sized("3", test.code, test.rest)
		_, _ = Save(s, sized("1", 20, 10))
		_, _ = Save(s, sized("2", 20, 10))
		removed, err := Save(s, last)
		got := ""
		for _, run := range Load(s) {
			got += fmt.Sprintf("%s:%d ", run.ID, codeSize(run.File)/1000)
		}
		if got != test.want || !slices.Equal(removed, test.removed) || !errors.Is(err, test.err) {
			t.Errorf("%+v: left %q, removed %q, %v", test, got, removed, err)
		}
		if codeSize(last.File) != 1000*test.code {
			t.Error("the run in memory lost its WGSL")
		}
	}
}

func TestWhatCannotBeReadIsLeftAlone(t *testing.T) {
	s := &quota{map[string]string{
		prefix + "1": `{"format": 1, "id": "1", "name": "Run 1", "origin": "started", "file": {"format": 1, "results": []}}`,
		prefix + "2": `{"format": 2, "id": "2", "file": {"format": 1}}`, prefix + "3": `{"format": 1, "id": "3"`, "other": "x",
	}, 1000}
	if runs := Load(s); len(runs) != 1 || runs[0].Name != "Run 1" || runs[0].Origin != Started {
		t.Errorf("loaded %+v", runs)
	}
	if _, err := Save(s, sized("4", 0, 5)); err == nil || s.Get(prefix+"2") == "" || s.Get("other") == "" {
		t.Errorf("%v; left %q", err, s.Keys())
	}
}
