//go:build !embedwasm

package module

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing/fstest"
	"time"

	"example.com/wgslbench"
	"example.com/wgslbench/headless/internal/disk"
	"example.com/wgslbench/headless/internal/editor"
	"example.com/wgslbench/internal/result/version"
)

// Files says so on log if it must build or fetch anything.
func Files(ctx context.Context, log io.Writer) (fs.FS, error) {
	sources, key, err := moduleSources()
	if err != nil {
		return nil, err
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		cache = os.TempDir()
	}
	cache = filepath.Join(cache, "wgslbench", "module")
	dir := filepath.Join(cache, key)
	if _, err := os.Stat(dir); err != nil {
		_, _ = fmt.Fprintf(log, "Building the WebAssembly modules, once, into %s\n", dir)
		if err := disk.FillCache(dir, func(work, out string) error { return build(ctx, sources, work, out) }); err != nil {
			return nil, fmt.Errorf("building the WebAssembly modules, which needs Go on PATH: %w", err)
		}
		prune(cache)
	}
	_ = os.Chtimes(dir, time.Now(), time.Now()) // only keeps it from being pruned
	return withEditor{os.DirFS(dir), ctx, log}, nil
}

// withEditor bundles the editor when that is opened, so that only those who edit need its packages.
type withEditor struct {
	fs.FS
	ctx context.Context
	log io.Writer
}

func (w withEditor) Open(name string) (fs.File, error) {
	if name != editorName {
		return w.FS.Open(name)
	}
	script, err := editor.Bundle(w.ctx, w.log)
	if err != nil {
		_, _ = fmt.Fprintln(w.log, err)
		return nil, err
	}
	return fstest.MapFS{name: {Data: script}}.Open(name)
}

// moduleSources leaves out the tests, and hashes the rest.
func moduleSources() (fstest.MapFS, string, error) {
	sources, hash := fstest.MapFS{}, sha256.New()
	_, _ = io.WriteString(hash, version.String()) // it is stamped into the module
	err := fs.WalkDir(wgslbench.Sources, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(name, "_test.go") || strings.Contains(name, "/testdata/") {
			return err
		}
		data, err := wgslbench.Sources.ReadFile(name)
		sources[name] = &fstest.MapFile{Data: data}
		_, _ = fmt.Fprintf(hash, "%s %d %s", name, len(data), data) // a hash never fails to write
		return err
	})
	return sources, fmt.Sprintf("%x", hash.Sum(nil)[:10]), err
}

// mainPackages has the package that each module is built from.
var mainPackages = map[string]string{"wgslbench.wasm": "./wasm", "engine.wasm": "./wasm/engine"}

var comments = regexp.MustCompile(`(?m)^#.*`)

func build(ctx context.Context, sources fs.FS, work, out string) error {
	if err := os.CopyFS(work, sources); err != nil {
		return err
	}
	linker := "-ldflags=-s -w " + version.LinkerFlag()
	flags, err := fs.ReadFile(sources, "wasm/build-flags.txt")
	if err != nil {
		return err
	}
	args := append([]string{"build", "-trimpath", "-buildvcs=false", linker}, strings.Fields(comments.ReplaceAllString(string(flags), ""))...)
	for file, mainPackage := range mainPackages {
		if _, err := goCommand(ctx, work, append(args, "-o", filepath.Join(out, file), mainPackage)...); err != nil {
			return err
		}
	}
	root, err := goCommand(ctx, work, "env", "GOROOT")
	if err != nil {
		return err
	}
	loader, err := os.ReadFile(filepath.Join(root, "lib", "wasm", "wasm_exec.js"))
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(out, "wasm_exec.js"), loader, 0o644)
}

// goCommand runs Go for WebAssembly, without the user's own flags. An empty GOFLAGS would not override `go env -w`, so it has a harmless one.
func goCommand(ctx context.Context, dir string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr, cmd.Env = dir, &stderr, append(os.Environ(), "GOOS=js", "GOARCH=wasm", "GOWORK=off", "GOFLAGS=-mod=readonly")
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%w\n%s", err, stderr.String())
	}
	return strings.TrimSpace(string(out)), err
}

// prune removes the modules of other versions that have not been used for a week.
func prune(cache string) {
	entries, _ := os.ReadDir(cache) // a cache that cannot be tidied still works
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > 7*24*time.Hour {
			_ = os.RemoveAll(filepath.Join(cache, entry.Name()))
		}
	}
}
