package page

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"example.com/wgslbench/headless/internal/browser"
	"example.com/wgslbench/headless/internal/cli"
	"example.com/wgslbench/headless/internal/module"
	"example.com/wgslbench/headless/internal/site"
	"example.com/wgslbench/web"
)

// patience is far more than any step takes, even on a loaded machine.
const patience = 90 * time.Second

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// siteFiles are what `make site` writes, but with a script that runs first in the window and in the Worker.
func siteFiles(first string) fstest.MapFS {
	scripts := fstest.MapFS{}
	for _, name := range []string{"page.js", "worker.js"} {
		scripts[name] = &fstest.MapFile{Data: append([]byte(first), must(fs.ReadFile(web.Site, "site/"+name))...)}
	}
	return must(site.Assemble(must(fs.Sub(web.Site, "site")), built(), scripts))
}

var built = sync.OnceValue(func() fstest.MapFS {
	files, all := must(module.Files(context.Background(), io.Discard)), fstest.MapFS{}
	for _, name := range module.Names {
		all[name] = &fstest.MapFile{Data: must(fs.ReadFile(files, name))}
	}
	return all
})

// host serves a site under a sub-path. Its port is a new one, so its storage is empty.
func host(t *testing.T, files http.Handler) string {
	s := httptest.NewServer(http.StripPrefix("/tools/bench", files))
	t.Cleanup(s.Close)
	return s.URL + "/tools/bench/"
}

func staticSite(t *testing.T, first string) string {
	return host(t, http.FileServerFS(siteFiles(first)))
}

// serve runs the command until the test ends, and returns the URL that it prints.
func serve(t *testing.T, args ...string) string {
	ctx, interrupt := context.WithCancel(context.Background())
	stdout, pipe := io.Pipe()
	var stderr strings.Builder
	ended := make(chan int, 1)
	go func() {
		ended <- cli.Main(ctx, append([]string{"serve"}, args...), pipe, &stderr)
		_ = pipe.Close()
	}()
	t.Cleanup(func() {
		interrupt()
		if <-ended != 130 {
			t.Errorf("serve did not end as interrupted: %s", &stderr)
		}
	})
	url, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		t.Fatal("serve printed no URL")
	}
	return strings.TrimSpace(url)
}

// tab is a page in a browser. Any error in its console fails the test.
type tab struct {
	*testing.T
	ctx           context.Context
	downloads     string
	expectsErrors atomic.Bool
}

func startBrowser() (context.Context, context.CancelFunc) {
	allocator, end := chromedp.NewExecAllocator(context.Background(),
		chromedp.ExecPath(must(browser.Choice{Kind: browser.Chrome}.Find())), chromedp.Headless, chromedp.WindowSize(1280, 900),
		chromedp.Flag("enable-unsafe-webgpu", true), chromedp.Flag("disable-dev-shm-usage", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, _ := chromedp.NewContext(allocator)
	return ctx, must(end, chromedp.Do(ctx))
}

// The tests share a browser, since starting one and compiling the module take longer than most of them.
var (
	sharedBrowser    = sync.OnceValue(func() (ctx context.Context) { ctx, endSharedBrowser = startBrowser(); return ctx })
	endSharedBrowser = func() {}
)

func open(t *testing.T, url string) *tab { return openIn(t, sharedBrowser(), url) }

// openAlone is for a test that leaves a shader running.
func openAlone(t *testing.T, url string) *tab {
	ctx, end := startBrowser()
	p := openIn(t, ctx, url)
	t.Cleanup(end)
	return p
}

func openIn(t *testing.T, browser context.Context, url string) *tab {
	ctx, end := chromedp.NewContext(browser)
	p := &tab{T: t, ctx: ctx, downloads: t.TempDir()}
	watched := make(chan struct{})
	t.Cleanup(func() { end(); <-watched })
	console := chromedp.Console(p.ctx)
	go func() {
		defer close(watched)
		for m, err := range console {
			if err == nil && (m.IsException() || m.Type == "error") && !p.expectsErrors.Load() {
				t.Errorf("in the console: %s", m)
			}
		}
	}()
	p.do(chromedp.Navigate(url))
	must(chromedp.CallBrowser(p.ctx, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: p.downloads}))
	return p
}

func (p *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	if err := chromedp.Do(p.ctx, actions...); err != nil {
		p.Fatal(err)
	}
}

// until waits for a JavaScript expression to hold.
func (p *tab) until(format string, args ...any) {
	p.Helper()
	expression := fmt.Sprintf(format, args...)
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if holds, _ := chromedp.Run(p.ctx, chromedp.Evaluate[bool]("Boolean("+expression+")")); holds {
			return
		}
	}
	text, _ := chromedp.Run(p.ctx, chromedp.Evaluate[string]("document.body.innerText"))
	p.Fatalf("never true: %s\nThe page says:\n%.3000s", expression, text)
}

// sees waits for one element to hold all the texts.
func (p *tab) sees(selector string, texts ...string) {
	p.Helper()
	test := "true"
	for _, text := range texts {
		test += fmt.Sprintf(" && e.textContent.includes(%q)", text)
	}
	p.until("[...document.querySelectorAll(%q)].some(e => %s)", selector, test)
}

func (p *tab) counts(selector string, n int) {
	p.Helper()
	p.until("document.querySelectorAll(%q).length == %d", selector, n)
}

// click uses the mouse, once the element is there and nothing lies over it.
// The page may move between aiming and clicking, so a miss is swallowed and tried again.
func (p *tab) click(selector string) {
	p.Helper()
	for range 5 {
		p.until(`(selector => {
			const e = document.querySelector(selector);
			if (!e || e.disabled) return false;
			e.scrollIntoView({block: "center"});
			const r = e.getBoundingClientRect();
			self.spot = [r.x + r.width / 2, r.y + r.height / 2];
			self.missed = true;
			removeEventListener("click", self.catchMiss, true);
			self.catchMiss = event => {
				self.missed = !e.contains(event.target) && !event.target.closest(selector);
				if (self.missed) { event.stopPropagation(); event.preventDefault(); }
			};
			addEventListener("click", self.catchMiss, {capture: true, once: true});
			return e.contains(document.elementFromPoint(...spot));
		})(%q)`, selector)
		spot := must(chromedp.Run(p.ctx, chromedp.Evaluate[[2]float64]("spot")))
		p.do(chromedp.MouseClickXY(spot[0], spot[1]))
		if !must(chromedp.Run(p.ctx, chromedp.Evaluate[bool]("self.missed === true"))) {
			return
		}
	}
	p.Fatalf("every click missed %s", selector)
}

func (p *tab) drop(paths ...string) {
	data := &input.DragData{Items: []*input.DragDataItem{}, DragOperationsMask: 1}
	for _, path := range paths {
		data.Files = append(data.Files, must(filepath.Abs(path)))
	}
	for _, step := range []input.DispatchDragEventType{"dragEnter", "dragOver", "drop"} {
		must(chromedp.Call(p.ctx, input.DispatchDragEvent, input.DispatchDragEventParams{Type: step, X: 300, Y: 20, Data: data}))
	}
}

// download returns the path of the shown run's report.
func (p *tab) download(extension string) string {
	p.Helper()
	return p.saves(fmt.Sprintf("[data-do=download][data-value=%q]", extension), "*."+extension)
}

// saves clicks a button, and waits for a file that matches the pattern.
func (p *tab) saves(button, pattern string) string {
	p.Helper()
	p.click(button)
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		for _, path := range must(filepath.Glob(filepath.Join(p.downloads, pattern))) {
			if must(os.Stat(path)).Size() > 0 {
				return path
			}
		}
	}
	p.Fatalf("no %s was saved", pattern)
	return ""
}

func write(t *testing.T, path, text string) string {
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

// reload waits until all is stored.
func (p *tab) reload() {
	p.Helper()
	p.counts("#saving", 0)
	p.do(chromedp.Reload())
}

func (p *tab) evaluate(format string, args ...any) string {
	p.Helper()
	return must(chromedp.Run(p.ctx, chromedp.Evaluate[string]("String("+fmt.Sprintf(format, args...)+")")))
}

// fill gives a control a value, as pasting or a choice from its menu would.
func (p *tab) fill(selector, value string) {
	p.Helper()
	p.until(`(e => e && (e.value = %q, e.dispatchEvent(new Event("input", {bubbles: true}))))(document.querySelector(%q))`, value, selector)
}

// inView waits for the top of an element to be in the window.
func (p *tab) inView(selector string) {
	p.Helper()
	p.until(`(r => r && r.top >= 0 && r.top < innerHeight)(document.querySelector(%q)?.getBoundingClientRect())`, selector)
}

func (p *tab) view(name string) {
	p.Helper()
	p.click("[data-do=view][data-value=" + name + "]")
	p.sees("[aria-current][data-value=" + name + "]")
}

// press sends a key with Ctrl held.
func (p *tab) press(key string) {
	p.Helper()
	p.do(chromedp.KeyEvent(key, chromedp.KeyModifiers(kb.ModifierCtrl)))
}
