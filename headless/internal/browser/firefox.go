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
	"sync"
	"time"

	"example.com/wgslbench/headless/internal/server"
	"example.com/wgslbench/internal/lists"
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

func firefoxLauncher(s *server.Server, c Config, path string) launcher {
	args := slices.Concat([]string{"--no-remote"}, c.Args)
	if !c.Headed {
		args = slices.Insert(args, 0, "--headless")
	}
	if runtime.GOOS == "windows" {
		args = append(args, "--wait-for-browser") // else the launcher ends, and its children cannot be found
	}
	return launcher{firefoxFlags(c, args), func(ctx context.Context) (*instance, error) { return startFirefox(ctx, s, c, path, args) }}
}

// firefoxFlags is what a result records of how Firefox was started.
func firefoxFlags(c Config, args []string) []string {
	return slices.Concat(args, lists.Map(slices.Concat(firefoxPrefs, c.Prefs), Pref.String))
}

func startFirefox(ctx context.Context, s *server.Server, c Config, path string, args []string) (*instance, error) {
	tree, err := newProcessTree(cmp.Or(snapFolder(snapPrograms, "firefox", path), os.TempDir()))
	if err != nil {
		return nil, err
	}
	link, output := s.NewLink(), &tail{also: c.Log}
	cmd := exec.Command(path, slices.Concat(args, []string{"--profile", tree.dir, link.URL})...)
	// The crash reporter has a helper that leaves the process tree.
	cmd.Env = slices.Concat(os.Environ(), tree.environment(), []string{"MOZ_CRASHREPORTER_DISABLE=1", "MOZ_DISABLE_AUTO_SAFE_MODE=1"})
	if !canWriteIn(os.Getenv("HOME")) { // Firefox would hang without a word, even though its profile is elsewhere
		cmd.Env = append(cmd.Env, "HOME="+tree.dir)
	}
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = output, output, time.Second
	tree.adopt(cmd)
	var process sync.WaitGroup
	end := func() {
		link.Close()
		tree.end()
		process.Wait()
	}
	err = writePrefs(tree.dir, slices.Concat(quietPrefs, firefoxPrefs, c.Prefs))
	if err == nil {
		err = startTied(cmd, &process, func(succeeded bool) {
			if !succeeded || !tree.alive() { // a launcher may well succeed, and leave the browser running
				link.Close()
			}
		})
	}
	if err == nil {
		err = awaitPage(ctx, link)
	}
	if err != nil {
		end()
		return nil, fmt.Errorf("starting %s: %w%s", path, err, output)
	}
	return &instance{call: link.Call, version: firefoxVersion(ctx, path), close: end}, nil
}

func canWriteIn(dir string) bool {
	made, err := os.MkdirTemp(dir, ".wgslbench")
	return err == nil && os.Remove(made) == nil && dir != ""
}

func awaitPage(ctx context.Context, link *server.Link) error {
	starting, cancel := context.WithTimeoutCause(ctx, startTimeout, errSlowStart)
	defer cancel()
	_, err := link.Call(starting, []byte("{}"))
	return cmp.Or(context.Cause(starting), err)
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
