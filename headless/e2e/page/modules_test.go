package page

import (
	"bytes"
	"compress/gzip"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
)

func TestModuleSize(t *testing.T) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	must(w.Write(built()["wgslbench.wasm"].Data))
	if err := w.Close(); err != nil || packed.Len() > 4_500_000 {
		t.Errorf("the module is %d bytes gzipped, above 4.5 MB (%v)", packed.Len(), err)
	}
}

// A module has the names of its functions, for stack traces.
func TestOnlyTheEnginesModuleHasTheInterpreter(t *testing.T) {
	for file, want := range map[string]bool{"wgslbench.wasm": false, "engine.wasm": true} {
		if has := bytes.Contains(built()[file].Data, []byte("internal/wgsl/interp.Compile")); has != want {
			t.Errorf("the interpreter is in %s: %t", file, has)
		}
	}
}

func TestTheEngineIsFetchedWhenItIsNeeded(t *testing.T) {
	var requests atomic.Int32
	files := http.FileServerFS(siteFiles(""))
	p := open(t, host(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/engine.") && requests.Add(1) == 1 {
			w.WriteHeader(http.StatusServiceUnavailable)
		} else {
			files.ServeHTTP(w, r)
		}
	}))+software)
	p.expectsErrors.Store(true)
	p.sees(idle)
	p.sees("#software")
	p.view("edit")
	p.pasteShader(reversal)
	if n := requests.Load(); n != 0 {
		t.Errorf("the engine was asked for %d times before any run", n)
	}

	t.Log("after a failure, the next run fetches it again")
	p.attempt("1", "Stopped")
	p.sees(".notice", "the engine's module did not load", "status 503", "reload")
	p.attempt("2", "A hazard", "race")
	p.counts(".notice", 0)
}

func TestACrashedEngineIsStartedAgain(t *testing.T) {
	var requests atomic.Int32
	files := http.FileServerFS(siteFiles(""))
	p := open(t, host(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/worker.") && requests.Add(1) == 1 {
			w.Header().Set("Content-Type", "text/javascript")
			_, _ = w.Write([]byte(`throw new Error("out of order")`)) // if that fails, so does the test
		} else {
			files.ServeHTTP(w, r)
		}
	}))+software)
	p.expectsErrors.Store(true)
	p.sees(idle)
	p.view("edit")
	p.pasteShader(reversal)
	p.attempt("1", "Stopped")
	p.sees(".notice", "the engine crashed", "out of order")
	p.attempt("2", "A hazard", "race")
}
