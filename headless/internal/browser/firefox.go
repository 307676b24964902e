package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"example.com/wgslbench/headless/internal/server"
)

var yes, no = json.RawMessage("true"), json.RawMessage("false")

// firefoxPrefs bear on results, and are recorded in them.
var firefoxPrefs = []Pref{
	{"dom.webgpu.enabled", yes},
	{"gfx.webgpu.ignore-blocklist", yes}, // Linux and lavapipe are on it
	{"privacy.reduceTimerPrecision", no},
}

// quietPrefs keep a new profile from doing anything but load the page.
var quietPrefs = []Pref{
	{"network.proxy.type", json.RawMessage("0")},
	{"network.dns.disabled", yes}, // the page is at an address, and nothing else is wanted
	{"network.captive-portal-service.enabled", no}, {"network.connectivity-service.enabled", no},
	{"app.update.auto", no}, {"app.normandy.enabled", no}, {"extensions.update.enabled", no},
	{"datareporting.policy.dataSubmissionEnabled", no}, {"datareporting.healthreport.uploadEnabled", no},
	{"browser.shell.checkDefaultBrowser", no}, {"browser.aboutwelcome.enabled", no}, {"browser.preonboarding.enabled", no},
	{"browser.startup.homepage_override.mstone", quote("ignore")},
	{"browser.newtabpage.enabled", no}, {"browser.newtab.preload", no}, {"dom.ipc.processPrelaunch.enabled", no},
	{"dom.ipc.processPriorityManager.enabled", no}, // a window that is covered must keep its speed
	{"browser.cache.disk.enable", no},
	{"devtools.console.stdout.content", yes},
}

func firefoxLaunchers(c setup) ([]launcher, error) {
	path, err := c.Find()
	if err != nil {
		return nil, err
	}
	args := slices.Concat([]string{"--no-remote"}, c.Args)
	if !c.Headed {
		args = slices.Insert(args, 0, "--headless")
	}
	if runtime.GOOS == "windows" {
		args = append(args, "--wait-for-browser") // else the launcher ends, and its children cannot be found
	}
	flags := slices.Clone(args)
	for _, pref := range slices.Concat(firefoxPrefs, c.Prefs) {
		flags = append(flags, pref.String())
	}
	return []launcher{{flags, func(ctx context.Context, s *server.Server) (tab, error) {
		return startFirefox(ctx, s, c, path, args)
	}}}, nil
}

type firefox struct {
	*server.Link
	version string
	tree    *processTree
	exited  chan struct{}
}

func startFirefox(ctx context.Context, s *server.Server, c setup, path string, args []string) (tab, error) {
	tree, err := newProcessTree(cmp.Or(snapFolder(snapPrograms, "firefox", path), os.TempDir()))
	if err != nil {
		return nil, err
	}
	t := &firefox{Link: s.NewLink(), tree: tree, exited: make(chan struct{})}
	output := &tail{also: c.Log}
	cmd := exec.Command(path, slices.Concat(args, []string{"--profile", tree.dir, t.URL})...)
	// The crash reporter has a helper that leaves the process tree.
	cmd.Env = slices.Concat(os.Environ(), tree.environment(), []string{"MOZ_CRASHREPORTER_DISABLE=1", "MOZ_DISABLE_AUTO_SAFE_MODE=1"})
	if !canWriteIn(os.Getenv("HOME")) { // Firefox would hang without a word, even though its profile is elsewhere
		cmd.Env = append(cmd.Env, "HOME="+tree.dir)
	}
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = output, output, time.Second
	tree.adopt(cmd)
	if err = writePrefs(tree.dir, slices.Concat(quietPrefs, firefoxPrefs, c.Prefs)); err == nil {
		err = startTied(cmd, func(err error) {
			if err != nil { // a launcher may well end without one, and leave the browser running
				t.Link.Close()
			}
			close(t.exited)
		})
	}
	if err != nil {
		t.Link.Close()
		tree.end()
		return nil, fmt.Errorf("starting %s: %w", path, err)
	}
	if err := t.await(ctx); err != nil {
		t.Close()
		return nil, fmt.Errorf("starting %s: %w%s", path, err, output)
	}
	t.version = firefoxVersion(ctx, path)
	return t, nil
}

func canWriteIn(dir string) bool {
	made, err := os.MkdirTemp(dir, ".wgslbench")
	return err == nil && os.Remove(made) == nil && dir != ""
}

// await returns once the page answers.
func (t *firefox) await(ctx context.Context) error {
	starting, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	go func() {
		select {
		case <-t.exited:
			if !t.tree.alive() {
				t.Link.Close()
			}
		case <-starting.Done():
		}
	}()
	_, err := t.Call(starting, []byte("{}"))
	if err != nil && ctx.Err() == nil && starting.Err() != nil {
		return fmt.Errorf("it did not open the page within %v", startTimeout)
	}
	return err
}

func writePrefs(profile string, prefs []Pref) error {
	var text strings.Builder
	for _, p := range prefs {
		fmt.Fprintf(&text, "user_pref(%s, %s);\n", quote(p.Name), p.Value)
	}
	return os.WriteFile(filepath.Join(profile, "user.js"), []byte(text.String()), 0o600)
}

var fullVersion = regexp.MustCompile(`Firefox (\d\S*) (\d{14})`)

// firefoxVersion asks the program, since the user agent tells neither the minor version nor the build.
func firefoxVersion(ctx context.Context, path string) string {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, path, "--full-version")
	cmd.WaitDelay = time.Second
	text, _ := cmd.Output() // without it, the user agent will do
	if m := fullVersion.FindSubmatch(text); m != nil {
		return fmt.Sprintf("Firefox %s build %s", m[1], m[2])
	}
	return ""
}

func (t *firefox) Version() string { return t.version }

func (t *firefox) Close() {
	t.Link.Close()
	t.tree.end()
	<-t.exited
}
