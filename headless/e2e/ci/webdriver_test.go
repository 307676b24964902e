package ci

import (
	"bufio"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"regexp"
	"runtime"
	"sync/atomic"
	"testing"

	"example.com/wgslbench/headless/internal/clitest"
	"example.com/wgslbench/headless/internal/module"
	"example.com/wgslbench/headless/internal/server"
)

// endpoint is chromedriver on loopback, behind a proxy that counts its sessions.
type endpoint struct {
	url          string
	begun, ended atomic.Int32
}

func startChromedriver(t *testing.T) *endpoint {
	cmd := exec.Command("chromedriver", "--port=0")
	if cmd.Err != nil && runtime.GOOS != "linux" {
		t.Skip("chromedriver is missing, and only Linux has a package of it")
	}
	lines := bufio.NewScanner(must(cmd.StdoutPipe()))
	if err := cmd.Start(); err != nil {
		t.Fatalf("%v; scripts/install-browser chromedriver installs it", err)
	}
	t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	var port []string
	for started := regexp.MustCompile(`successfully on port (\d+)`); port == nil && lines.Scan(); {
		port = started.FindStringSubmatch(lines.Text())
	}
	if port == nil {
		t.Fatal("chromedriver did not say where it listens")
	}
	e, driver := &endpoint{}, httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: "127.0.0.1:" + port[1]})
	proxy := httptest.NewServer(http.StripPrefix("/wd/hub", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodDelete {
			e.ended.Add(1)
		} else if r.URL.Path == "/session" {
			e.begun.Add(1)
		}
		driver.ServeHTTP(w, r)
	})))
	t.Cleanup(proxy.Close)
	e.url = proxy.URL + "/wd/hub"
	return e
}

// startSite serves the site below a path, as a static host would, and counts the fetches of its module.
func startSite(t *testing.T) (address string, fetches *atomic.Int32) {
	s := must(server.Start(must(module.Files(t.Context(), io.Discard)), 0))
	t.Cleanup(s.Close)
	fetches = &atomic.Int32{}
	site := httptest.NewServer(http.StripPrefix("/tools/bench", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/engine.wasm" {
			fetches.Add(1)
		}
		r.Host = must(url.Parse(s.URL)).Host
		s.ServeHTTP(w, r)
	})))
	t.Cleanup(site.Close)
	return site.URL + "/tools/bench", fetches
}

func TestWebDriver(t *testing.T) {
	e := startChromedriver(t)
	site, fetches := startSite(t)
	through := func(status int, args ...string) clitest.Printed {
		t.Helper()
		return clitest.Run(t, status, append([]string{"test", cases, kernels, "--random", "0", "--adapter", "software", "--webdriver", e.url}, args...)...)
	}
	path := temp(t, "result.json")
	through(1, "--site", site, "--filter", "square", "--json", path)
	f := results(t, path)
	clitest.Contains(t, statuses(f), "square right pass", "square wrong fail")
	if clitest.Contains(t, f.Environment.Browser, "Chrome"); fetches.Load() == 0 {
		t.Error("the engine did not come from the site")
	}
	clitest.Contains(t, through(3, "--site", site+"/elsewhere").Stderr, "finds no wgslbench site")
	clitest.Contains(t, through(1, "--filter", "seven", "--variant", "stuck", "--timeout", "2s").Stdout, "time limit")
	if begun, ended := e.begun.Load(), e.ended.Load(); begun != 4 || ended != 4 {
		t.Errorf("%d sessions began and %d ended, want 4 with the one that replaced the stuck", begun, ended)
	}
}

func TestWebDriverRefusals(t *testing.T) {
	asked := make(chan string, 1)
	mux := http.NewServeMux()
	mux.HandleFunc("POST /grid/session", func(w http.ResponseWriter, r *http.Request) {
		asked <- string(must(io.ReadAll(r.Body)))
		http.Error(w, `{"value": {"error": "session not created", "message": "no machine has that browser"}}`, http.StatusInternalServerError)
	})
	grid := httptest.NewServer(mux)
	defer grid.Close()
	out := clitest.Run(t, 3, "test", cases, "--webdriver", grid.URL+"/grid/", "--browser", "safari", "--capabilities", `{"platformName": "mac"}`)
	clitest.Contains(t, out.Stderr, "no machine has that browser")
	clitest.Contains(t, <-asked, `"browserName":"safari"`, `"platformName":"mac"`)

	clitest.Run(t, 3, "test", cases, "--webdriver", grid.URL+"/grid", "--browser", "firefox=/opt/nightly", "--pref", "a.b=3")
	clitest.Contains(t, <-asked, `"moz:firefoxOptions"`, `"binary":"/opt/nightly"`, `"dom.webgpu.enabled":true`, `"a.b":3`)

	clitest.Contains(t, clitest.Run(t, 3, "test", cases, "--webdriver", grid.URL).Stderr, "not in WebDriver's protocol")
}
