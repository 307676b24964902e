package page

import (
	"bytes"
	"compress/gzip"
	"net/http"
	"strings"
	"sync"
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

// siteWithEngine lets a handler stand before the engine's module. That is served if the handler returns true.
func siteWithEngine(t *testing.T, before func(http.ResponseWriter) bool) string {
	files := http.FileServerFS(siteFiles(""))
	return host(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.URL.Path, "/engine.") || before(w) {
			files.ServeHTTP(w, r)
		}
	}))
}

func TestThePageShowsBeforeTheEngineArrives(t *testing.T) {
	held := make(chan struct{})
	release := sync.OnceFunc(func() { close(held) })
	defer release()
	p := open(t, siteWithEngine(t, func(http.ResponseWriter) bool { <-held; return true })+software)
	p.click("[name=operator][value=EyeLike]")
	p.counts(".cases > h3", 1)
	p.counts(idle, 0)
	release()
	p.sees(idle)
}

func TestAnEngineThatDidNotLoadIsFetchedAgain(t *testing.T) {
	var available atomic.Bool
	watching := make(chan struct{})
	p := open(t, siteWithEngine(t, func(w http.ResponseWriter) bool {
		<-watching
		if !available.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
			return false
		}
		return true
	})+software+"&view=edit")
	p.expectsErrors.Store(true)
	close(watching)
	p.sees("#no-device", "the engine's module did not load", "status 503", "reload")
	available.Store(true)
	p.pasteShader(reversal)
	p.attempt("1", "A hazard", "race")
}
