// Package app is the page without its browser: it takes events, runs cases
// through an engine, and renders its state as HTML. A Host does the rest.
package app

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"sync"

	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/page/draft"
	"example.com/wgslbench/internal/page/history"
	"example.com/wgslbench/internal/page/query"
	"example.com/wgslbench/internal/page/storage"
	"example.com/wgslbench/internal/page/workspace"
	"example.com/wgslbench/internal/report/view"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/run/runner"
)

// Host is what the page needs of a browser.
type Host interface {
	// A call whose context ends must give up its engine, and the next call must start another.
	runner.Engine
	// Storage gives a small storage that answers at once, and a large one that must be waited for.
	Storage() (local, database storage.Storage)
	// Fetch reads n bytes at an offset, or everything if n is 0.
	Fetch(url string, offset, n int) ([]byte, error)
	// SetQuery gives the page's URL this query, and no fragment. A step is one that Back returns from.
	SetQuery(query string, step bool)
	// Site is the page's URL, without its query.
	Site() string
	Download(name string, data []byte)
	Copy(text string) error
}

// Event is something that the user did: a button's or a control's name, with its value.
type Event struct {
	Name, Value string
	// Key says which of several controls with this name it was.
	Key string
	// On is whether a box is now ticked.
	On bool
}

// App is the page's state. Its methods may be called from any goroutine.
type App struct {
	// Changed receives when the page should be rendered again.
	Changed chan struct{}

	host     Host
	renderer *view.Renderer
	local    storage.Storage
	history  history.History
	// restored closes once the saved runs are in.
	restored chan struct{}
	// reading is held while files are read, which must not hold up the page.
	reading sync.Mutex

	mu      sync.Mutex
	query   query.Query
	notices []notice
	// limit is the most rows that a list shows.
	limit  int
	target Target

	// library and builtin have no user's files.
	library         *library.Library
	builtin         []*op.Call
	served, dropped *workspace.Workspace
	loaded          *workspace.Loaded
	choice          *choice // nil when it must be made again
	pasting, copied bool
	// filtering unfolds the filters, which a narrow page keeps folded.
	filtering bool
	pasted    string

	environment *result.Environment
	noDevice    string
	driver      driver
	tab         visibility

	runs     []*run // in the order of their coming
	choices  choices
	table    view.TableOptions
	family   string
	siding   siding
	compared compared

	models models
	editor editor
	tuner  tuner

	restoring bool
	// writes counts those that the database has yet to finish, and written closes after the last.
	writes  int
	written chan struct{}
}

// rowsAtOnce keeps a long list quick to render.
const rowsAtOnce = 150

// New makes the page for a URL's query and fragment. It needs Start.
func New(host Host, address string) *App {
	local, database := host.Storage()
	a := &App{
		Changed: make(chan struct{}, 1), host: host, renderer: view.NewRenderer(), limit: rowsAtOnce,
		served: &workspace.Workspace{}, dropped: &workspace.Workspace{}, table: view.TableOptions{Open: map[string]bool{}},
		local: local, history: history.History{Database: database, Local: local}, choices: readChoices(local),
		restored: make(chan struct{}), restoring: true,
	}
	a.written = a.restored
	a.loaded = a.served.Load(host.Fetch)
	s := suite.New(a.loaded.Library, "")
	s.AddBuiltin()
	a.library, a.builtin, a.tuner = a.loaded.Library, s.Calls, newTuner(local)
	a.mu.Lock() // reading a draft goes on in the background
	defer a.mu.Unlock()
	if a.editor.drafts = draft.Load(local); a.editor.draft() != nil {
		a.readDraft(nil)
	}
	a.navigate(address)
	return a
}

// navigate takes on the URL that the browser has gone to.
func (a *App) navigate(address string) {
	rawQuery, fragment, _ := strings.Cut(address, "#")
	q, problems := query.Parse(rawQuery)
	if a.query, a.choice, a.limit = q, nil, rowsAtOnce; problems != nil {
		a.notify("warn", "Part of the URL was ignored.", strings.Join(problems, "; "))
	}
	a.models.steps, a.models.dims = strings.Join(q.Steps, ", "), strings.Join(q.Dims, ", ")
	a.openLink(fragment)
}

// Start opens the device, and brings in the saved runs and any served files. It watches those until the context ends.
func (a *App) Start(ctx context.Context) {
	go a.probe(ctx)
	go a.restore(a.choices)
	if a.fetchServed() == nil { // a copy of the site without that file has nothing to serve
		go a.watch(ctx)
	}
}

// update changes the state, and asks for it to be shown.
func (a *App) update(change func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	change()
	select {
	case a.Changed <- struct{}{}:
	default:
	}
}

// Handle acts on an event. It never waits for the GPU or for a file.
func (a *App) Handle(e Event) {
	a.update(func() {
		a.copied = false
		for _, handle := range []func(Event) bool{a.handleResults, a.handleCompare, a.handleFiles, a.handleModels, a.handleEdit, a.handleTune} {
			if handle(e) {
				return
			}
		}
		a.handleChoice(e)
	})
}

func (a *App) handleChoice(e Event) {
	switch e.Name {
	case "visibility":
		a.tab.set(e.On)
	case "navigate":
		a.navigate(e.Value)
	case "threshold":
		if q := a.query; q.Set(e.Name, e.Value, true) == nil {
			a.setQuery(q)
			for _, r := range a.runs {
				r.results = nil
			}
		}
	case "dismiss":
		if i, err := strconv.Atoi(e.Value); err == nil && i >= 0 && i < len(a.notices) {
			a.notices = slices.Delete(a.notices, i, i+1)
		}
	case "filtering":
		a.filtering = !a.filtering
	case "more":
		a.limit *= 3
	case "run", "quick":
		a.start(request{quick: e.Name == "quick"})
	case "stop":
		a.stop()
	case "copy":
		go a.copy(a.choose().command, true)
	case "clear":
		a.setQuery(a.query.Widened())
	case "untick":
		q := a.query
		q.Cases = nil
		a.setQuery(q)
	case "view":
		a.setView(e.Value)
	case "builtin":
		q := a.query.Widened()
		q.Builtin = e.Value == "1"
		a.setQuery(q)
	case "limits":
		q := a.query
		if q.Limits = ""; e.On {
			q.Limits = result.DefaultLimits
		}
		a.setQuery(q)
	default:
		if q := a.query; q.Set(e.Name, e.Value, e.On) == nil {
			a.setQuery(q)
		}
	}
}

func (a *App) setQuery(q query.Query) {
	a.host.SetQuery(q.String(), q.View != a.query.View)
	a.query, a.choice, a.limit = q, nil, rowsAtOnce
}

func (a *App) setView(name string) {
	if q := a.query; q.Set("view", name, true) == nil && q.View != a.query.View {
		a.setQuery(q)
	}
}

func (a *App) copy(text string, complain bool) {
	err := a.host.Copy(text)
	a.update(func() {
		if a.copied = err == nil; err != nil && complain {
			a.notify("warn", "The browser refused to copy.", "Select the text and copy it yourself.")
		}
	})
}
