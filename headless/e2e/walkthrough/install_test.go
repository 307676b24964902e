package walkthrough

import (
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/wgslbench/headless/internal/clitest"
	"example.com/wgslbench/headless/internal/module"
	"example.com/wgslbench/internal/result"
)

const (
	modulePath = "example.com/wgslbench"
	tag        = "v0.987.6"
)

func command(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s %s: %v\n%s", program, strings.Join(args, " "), err, out)
	}
	return strings.TrimSpace(string(out))
}

// publish commits and tags the working tree in a new repository. Nothing that was built goes in.
func publish(t *testing.T) string {
	origin := t.TempDir()
	must(t, fs.WalkDir(os.DirFS(repository), ".", func(name string, entry fs.DirEntry, err error) error {
		switch unwanted := slices.Contains([]string{".git", "bin", "dist", "node_modules", "headless/internal/module/built"}, name); {
		case err != nil:
			return err
		case unwanted && entry.IsDir():
			return fs.SkipDir
		case !unwanted && entry.Type().IsRegular():
			write(t, filepath.Join(origin, name), read(t, filepath.Join(repository, name)))
		}
		return nil
	}))
	for _, line := range []string{"init", "add .", "-c user.name=test -c user.email=test@example.com commit -m Publish", "tag " + tag} {
		command(t, origin, "git", strings.Fields(line)...)
	}
	return origin
}

// offline gives Go an empty module cache and no network. Dependencies come from the real
// cache. A local stand-in answers for the module's host, and sends git to origin.
func offline(t *testing.T, origin string) {
	_, err := module.Files(t.Context(), io.Discard) // after this, the module's own dependencies are cached too
	must(t, err)
	const remote = "https://git.invalid/wgslbench"
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet || !strings.HasPrefix(r.Host+r.URL.Path, modulePath) {
			http.NotFound(w, r)
			return
		}
		_, _ = fmt.Fprintf(w, `<meta name="go-import" content="%s git %s">`, modulePath, remote)
	}))
	t.Cleanup(host.Close)
	for name, value := range map[string]string{
		"GOPROXY": "file://" + filepath.ToSlash(command(t, ".", "go", "env", "GOMODCACHE")) + "/cache/download",
		"GOCACHE": command(t, ".", "go", "env", "GOCACHE"), "GOMODCACHE": t.TempDir(), "XDG_CACHE_HOME": t.TempDir(),
		"PATH":    filepath.Join(command(t, ".", "go", "env", "GOROOT"), "bin") + string(os.PathListSeparator) + os.Getenv("PATH"),
		"GOFLAGS": "-trimpath -modcacherw", // with trimmed paths, the dependencies need not be compiled again
		"GOSUMDB": "off", "GONOPROXY": modulePath, "GOINSECURE": modulePath, "GOTOOLCHAIN": "local",
		"HTTP_PROXY": host.URL, "HTTPS_PROXY": host.URL, "http_proxy": host.URL, "https_proxy": host.URL, "NO_PROXY": "", "no_proxy": "",
		"GIT_ALLOW_PROTOCOL": "file", "GIT_CONFIG_COUNT": "1",
		"GIT_CONFIG_KEY_0": "url.file://" + filepath.ToSlash(origin) + ".insteadOf", "GIT_CONFIG_VALUE_0": remote,
	} {
		t.Setenv(name, value)
	}
}

func TestGoInstall(t *testing.T) {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	origin, clone, fromClone, fromURL := publish(t), t.TempDir(), t.TempDir(), t.TempDir()
	offline(t, origin)
	inEmptyFolder(t)

	t.Setenv("GOBIN", fromURL)
	command(t, ".", "go", "install", modulePath+"/headless/cmd/wgslbench@"+tag)
	t.Setenv("GOBIN", fromClone)
	command(t, clone, "git", "clone", "file://"+filepath.ToSlash(origin), ".")
	command(t, clone, "go", "install", "./headless/cmd/wgslbench")
	must(t, os.RemoveAll(clone))
	must(t, os.RemoveAll(origin))

	command(t, ".", filepath.Join(fromURL, "wgslbench"), "new", "my-op")
	var outputs []string
	for _, bin := range []string{fromURL, fromClone} {
		program := filepath.Join(bin, "wgslbench")
		clitest.Contains(t, command(t, ".", program, "--version"), tag)
		outputs = append(outputs, command(t, ".", program, strings.Fields("test --kernels my-op my-op --filter known --json result.json")...))
		expect(t, results(t, "result.json"), "MyOp/known-values", "fast", result.Pass)
	}
	built := regexp.MustCompile(`Building the WebAssembly modules, once, into (.*)`)
	first := built.FindStringSubmatch(outputs[0])
	if first == nil || built.MatchString(outputs[1]) {
		t.Fatalf("the module must be built on first use, and only then:\n%s", strings.Join(outputs, "\n"))
	}
	// The linker's flags are not recorded in a build with trimmed paths, so this is the stamp itself.
	if !strings.Contains(read(t, filepath.Join(first[1], "wgslbench.wasm")), tag) {
		t.Error("the module does not carry the command's version")
	}
}
