package ortweb

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"
	"testing/fstest"
)

func TestOnlyTheRuntimesFilesAreServed(t *testing.T) {
	root := t.TempDir()
	if _, err := Find(t.Context(), root, io.Discard); err == nil {
		t.Fatal("a folder without the runtime was accepted")
	}
	if err := os.CopyFS(root, fstest.MapFS{"dist/" + Files[0]: {Data: []byte("/*! ONNX Runtime Web v9.8.7\n*/")}, "dist/private.txt": {}}); err != nil {
		t.Fatal(err)
	}
	runtime, err := Find(t.Context(), root, io.Discard)
	if err != nil || runtime.Version != "9.8.7" {
		t.Fatalf("found %+v, error %v", runtime, err)
	}
	status := func(h http.Handler, name string) int {
		response := httptest.NewRecorder()
		h.ServeHTTP(response, httptest.NewRequest(http.MethodGet, "/peer/"+name, nil))
		return response.Code
	}
	if got := status(Handler("", io.Discard), "other.js"); got != http.StatusNotFound {
		t.Errorf("a file that the runtime lacks has status %d", got)
	}
	for name, want := range map[string]int{Files[0]: http.StatusOK, "private.txt": http.StatusNotFound} {
		if got := status(Handler(root, io.Discard), name); got != want {
			t.Errorf("%s: status %d, want %d", name, got, want)
		}
	}
}
