// Package ortweb finds the files of ONNX Runtime Web, the peer: in a given
// folder, or else from npm, fetched once into the user's cache.
package ortweb

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha512"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"sync/atomic"
)

// The pinned release, and the SHA-512 of its package.
const (
	Version   = "1.31.1"
	integrity = "5GeH+bWQ+HxM10z7erGlsWqryrwMbSvm/1tkIsKTT48g0fI19VXVVC435t4t7VsPdSQeS7NmuZPXrQ73k82URw=="
	archive   = "onnxruntime-web-" + Version + ".tgz"
)

// Files are the two builds that have the WebGPU kernels (jspi, and asyncify for browsers without JSPI),
// and the one that has all of the CPU's.
var Files = []string{
	"ort.jspi.min.mjs", "ort-wasm-simd-threaded.jspi.mjs", "ort-wasm-simd-threaded.jspi.wasm",
	"ort.webgpu.min.mjs", "ort-wasm-simd-threaded.asyncify.mjs", "ort-wasm-simd-threaded.asyncify.wasm",
	"ort.wasm.min.mjs", "ort-wasm-simd-threaded.mjs", "ort-wasm-simd-threaded.wasm",
}

// Runtime is a folder that has the files.
type Runtime struct {
	Dir, Version string
}

var banner = regexp.MustCompile(`ONNX Runtime Web v(\S+)`)

// In looks in a folder that is the package, its dist, or a project that installed it.
func In(folder string) (Runtime, error) {
	for _, sub := range []string{".", "dist", "node_modules/onnxruntime-web/dist"} {
		dir := filepath.Join(folder, sub)
		code, err := os.ReadFile(filepath.Join(dir, Files[0]))
		if m := banner.FindSubmatch(code); err == nil && m != nil {
			return Runtime{dir, string(m[1])}, nil
		}
	}
	return Runtime{}, fmt.Errorf("%s does not hold onnxruntime-web: there is no %s in it or in its dist", folder, Files[0])
}

// Cached returns the pinned release. If it must fetch it, it says so on log.
func Cached(ctx context.Context, log io.Writer) (Runtime, error) {
	return cachedWith(ctx, log, Files[0])
}

// cachedWith fetches the release unless the cache has one of its files. Earlier versions of wgslbench kept fewer.
func cachedWith(ctx context.Context, log io.Writer, file string) (Runtime, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return Runtime{}, err
	}
	dir := filepath.Join(cache, "wgslbench", "onnxruntime-web-"+Version)
	if _, err := os.Stat(filepath.Join(dir, file)); err == nil {
		return In(dir)
	}
	_, _ = fmt.Fprintf(log, "Fetching onnxruntime-web %s from npm, once, into %s\n", Version, dir)
	if err := install(ctx, dir); err != nil {
		return Runtime{}, fmt.Errorf("fetching onnxruntime-web %s (--peer-dir takes a copy that you have): %w", Version, err)
	}
	return In(dir)
}

// install works beside dir and renames, so that the cache never has half a file.
func install(ctx context.Context, dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	work, err := os.MkdirTemp(filepath.Dir(dir), "fetching-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(work) }() // only a leftover in the cache
	data, err := download(ctx, work)
	if err != nil {
		return err
	}
	unpacked := filepath.Join(work, "dist")
	if err := unpack(data, integrity, unpacked); err != nil {
		return err
	}
	for _, name := range slices.Backward(Files) { // the first marks the peer's files as all there
		if err := os.Rename(filepath.Join(unpacked, name), filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	return nil
}

// download prefers npm itself, which knows the user's registry and proxy.
func download(ctx context.Context, work string) ([]byte, error) {
	if npm, err := exec.LookPath("npm"); err == nil {
		cmd := exec.CommandContext(ctx, npm, "pack", "--ignore-scripts", "--loglevel=error", "onnxruntime-web@"+Version)
		cmd.Dir = work
		if out, err := cmd.CombinedOutput(); err != nil {
			return nil, fmt.Errorf("npm pack: %w\n%s", err, out)
		}
		return os.ReadFile(filepath.Join(work, archive))
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "https://registry.npmjs.org/onnxruntime-web/-/"+archive, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }() // nothing was written
	if response.StatusCode != http.StatusOK {
		return nil, errors.New(response.Status)
	}
	return io.ReadAll(response.Body)
}

func unpack(data []byte, wantSum, dir string) error {
	if sum := sha512.Sum512(data); base64.StdEncoding.EncodeToString(sum[:]) != wantSum {
		return errors.New("the package's checksum is not the pinned one")
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(data))
	if err == nil {
		err = os.Mkdir(dir, 0o755)
	}
	for entries := tar.NewReader(unzipped); err == nil; {
		var header *tar.Header
		if header, err = entries.Next(); err != nil {
			break
		}
		if folder, name := path.Split(header.Name); folder == "package/dist/" && slices.Contains(Files, name) {
			if data, err = io.ReadAll(entries); err == nil {
				err = os.WriteFile(filepath.Join(dir, name), data, 0o644)
			}
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// ServeHTTP serves the runtime's files by name, and nothing else in their folder.
func (r Runtime) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	name := path.Base(request.URL.Path)
	if !slices.Contains(Files, name) {
		http.NotFound(w, request)
		return
	}
	if path.Ext(name) == ".mjs" {
		w.Header().Set("Content-Type", "text/javascript") // Windows' registry may say otherwise
	}
	http.ServeFile(w, request, filepath.Join(r.Dir, name))
}

// OnDemand serves a runtime that was chosen, or else the pinned release, which it fetches when a browser first asks for it.
type OnDemand struct {
	Chosen atomic.Pointer[Runtime]
	Log    io.Writer
}

func (d *OnDemand) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	name := path.Base(request.URL.Path)
	if chosen := d.Chosen.Load(); chosen != nil {
		chosen.ServeHTTP(w, request)
	} else if !slices.Contains(Files, name) {
		http.NotFound(w, request)
	} else if r, err := cachedWith(request.Context(), d.Log, name); err != nil {
		_, _ = fmt.Fprintln(d.Log, err)
		http.Error(w, err.Error(), http.StatusBadGateway)
	} else {
		r.ServeHTTP(w, request)
	}
}
