package record

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/debugger"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/inspector"
	cdplog "github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"example.com/wgslbench/headless/internal/browser"
	"example.com/wgslbench/web"
)

//go:embed page
var pageFiles embed.FS

// recorderScript keeps its names to itself.
func recorderScript(step int) string {
	watcher, _ := web.Site.ReadFile("site/watcher.js") // embedded files are always readable
	script := "(() => {\n" + string(watcher)
	for _, name := range []string{"snapshots.js", "steps.js", "recorder.js"} {
		part, _ := pageFiles.ReadFile("page/" + name)
		script += string(part)
	}
	return script + fmt.Sprintf("installRecorder(%d);\n})()", step)
}

// recorder is how an expression reaches it. It is undefined where there is no WebGPU.
const recorder = `globalThis[Symbol.for("wgslbench")]`

// realm is a frame or a Worker: one global scope, with a recorder of its own.
type realm struct {
	target context.Context
	id     runtime.ExecutionContextID
}

// ask calls a method of the realm's recorder. It leaves the answer as it is if there is none.
func (r realm) ask(limit time.Duration, answer any, call string) error {
	ctx, cancel := context.WithTimeout(r.target, limit)
	defer cancel()
	got, err := chromedp.Call(ctx, runtime.Evaluate, runtime.EvaluateParams{Expression: recorder + "?." + call, ContextID: r.id, ReturnByValue: new(true), AwaitPromise: new(true)})
	switch {
	case err != nil:
		return cmp.Or(ctx.Err(), err)
	case got.ExceptionDetails != nil:
		return errors.New(exceptionText(got.ExceptionDetails))
	case len(got.Result.Value) == 0:
		return nil
	}
	return json.Unmarshal(got.Result.Value, answer)
}

func exceptionText(e *runtime.ExceptionDetails) string {
	text := e.Text
	if e.Exception != nil {
		text = cmp.Or(e.Exception.Description, text)
	}
	text, _, _ = strings.Cut(text, "\n") // the stack follows
	return text
}

// realms are all those of one page.
type realms struct {
	tab    context.Context
	page   *Page
	script string

	mu  sync.Mutex
	all []realm
	// lastLoading is when the network was last in use.
	lastLoading time.Time
	firstError  string
	// fatal ends the recording.
	fatal error
}

// watch has the recorder run in every frame and Worker of a tab, before their own scripts.
func watch(tab context.Context, p *Page, step int) (*realms, error) {
	r := &realms{tab: tab, page: p, script: recorderScript(step), lastLoading: time.Now()}
	return r, r.attach(tab, false)
}

func (r *realms) attach(ctx context.Context, isWorker bool) error {
	if err := chromedp.Listen(ctx, func(event any) { r.note(ctx, event) }); err != nil {
		return err
	}
	var err error
	if isWorker {
		err = r.installInWorker(ctx)
	} else {
		_, err = chromedp.Call(ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: r.script})
		if r.page.Local { // the browser has flags that are not for another site's scripts
			_, errFetch := chromedp.Call(ctx, fetch.Enable, fetch.EnableParams{Patterns: []*fetch.RequestPattern{{ResourceType: network.ResourceTypeDocument}}})
			err = cmp.Or(err, errFetch)
		}
	}
	_, errAttach := chromedp.Call(ctx, target.SetAutoAttach, target.SetAutoAttachParams{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true)})
	return cmp.Or(err, errAttach)
}

// installInWorker waits for the Worker's first script, before which WebGPU's classes may not exist.
func (r *realms) installInWorker(ctx context.Context) error {
	_, errEnable := chromedp.Call(ctx, debugger.Enable, debugger.EnableParams{})
	_, errBreak := chromedp.Call(ctx, debugger.SetInstrumentationBreakpoint, debugger.SetInstrumentationBreakpointParams{Instrumentation: "beforeScriptExecution"})
	return cmp.Or(errEnable, errBreak)
}

// note must not wait for the browser, whose answers come through the same goroutine.
func (r *realms) note(ctx context.Context, event any) {
	switch e := event.(type) {
	case *target.EventAttachedToTarget:
		if e.WaitingForDebugger {
			go r.adopt(ctx, e)
		}
	case *debugger.EventPaused:
		go func() { // a Worker that has ended by now has nothing to record
			_, _ = chromedp.Call(ctx, runtime.Evaluate, runtime.EvaluateParams{Expression: r.script, DisableBreaks: new(true)})
			_, _ = chromedp.Call(ctx, debugger.Disable, cdp.Empty{})
			r.add(realm{target: ctx}) // only now, since a question to it would have counted as its first script
		}()
	case *runtime.EventExecutionContextCreated:
		if bytes.Contains(e.Context.AuxData, []byte(`"isDefault":true`)) {
			r.add(realm{ctx, e.Context.ID})
		}
	case *fetch.EventRequestPaused:
		go r.admitDocument(ctx, e)
	case *network.EventRequestWillBeSent, *network.EventDataReceived, *network.EventLoadingFinished:
		r.update(func() { r.lastLoading = time.Now() })
	case *network.EventResponseReceived:
		if e.Type == network.ResourceTypeDocument && e.Response.URL == r.page.URL && e.Response.Status >= http.StatusBadRequest {
			r.update(func() { r.fatal = fmt.Errorf("%s did not load: status %d", r.page.Name, e.Response.Status) })
		}
	case *runtime.EventExceptionThrown:
		r.noteError(exceptionText(e.ExceptionDetails))
	case *cdplog.EventEntryAdded:
		isConsole := e.Entry.Source == cdplog.EntrySourceWorker // libraries write mere warnings there as errors
		if e.Entry.Level == cdplog.EntryLevelError && !isConsole && !strings.HasSuffix(e.Entry.URL, "/favicon.ico") {
			r.noteError(strings.TrimSpace(e.Entry.Text + " " + e.Entry.URL))
		}
	case *inspector.EventTargetCrashed:
		r.update(func() { r.fatal = errors.New("the page crashed") })
	}
}

func (r *realms) admitDocument(ctx context.Context, e *fetch.EventRequestPaused) {
	if browser.IsLocal(e.Request.URL) {
		_, _ = chromedp.Call(ctx, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.RequestID}) // the page may have given up on it
		return
	}
	r.noteError("a page on this machine may not open " + e.Request.URL + "; record that by its own URL")
	_, _ = chromedp.Call(ctx, fetch.FailRequest, fetch.FailRequestParams{RequestID: e.RequestID, ErrorReason: network.ErrorReasonBlockedByClient})
}

// adopt takes a new Worker, or a frame in a process of its own, which waits until the session that found it lets go.
func (r *realms) adopt(parent context.Context, e *target.EventAttachedToTarget) {
	if kind := e.TargetInfo.Type; kind == "worker" || kind == "iframe" {
		ctx, _ := chromedp.NewContext(parent, chromedp.WithTargetID(e.TargetInfo.TargetID)) // it ends with the browser
		if err := cmp.Or(chromedp.Do(ctx), r.attach(ctx, kind == "worker")); err != nil {
			r.noteError("a " + kind + " could not be recorded: " + err.Error())
		}
		_, _ = chromedp.Call(ctx, runtime.RunIfWaitingForDebugger, cdp.Empty{})
	}
	_, _ = chromedp.Call(parent, target.DetachFromTarget, target.DetachFromTargetParams{SessionID: e.SessionID})
}

func (r *realms) update(change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change()
}

func (r *realms) add(one realm) { r.update(func() { r.all = append(r.all, one) }) }

func (r *realms) list() (all []realm) {
	r.update(func() { all = slices.Clone(r.all) })
	return all
}

// noteError keeps the first.
func (r *realms) noteError(text string) {
	r.update(func() { r.firstError = cmp.Or(r.firstError, text) })
}

func (r *realms) pageError() (text string) {
	r.update(func() { text = r.firstError })
	return text
}
