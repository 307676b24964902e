package app

import (
	"example.com/wgslbench/internal/report/view"
	"example.com/wgslbench/internal/result"
)

// entryTable is how the user has left a table of results. Results and Edit each have one.
type entryTable struct {
	view.TableOptions
	shown *view.Results
}

func (t *entryTable) view(r *view.Results) view.Table {
	t.shown = r
	return r.Table(t.TableOptions)
}

func (t *entryTable) handlers(s *shell) handlers {
	return handlers{
		"sort":   func(e Event) { t.sort(e.Value) },
		"unfold": func(e Event) { s.target = Target{ID: e.Value} },
		"open": func(e Event) {
			if entry := t.entry(e.Value); entry != nil {
				t.setOpen(entry, !t.Open[view.Key(entry)])
			}
		},
		"reveal": func(e Event) {
			if entry := t.entry(e.Value); entry != nil {
				t.setOpen(entry, true)
				s.target = Target{ID: e.Value, Focus: true}
			}
		},
	}
}

func (t *entryTable) entry(rowID string) *result.Entry {
	if t.shown == nil {
		return nil
	}
	return t.shown.EntryAt(rowID)
}

func (t *entryTable) setOpen(e *result.Entry, open bool) {
	if t.Open == nil {
		t.Open = map[string]bool{}
	}
	t.Open[view.Key(e)] = open
}

// sort goes from ascending to descending, and then back to the order of the run.
func (t *entryTable) sort(column string) {
	switch {
	case t.Sort != column:
		t.Sort, t.Descending = column, false
	case t.Descending:
		t.Sort, t.Descending = "", false
	default:
		t.Descending = true
	}
}
