package browser

import (
	"context"
	"os"
	"runtime"
	"slices"
	"strings"

	"example.com/wgslbench/headless/internal/server"
)

var chromeFlags = []string{
	"--enable-unsafe-webgpu",             // WebGPU where it is not on by default, SwiftShader, and experimental features
	"--enable-webgpu-developer-features", // the adapter's name, and timestamps that are not rounded
	"--disable-gpu-watchdog",             // a software adapter is slow but not stuck; the time limit deals with what is
	"--disable-gpu-process-crash-limit",  // else Chrome falls back to software after a few lost devices
	"--disable-background-timer-throttling", "--disable-renderer-backgrounding", "--disable-backgrounding-occluded-windows",
	"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic", "--no-proxy-server",
	"--no-first-run", "--no-default-browser-check", "--disable-extensions", "--disable-breakpad",
	"--disable-dev-shm-usage",                       // containers have little of it
	"--password-store=basic", "--use-mock-keychain", // no prompt to unlock a key ring
}

// Without these the browser may start itself again, as a process that lacks the pipes:
// Chrome from an administrator's terminal, and Edge under a compatibility layer.
var windowsFlags = []string{"--do-not-de-elevate", "--edge-skip-compat-layer-relaunch"}

// localGPUFlags are those that give Chrome this machine's GPU, and nil if it has none.
func localGPUFlags(headed bool) []string {
	if !mayHaveGPU() {
		return nil
	}
	flags := []string{"--enable-gpu"}
	if runtime.GOOS == "windows" {
		flags = append(flags, "--force-high-performance-gpu") // it ignores powerPreference, and a laptop would time its integrated GPU
	}
	if runtime.GOOS != "linux" {
		return flags
	}
	// Without the Vulkan feature and the surface flag, headless Chrome quietly gives SwiftShader.
	flags = append(flags, "--use-angle=vulkan", "--enable-features=Vulkan", "--ignore-gpu-blocklist",
		"--enable-dawn-features=vulkan_enable_f16_on_nvidia")
	if !headed {
		flags = append(flags, "--disable-vulkan-surface")
	}
	return flags
}

// chromeCommandLines lists the ways to start Chrome, in the order to try them.
func chromeCommandLines(c Config, gpuFlags []string, root bool) (lines [][]string) {
	base := slices.Clone(chromeFlags)
	if !c.Headed {
		base = append(base, "--headless")
	}
	if runtime.GOOS == "windows" {
		base = append(base, windowsFlags...)
	}
	if root {
		base = append(base, "--no-sandbox") // Chrome refuses to start as root with it
	}
	if c.Adapter != Software && gpuFlags != nil {
		lines = append(lines, mergeFlags(slices.Concat(base, gpuFlags, c.Args)))
	}
	if c.Adapter != Hardware || lines == nil {
		lines = append(lines, mergeFlags(slices.Concat(base, c.Args)))
	}
	return lines
}

// mergeFlags lets a later flag replace an earlier one of its name, except that
// lists of features are joined, and that the value false takes a flag away.
func mergeFlags(flags []string) []string {
	var merged []string
	for _, flag := range flags {
		flag = "--" + strings.TrimLeft(flag, "-")
		name, value, _ := strings.Cut(flag, "=")
		i := slices.IndexFunc(merged, func(other string) bool { return other == name || strings.HasPrefix(other, name+"=") })
		switch {
		case value == "false" && i >= 0:
			merged = slices.Delete(merged, i, i+1)
		case value == "false": // Chrome would take the flag as given, whatever its value
		case i < 0:
			merged = append(merged, flag)
		case strings.HasSuffix(name, "-features") && value != "":
			merged[i] += "," + value
		default:
			merged[i] = flag
		}
	}
	return merged
}

// chromeTempDir is short enough for the socket that Chrome makes 65 bytes further down, whose path may have 107.
func chromeTempDir() string {
	if runtime.GOOS == "linux" && len(os.TempDir()) > 107-65 {
		return "/tmp"
	}
	return os.TempDir()
}

func startChrome(ctx context.Context, s *server.Server, c Config, path string, flags []string) (*instance, error) {
	link := s.NewLink()
	t, err := startTab(ctx, c, path, flags, link.URL)
	if err != nil {
		link.Close()
		return nil, err
	}
	return &instance{call: link.Call, version: t.Version, close: func() {
		link.Close()
		t.Close()
	}}, nil
}
