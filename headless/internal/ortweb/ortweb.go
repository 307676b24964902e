// Package ortweb finds the files of ONNX Runtime Web, the peer: in a given
// folder, or else from npm, fetched once into the user's cache.
package ortweb

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"example.com/wgslbench/headless/internal/npm"
	"example.com/wgslbench/internal/lists"
)

// The pinned release, and the SHA-512 of its package.
const (
	Version   = "1.31.1"
	integrity = "sha512-5GeH+bWQ+HxM10z7erGlsWqryrwMbSvm/1tkIsKTT48g0fI19VXVVC435t4t7VsPdSQeS7NmuZPXrQ73k82URw=="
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

// Find looks in a folder that is the package, its dist, or a project that installed it.
// Given none, it takes the pinned release, and says so on log if it must fetch that.
func Find(ctx context.Context, folder string, log io.Writer) (r Runtime, err error) {
	if folder == "" {
		release := npm.Package{Name: "onnxruntime-web", Version: Version, Integrity: integrity}
		release.Only = lists.Map(Files, func(name string) string { return "dist/" + name })
		if folder, err = npm.Cached(ctx, log, "onnxruntime-web "+Version, release); err != nil {
			return r, fmt.Errorf("%w\n--peer-dir takes a copy that you have", err)
		}
	}
	for _, sub := range []string{".", "dist", "node_modules/onnxruntime-web/dist"} {
		dir := filepath.Join(folder, sub)
		code, err := os.ReadFile(filepath.Join(dir, Files[0]))
		if m := banner.FindSubmatch(code); err == nil && m != nil {
			return Runtime{dir, string(m[1])}, nil
		}
	}
	return r, fmt.Errorf("%s does not hold onnxruntime-web: there is no %s in it or in its dist", folder, Files[0])
}

// Handler serves the runtime's files by name, and nothing else in their folder. It looks for them only when a browser asks.
func Handler(folder string, log io.Writer) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		name := path.Base(request.URL.Path)
		if !slices.Contains(Files, name) {
			http.NotFound(w, request)
			return
		}
		r, err := Find(request.Context(), folder, log)
		if err != nil {
			_, _ = fmt.Fprintln(log, err)
			http.Error(w, err.Error(), http.StatusBadGateway)
			return
		}
		if path.Ext(name) == ".mjs" {
			w.Header().Set("Content-Type", "text/javascript") // Windows' registry may say otherwise
		}
		http.ServeFile(w, request, filepath.Join(r.Dir, name))
	}
}
