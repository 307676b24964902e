package app

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/page/query"
	"example.com/wgslbench/internal/page/workspace"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/report/view"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/text/jsondoc"
)

// models is the state of the tab Models. Reading a model takes a while, so they are read only once they are wanted.
type models struct {
	// steps and dims are as typed. They reach the query when they are applied.
	steps, dims string
	withDraft   bool
	// shelf is the last that was read, and wanted is what the one being read is made from.
	shelf  *shelf
	wanted shelfSource
}

// shelfSource is all that a shelf depends on.
type shelfSource struct {
	loaded *workspace.Loaded
	// draft is nil unless it is to take part.
	draft *reading
	sizes string
}

// shelf is the steps of the user's models and of the built-in ones.
type shelf struct {
	shelfSource
	// own has the library that both run with.
	own     *workspace.Loaded
	builtin []*op.Call
}

// modelChoice is a step by its OP/NAME, or all of the user's if that is "".
type modelChoice struct {
	builtin bool
	id      string
}

func (s *shelf) calls(c modelChoice) []*op.Call {
	calls := s.own.Calls
	if c.builtin {
		calls = s.builtin
	}
	return slices.DeleteFunc(slices.Clone(calls), func(call *op.Call) bool { return c.id != "" && call.Case.ID() != c.id })
}

func (a *App) shelfSource() shelfSource {
	source := shelfSource{loaded: a.loaded, sizes: fmt.Sprint(a.query.Steps, a.query.Dims)}
	if r := a.editor.read; a.models.withDraft && r != nil && r.draft == a.editor.draft() {
		source.draft = r
	}
	return source
}

// withShelf calls then under the lock: at once if the models were read from the files as they are, or else when they have been.
func (a *App) withShelf(then func(*shelf)) {
	source := a.shelfSource()
	if s := a.models.shelf; s != nil && s.shelfSource == source {
		then(s)
		return
	}
	w, steps, dims := a.served.With(a.dropped), a.query.Steps, a.query.Dims
	if source.draft != nil {
		w = w.With(&workspace.Workspace{Kernels: source.draft.workspace.Kernels})
	}
	a.models.wanted = source
	go func() {
		time.Sleep(paintTime)
		s := readShelf(source, w, steps, dims, a.host.Fetch)
		a.update(func() {
			if a.models.wanted == source {
				a.models.shelf = s
			}
			then(s)
		})
	}()
}

// paintTime lets the page say that it is busy, since WebAssembly runs one goroutine at a time.
const paintTime = 50 * time.Millisecond

func readShelf(source shelfSource, w *workspace.Workspace, steps, dims []string, fetch workspace.Fetch) *shelf {
	lib, problems := source.loaded.Library, jsondoc.Problems(nil)
	if source.draft != nil {
		lib, problems = w.Library()
	}
	sizes, err := suite.ParseSizes(steps, dims)
	if err != nil {
		return &shelf{shelfSource: source, own: &workspace.Loaded{Problems: jsondoc.Problems{{Message: strings.TrimPrefix(err.Error(), "--")}}}}
	}
	s := &shelf{shelfSource: source, own: w.LoadModels(lib, sizes, fetch)}
	builtin := suite.New(lib, "")
	builtin.Sizes = sizes
	builtin.AddBuiltinModels()
	s.builtin, s.own.Problems = builtin.Calls, slices.Concat(problems, s.own.Problems, builtin.Problems)
	return s
}

// handleModels acts on the events of the tab Models, and reports whether e was one.
func (a *App) handleModels(e Event) bool {
	m := &a.models
	switch e.Name {
	case "steps":
		m.steps = e.Value
	case "dims":
		m.dims = e.Value
	case "apply-sizes":
		a.applySizes()
	case "with-draft":
		m.withDraft = e.On
	case "fusion":
		q := a.query
		q.NoFusion = !e.On
		a.setQuery(q)
	case "run-model", "run-builtin-model":
		a.start(request{model: &modelChoice{e.Name == "run-builtin-model", e.Value}})
	default:
		return false
	}
	return true
}

func (a *App) applySizes() {
	split := func(text string) []string { return strings.Fields(strings.ReplaceAll(text, ",", " ")) }
	q := a.query
	q.Steps, q.Dims = split(a.models.steps), split(a.models.dims)
	a.models.steps, a.models.dims = strings.Join(q.Steps, ", "), strings.Join(q.Dims, ", ")
	a.setQuery(q)
}

// startModel unfolds the step's row, if it is the only one.
func (a *App) startModel(r request) {
	run := func(*reading) {
		a.withShelf(func(s *shelf) {
			calls := s.calls(*r.model)
			if len(calls) == 1 {
				a.table.Open[view.Key(&result.Entry{Op: calls[0].Case.Op, Case: calls[0].Case.Name, Variant: cmp.Or(a.query.Variant, result.ModelVariant)})] = true
			}
			a.startCalls(r, calls, s.own)
		})
	}
	if a.models.withDraft && a.editor.draft() != nil {
		a.readDraft(run)
	} else {
		run(nil)
	}
}

type modelsTab struct {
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
}

func (a *App) modelsTab() *modelsTab {
	m, q, source := &a.models, a.query, a.shelfSource()
	t := &modelsTab{Steps: m.steps, Dims: m.dims, Fusion: !q.NoFusion, WithDraft: m.withDraft, Files: a.dropped.ModelRoots()}
	t.Unapplied = m.steps != strings.Join(q.Steps, ", ") || m.dims != strings.Join(q.Dims, ", ")
	if d := a.editor.draft(); d != nil {
		t.Draft = d.Name
	}
	if t.Reading = m.shelf == nil || m.shelf.shelfSource != source; t.Reading {
		if m.wanted != source {
			a.withShelf(func(*shelf) {})
		}
		return t
	}
	own := m.shelf.own.Calls
	t.Ready, t.Problems, t.More = a.environment != nil, m.shelf.own.Problems, max(len(own)-a.limit, 0)
	for _, call := range own[:len(own)-t.More] {
		t.Own = append(t.Own, a.modelRow("run-model", call))
	}
	for _, call := range m.shelf.builtin {
		t.Builtin = append(t.Builtin, a.modelRow("run-builtin-model", call))
	}
	return t
}

func (a *App) modelRow(event string, call *op.Call) modelRow {
	c := call.Case
	row := modelRow{
		Event: event, ID: c.ID(), Name: report.Printable(c.Name), Note: report.Printable(c.Notes), Unfit: a.unfit(call), Ready: a.environment != nil,
		About: report.Bytes(float64(query.Memory(call))),
	}
	if !call.IsModel() {
		row.About = "one call of " + report.Printable(c.Op) + " · " + row.About
		return row
	}
	row.About = report.Count(len(call.Graph.Nodes), "node") + " · " + row.About
	if tokens := call.Graph.Model.Tokens; tokens > 0 {
		row.About = report.Count(tokens, "new token") + " · " + row.About
	}
	if call.Graph.Model.Generated > 0 {
		row.About += " · generated weights"
	}
	return row
}
