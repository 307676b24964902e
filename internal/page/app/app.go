// Package app is the page without its browser: it takes events, runs cases
// through an engine, and renders its state as HTML. A Host does the rest.
//
// Each tab is a type in a file named after it. Tabs share the parts that outlast a view:
// userFiles, picker, driver, savedRuns, sides and drafts. All of them rest on one shell, whose lock guards them.
package app

import (
	"context"
	"strings"

	"example.com/wgslbench/internal/page/query"
	"example.com/wgslbench/internal/page/storage"
	"example.com/wgslbench/internal/report/view"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/run/profile"
	"example.com/wgslbench/internal/run/runner"
)

// Host is what the page needs of a browser.
type Host interface {
	// A call whose context ends must give up its engine, and the next call must start another.
	runner.Engine
	// Describe says what the adapter offers with nothing left out. It needs no engine, and so measures nothing.
	Describe(software bool) (*result.Environment, error)
	// LoadEngine fetches the engine's module, unless that has arrived.
	LoadEngine(context.Context) error
	// Storage gives a small storage that answers at once, and a large one that must be waited for.
	Storage() (local, database storage.Storage)
	// Fetch reads n bytes at an offset, or everything if n is 0.
	Fetch(url string, offset, n int) ([]byte, error)
	// SetQuery gives the page's URL this query, and no fragment. A step is one that Back returns from.
	SetQuery(query string, step bool)
	// Site is the page's URL, without its query.
	Site() string
	// Count has the engine's thread count a plan's work. Its context ends it as that of a call does.
	Count(context.Context, *profile.Request) (profile.Answer, error)
	// URLOf gives data a URL that Fetch and the engine can read.
	URLOf(data []byte) string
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

// handlers act on events, by their names.
type handlers map[string]func(Event)

// App joins the parts of the page. Its methods may be called from any goroutine.
type App struct {
	*shell
	renderer *view.Renderer

	files    *userFiles
	picker   *picker
	driver   *driver
	runs     *savedRuns
	sides    *sides
	drafts   *drafts
	launcher *launcher

	cases   *casesTab
	models  *modelsTab
	results *resultsTab
	compare *compareTab
	edit    *editTab
	starter *starter
	tune    *tuneTab

	// byView has each tab's handlers. Those of the tab that shows come before all.
	byView map[string]handlers
	all    []handlers
}

// New makes the page for a URL's query and fragment. It needs Start.
func New(host Host, address string) *App {
	local, database := host.Storage()
	s := &shell{Changed: make(chan struct{}, 1), host: host, local: local}
	s.mu.Lock() // reading a draft goes on in the background
	defer s.mu.Unlock()

	a := &App{shell: s, renderer: view.NewRenderer(advice)}
	a.files = newUserFiles(s)
	a.driver = &driver{shell: s}
	a.picker = &picker{shell: s, files: a.files, driver: a.driver}
	a.runs = newSavedRuns(s, database)
	a.sides = &sides{savedRuns: a.runs}
	a.drafts = newDrafts(s, a.files)
	a.launcher = &launcher{shell: s, driver: a.driver, sides: a.sides}

	a.cases = &casesTab{picker: a.picker, launcher: a.launcher}
	a.results = newResultsTab(a.picker, a.sides, a.launcher)
	a.models = &modelsTab{picker: a.picker, drafts: a.drafts, launcher: a.launcher, table: &a.results.table}
	a.compare = &compareTab{sides: a.sides, launcher: a.launcher}
	a.starter = &starter{drafts: a.drafts, driver: a.driver, running: map[string][]string{}}
	a.edit = newEditTab(a.starter)
	a.tune = newTuneTab(a.picker, a.drafts)

	a.byView = map[string]handlers{query.CompareView: a.compare.handlers(), query.EditView: a.edit.handlers()}
	a.all = []handlers{
		a.handlers(), a.cases.handlers(), a.models.handlers(), a.results.handlers(),
		a.byView[query.CompareView], a.byView[query.EditView], a.starter.handlers(), a.tune.handlers(),
	}
	a.navigate(address)
	return a
}

// Start finds the device, and brings in the saved runs and any served files. It watches those until the context ends.
func (a *App) Start(ctx context.Context) {
	go a.driver.probe()
	go a.runs.restore(a.runs.choices)
	if a.files.fetchServed(a.showServedModels) == nil { // a copy of the site without that file has nothing to serve
		go a.files.watch(ctx, a.rerun)
	}
}

// Handle acts on an event. It never waits for the GPU or for a file. An event that no part takes may be a parameter of the URL.
// If it moves the keyboard, the page must be drawn before the next key comes.
func (a *App) Handle(e Event) (movesKeyboard bool) {
	a.update(func() {
		before := a.target
		a.copied = false
		a.dispatch(e)
		movesKeyboard = a.target.Focus && a.target != before
	})
	return movesKeyboard
}

func (a *App) dispatch(e Event) {
	for _, part := range append([]handlers{a.byView[a.query.View]}, a.all...) {
		if handle, ok := part[e.Name]; ok {
			handle(e)
			return
		}
	}
	a.setParameter(e.Name, e.Value, e.On)
}

func (a *App) handlers() handlers {
	return handlers{
		"visibility": func(e Event) { a.driver.tab.set(e.On) },
		"navigate":   func(e Event) { a.navigate(e.Value) },
		"stop":       func(Event) { a.driver.stop() },
		"more":       func(Event) { a.limit *= 3 },
		"dismiss":    func(e Event) { a.dismiss(e.Value) },
		"undo":       func(e Event) { a.undo(e.Value) },
		"add-pasted": func(Event) { go a.Paste(a.cases.pasted) },
		"remove":     func(e Event) { go a.files.remove(e.Value) },
	}
}

// navigate takes on the URL that the browser has gone to.
func (a *App) navigate(address string) {
	rawQuery, fragment, _ := strings.Cut(address, "#")
	q, problems := query.Parse(rawQuery)
	a.query, a.limit = q, rowsAtOnce
	if problems != nil {
		a.notify(warning, "Part of the URL was ignored.", strings.Join(problems, "; "))
	}
	a.models.showSizes()
	a.drafts.openLink(fragment)
}

func (a *App) showServedModels() {
	if len(a.files.served.Models) > 0 && !a.files.loaded.GivesCases && a.query.View == "" {
		a.setView(query.ModelsView)
	}
}

// rerun follows a save on disk. Before any run, it leaves the whole list of built-in cases alone.
func (a *App) rerun() {
	switch {
	case a.files.loaded.Problems.Err() != nil:
	case a.launcher.repeat != nil:
		a.launcher.repeat(true)
	case a.picker.deliberate():
		a.cases.runSelected(true)
	}
}
