package ortweb

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha512"
	"encoding/base64"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
)

func TestUnpackAndServe(t *testing.T) {
	var archive bytes.Buffer
	zipped := gzip.NewWriter(&archive)
	entries := tar.NewWriter(zipped)
	err := entries.AddFS(fstest.MapFS{
		"package/dist/" + Files[0]: {Data: []byte("/*! ONNX Runtime Web v9.8.7\n*/")},
		"package/dist/other.js":    {Data: []byte("not wanted")},
	})
	if err := errors.Join(err, entries.Close(), zipped.Close()); err != nil {
		t.Fatal(err)
	}
	root := t.TempDir()
	dist := filepath.Join(root, "dist")
	if err := unpack(archive.Bytes(), integrity, dist); err == nil {
		t.Fatal("a package with another checksum was accepted")
	}
	if _, err := In(root); err == nil {
		t.Fatal("a folder without the runtime was accepted")
	}
	sum := sha512.Sum512(archive.Bytes())
	if err := unpack(archive.Bytes(), base64.StdEncoding.EncodeToString(sum[:]), dist); err != nil {
		t.Fatal(err)
	}
	if files, err := os.ReadDir(dist); err != nil || len(files) != 1 {
		t.Errorf("unpacked %v, error %v", files, err)
	}
	runtime, err := In(root)
	if err != nil || runtime.Version != "9.8.7" {
		t.Fatalf("found %+v, error %v", runtime, err)
	}

	if err := os.WriteFile(filepath.Join(dist, "private.txt"), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]int{Files[0]: http.StatusOK, "private.txt": http.StatusNotFound} {
		response := httptest.NewRecorder()
		runtime.ServeHTTP(response, httptest.NewRequest(http.MethodGet, "/peer/"+name, nil))
		if response.Code != want {
			t.Errorf("%s: status %d, want %d", name, response.Code, want)
		}
	}
}

func TestOnDemandServesTheCacheWithoutFetching(t *testing.T) {
	for _, variable := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(variable, t.TempDir())
	}
	cache, err := os.UserCacheDir()
	if err == nil {
		err = os.CopyFS(filepath.Join(cache, "wgslbench", "onnxruntime-web-"+Version), fstest.MapFS{Files[0]: {Data: []byte("ONNX Runtime Web v" + Version)}})
	}
	if err != nil {
		t.Fatal(err)
	}
	var log bytes.Buffer
	for name, want := range map[string]int{Files[0]: http.StatusOK, "other.js": http.StatusNotFound} {
		response := httptest.NewRecorder()
		(&OnDemand{Log: &log}).ServeHTTP(response, httptest.NewRequest(http.MethodGet, "/peer/"+name, nil))
		if response.Code != want || log.Len() > 0 {
			t.Errorf("%s: status %d, want %d; it said %q", name, response.Code, want, &log)
		}
	}
}
