package app

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/page/query"
	"example.com/wgslbench/internal/page/workspace"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/text/jsondoc"
)

// modelsTab lists the models and the recordings. Reading one takes a while, so they are read only once they are wanted.
type modelsTab struct {
	*picker
	drafts   *drafts
	launcher *launcher
	// table is that of the tab Results.
	table *entryTable

	// steps and dims are as typed. They reach the query when they are applied.
	steps, dims string
	withDraft   bool
	// loaded is the last that was read, and wanted is what the next is being read from.
	loaded *loadedModels
	wanted modelSource
}

// modelSource is all that the models depend on.
type modelSource struct {
	files *workspace.Loaded
	// draft is nil unless it is to take part.
	draft *loadedDraft
	sizes string
}

// loadedModels are the steps of the user's models and of the built-in ones.
type loadedModels struct {
	source modelSource
	// own has the library that both run with.
	own     *workspace.Loaded
	builtin *suite.Suite
}

func (t *modelsTab) handlers() handlers {
	return handlers{
		"steps":             func(e Event) { t.steps = e.Value },
		"dims":              func(e Event) { t.dims = e.Value },
		"with-draft":        func(e Event) { t.withDraft = e.On },
		"fusion":            func(e Event) { t.setParameter("no-fusion", "", !e.On) },
		"run-model":         func(e Event) { t.run(e.Value, false, false) },
		"run-builtin-model": func(e Event) { t.run(e.Value, true, false) },
		"edit-recorded":     func(e Event) { t.editRecorded(e.Value) },
		"apply-sizes": func(Event) {
			split := func(text string) []string { return strings.Fields(strings.ReplaceAll(text, ",", " ")) }
			t.changeQuery(func(q *query.Query) { q.Steps, q.Dims = split(t.steps), split(t.dims) })
			t.showSizes()
		},
	}
}

func (t *modelsTab) showSizes() { t.steps, t.dims = t.appliedSizes() }

func (t *modelsTab) appliedSizes() (steps, dims string) {
	return strings.Join(t.query.Steps, ", "), strings.Join(t.query.Dims, ", ")
}

func (t *modelsTab) modelSource() modelSource {
	source := modelSource{files: t.files.loaded, sizes: fmt.Sprint(t.query.Steps, t.query.Dims)}
	if t.withDraft {
		source.draft = t.drafts.loaded()
	}
	return source
}

// paintTime lets the page say that it is busy, since WebAssembly runs one goroutine at a time.
const paintTime = 50 * time.Millisecond

// load calls then under the lock: at once if the models were read from the files as they are, or else when they have been.
func (t *modelsTab) load(then func(*loadedModels)) {
	source := t.modelSource()
	if t.loaded != nil && t.loaded.source == source {
		then(t.loaded)
		return
	}
	w, q, last := t.files.all(), t.query, t.loaded
	t.wanted = source
	go func() {
		time.Sleep(paintTime)
		models := readModels(source, w, q, last, t.host.Fetch)
		t.update(func() {
			if t.wanted == source {
				t.loaded = models
			}
			then(models)
		})
	}()
}

// readModels keeps the built-in models of the last reading if they still hold, since they take seconds to build.
func readModels(source modelSource, w *workspace.Workspace, q query.Query, last *loadedModels, fetch workspace.Fetch) *loadedModels {
	lib, problems := source.files.Library, jsondoc.Problems(nil)
	if source.draft != nil {
		lib, problems = w.With(&workspace.Workspace{Kernels: source.draft.kernels}).Library()
	}
	sizes, err := suite.ParseSizes(q.Steps, q.Dims)
	if err != nil {
		return &loadedModels{source: source, builtin: &suite.Suite{}, own: &workspace.Loaded{Problems: jsondoc.Problems{{Message: err.Error()}}}}
	}
	own, builtin := w.LoadModels(lib, sizes, fetch), suite.New(lib, "")
	if last != nil && last.own.Library == lib && last.source.sizes == source.sizes {
		builtin = last.builtin
	} else {
		builtin.Sizes = sizes
		builtin.AddBuiltinModels()
	}
	own.Problems = slices.Concat(problems, own.Problems, builtin.Problems)
	return &loadedModels{source: source, own: own, builtin: builtin}
}

// run takes a step by its OP/NAME, or all of them if that is "". It unfolds the row of a step that runs alone.
func (t *modelsTab) run(id string, builtin, rerun bool) {
	start := func(models *loadedModels) {
		calls := models.own.Calls
		if builtin {
			calls = models.builtin.Calls
		}
		calls = lists.Filter(calls, func(call *op.Call) bool { return id == "" || call.Case.ID() == id })
		if len(calls) == 1 {
			t.table.setOpen(&result.Entry{Op: calls[0].Case.Op, Case: calls[0].Case.Name, Variant: cmp.Or(t.query.Variant, result.ModelVariant)}, true)
		}
		t.launcher.start(calls, models.own, rerun, func(rerun bool) { t.run(id, builtin, rerun) })
	}
	if t.withDraft && t.drafts.current() != nil {
		t.drafts.load(func(*loadedDraft) { t.load(start) })
	} else {
		t.load(start)
	}
}

type modelsView struct {
	Steps, Dims       string
	Fusion, WithDraft bool
	Draft             string
	// Unapplied says that the sizes as typed are not those of the list.
	Unapplied, Reading bool
	Ready              bool
	Files              []string
	Problems           jsondoc.Problems
	Own, Builtin       []modelRow
	More               int
}

type modelRow struct {
	Event, ID, Name, About, Note, Unfit string
	Ready                               bool
	// Shaders are a recording's.
	Shaders []option
}

func (t *modelsTab) view() *modelsView {
	steps, dims := t.appliedSizes()
	source := t.modelSource()
	v := &modelsView{
		Steps: t.steps, Dims: t.dims, Unapplied: t.steps != steps || t.dims != dims, Fusion: !t.query.NoFusion, WithDraft: t.withDraft,
		Files: t.files.dropped.ModelRoots(), Reading: t.loaded == nil || t.loaded.source != source,
	}
	if d := t.drafts.current(); d != nil {
		v.Draft = d.Name
	}
	if v.Reading {
		if t.wanted != source {
			t.load(func(*loadedModels) {})
		}
		return v
	}
	own := t.loaded.own.Calls
	v.Ready, v.Problems, v.More = t.driver.ready(), t.loaded.own.Problems, max(len(own)-t.limit, 0)
	v.Own = lists.Map(own[:len(own)-v.More], func(call *op.Call) modelRow { return t.row("run-model", call) })
	v.Builtin = lists.Map(t.loaded.builtin.Calls, func(call *op.Call) modelRow { return t.row("run-builtin-model", call) })
	return v
}

func (t *modelsTab) row(event string, call *op.Call) modelRow {
	c := call.Case
	row := modelRow{
		Event: event, ID: c.ID(), Name: report.Printable(c.Name), Note: advice(c.Notes), Unfit: t.unfit(call), Ready: t.driver.ready(),
		About: report.Bytes(float64(call.Case.Bytes())),
	}
	if !call.IsModel() {
		row.About = "one call of " + report.Printable(c.Op) + " · " + row.About
		return row
	}
	if call.Recording() != nil {
		row.About, row.Shaders = describeRecording(call)
		return row
	}
	if c.Unsupported != "" {
		row.About = "" // it has no nodes
		return row
	}
	model := call.Graph.Model
	row.About = report.Count(len(call.Graph.Nodes), "node") + " · " + row.About
	if model.Tokens > 0 {
		row.About = report.Count(model.Tokens, "new token") + " · " + row.About
	}
	if model.Generated > 0 {
		row.About += " · generated weights"
	}
	return row
}
