package browser

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
)

// product is a browser, and where each system's installers put it.
type product struct {
	// programs are looked for on PATH, or by their paths.
	programs []string
	// apps are bundles on macOS, and their program.
	apps [][2]string
	// windows are paths below a folder of programs.
	windows []string
}

var (
	chromeProduct = product{
		programs: []string{
			"google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "chrome", "chrome-headless-shell", "chromium-headless-shell",
			"/opt/google/chrome/chrome", "/usr/bin/chromium", "/snap/bin/chromium",
		},
		apps:    [][2]string{{"Google Chrome", "Google Chrome"}, {"Chromium", "Chromium"}},
		windows: []string{`Google\Chrome\Application\chrome.exe`, `Chromium\Application\chrome.exe`},
	}
	edgeProduct = product{
		programs: []string{"microsoft-edge", "microsoft-edge-stable", "msedge"},
		apps:     [][2]string{{"Microsoft Edge", "Microsoft Edge"}},
		windows:  []string{`Microsoft\Edge\Application\msedge.exe`},
	}
	firefoxProduct = product{
		programs: []string{"firefox", "firefox-esr", "firefox-nightly", "firefox-developer-edition"},
		apps:     [][2]string{{"Firefox", "firefox"}, {"Firefox Nightly", "firefox"}, {"Firefox Developer Edition", "firefox"}},
		windows:  []string{`Mozilla Firefox\firefox.exe`},
	}
)

// installed gives the path of the product's program, or "".
func (p product) installed() string {
	candidates := slices.Clone(p.programs)
	for _, root := range []string{"/Applications", filepath.Join(os.Getenv("HOME"), "Applications")} {
		for _, app := range p.apps {
			candidates = append(candidates, filepath.Join(root, app[0]+".app", "Contents", "MacOS", app[1]))
		}
	}
	for _, variable := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
		for _, path := range p.windows {
			if root := os.Getenv(variable); root != "" {
				candidates = append(candidates, filepath.Join(root, path))
			}
		}
	}
	return firstProgram(candidates)
}

// Find returns the path of the browser's program.
func (c Choice) Find() (string, error) {
	switch {
	case c.Path == edge:
		return foundOr(edgeProduct.installed(), "no Edge was found: install it from https://www.microsoft.com/edge, or pass --browser PATH")
	case c.Path != "":
		found, err := exec.LookPath(c.Path)
		if err != nil {
			return "", fmt.Errorf("the browser %q cannot be run: %w", c.Path, errors.Unwrap(err))
		}
		return found, nil
	case c.Kind == Firefox:
		return foundOr(firefoxProduct.installed(), "no Firefox was found: "+howToInstall(
			"Debian's firefox-esr and mesa-vulkan-drivers packages, or Firefox from https://www.firefox.com", "firefox", "Mozilla.Firefox",
		)+", or pass --browser firefox=PATH")
	}
	// Edge, which every Windows has, stands in for Chrome.
	return foundOr(cmp.Or(chromeProduct.installed(), edgeProduct.installed()), "no Chrome or Chromium was found: "+howToInstall(
		"Debian's chromium package, or Chrome from https://www.google.com/chrome", "google-chrome", "Google.Chrome",
	)+", or pass --browser PATH")
}

func foundOr(path, message string) (string, error) {
	if path == "" {
		return "", errors.New(message)
	}
	return path, nil
}

func howToInstall(linux, cask, winget string) string {
	switch runtime.GOOS {
	case "darwin":
		return "install it with `brew install --cask " + cask + "`"
	case "windows":
		return "install it with `winget install " + winget + "`"
	}
	return "install " + linux
}

func firstProgram(candidates []string) string {
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	return ""
}

// mayHaveGPU is false on a Linux machine with no GPU's device file. There,
// asking Chrome for one costs a long wait and can never succeed.
func mayHaveGPU() bool {
	for _, pattern := range []string{"/dev/dri/renderD*", "/dev/nvidia*", "/dev/dxg", "/dev/mali*", "/dev/kgsl*"} {
		if found, _ := filepath.Glob(pattern); len(found) > 0 { // the patterns are valid
			return true
		}
	}
	return runtime.GOOS != "linux"
}
