package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/chromedp"
)

// Tab is an empty tab of a Chrome of its own, for a page that is not ours.
type Tab struct {
	// Context is the tab's, for chromedp.
	Context context.Context
	Version string

	tree *processTree
	stop func()
}

// ErrNeedsSandbox says that Chrome was not started for a page from another site.
var ErrNeedsSandbox = errors.New("a page from another site needs Chrome's sandbox, which root cannot have; run as another user")

// unsafeFlags give a page more than a visitor's browser would.
var unsafeFlags = []string{"--enable-unsafe-webgpu", "--enable-webgpu-developer-features", "--disable-gpu-watchdog", "--ignore-gpu-blocklist"}

// softwareCanvasFlags let Linux's Chrome show a canvas that SwiftShader drew. Without them, it destroys the device at the first frame.
// They also give WebGL on SwiftShader, which a visitor's browser does not.
var softwareCanvasFlags = []string{"--use-angle=swiftshader", "--use-vulkan=swiftshader", "--enable-features=Vulkan"}

// OpenTab starts a Chrome on this machine. Unless the page is trusted, it keeps its sandbox and gets only those unsafe flags that are among the Config's own.
func OpenTab(ctx context.Context, c Config, trusted bool) (*Tab, error) {
	path, err := c.Find()
	if err != nil {
		return nil, err
	}
	flags, err := tabFlags(c, localGPUFlags(c.Headed), os.Geteuid() == 0, trusted)
	if err != nil {
		return nil, err
	}
	return startTab(ctx, c, path, flags, "about:blank")
}

func tabFlags(c Config, gpuFlags []string, root, trusted bool) ([]string, error) {
	own := c.Args
	c.Args = nil
	flags := chromeCommandLines(c, gpuFlags, root && trusted)[0]
	if !trusted {
		flags = slices.DeleteFunc(flags, func(flag string) bool { return slices.Contains(unsafeFlags, flag) })
	} else if runtime.GOOS == "linux" && (gpuFlags == nil || c.Adapter == Software) {
		flags = append(flags, softwareCanvasFlags...)
	}
	flags = mergeFlags(slices.Concat(flags, own))
	if root && !slices.Contains(flags, "--no-sandbox") {
		return nil, ErrNeedsSandbox
	}
	return flags, nil
}

// Close ends the browser.
func (t *Tab) Close() {
	t.stop()
	t.tree.end()
}

func startTab(ctx context.Context, c Config, path string, flags []string, url string) (*Tab, error) {
	snap := snapFolder(snapPrograms, "chromium", path)
	tree, err := newProcessTree(cmp.Or(snap, chromeTempDir()))
	if err != nil {
		return nil, err
	}
	environment := tree.environment()
	if snap != "" { // its folder may be too long for the socket
		environment = []string{"TMPDIR=/tmp"}
	}
	options := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(path), chromedp.UserDataDir(tree.dir), chromedp.Env(environment...),
		chromedp.Flag("no-sandbox", false), // the flags decide that
		// They go past chromedp, which would give up its pipe on seeing --remote-debugging-port. Chrome serves both.
		chromedp.ModifyCmdFunc(func(cmd *exec.Cmd) {
			cmd.Args = slices.Insert(cmd.Args, len(cmd.Args)-1, flags...) // before the URL
			tree.adopt(cmd)
		}),
	}
	if c.Log != nil {
		options = append(options, chromedp.CombinedOutput(c.Log), chromedp.Flag("enable-logging", "stderr"))
	}
	// The browser outlives the context that started it; Close ends it.
	allocator, endBrowser := chromedp.NewExecAllocator(context.WithoutCancel(ctx), options...)
	page, _ := chromedp.NewContext(allocator, chromedp.WithErrorf(func(string, ...any) {}))
	t := &Tab{Context: page, tree: tree, stop: endBrowser}

	starting, cancel := context.WithTimeoutCause(ctx, startTimeout, errSlowStart)
	defer cancel()
	defer context.AfterFunc(starting, endBrowser)()
	err = chromedp.Do(page, chromedp.Navigate(url))
	var info cdpbrowser.GetVersionResult
	if err == nil {
		info, err = chromedp.CallBrowser(page, cdpbrowser.GetVersion, cdp.Empty{})
	}
	if err != nil {
		t.Close()
		if strings.HasSuffix(strings.TrimSpace(err.Error()), "failed to start:") { // its output would follow
			err = errors.New("it ended without a word; is it Chrome or Chromium?")
		}
		return nil, fmt.Errorf("starting %s: %w", path, cmp.Or(context.Cause(starting), err))
	}
	t.Version = strings.NewReplacer("Headless", "", "Edg/", "Edge ", "/", " ").Replace(info.Product)
	return t, nil
}
