//go:build unix

package npm

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha512"
	"encoding/base64"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

// published puts a stand-in for npm on the PATH, which gives one package, and empties the cache.
func published(t *testing.T) Package {
	var archive bytes.Buffer
	zipped := gzip.NewWriter(&archive)
	entries := tar.NewWriter(zipped)
	err := entries.AddFS(fstest.MapFS{"package/dist/wanted.js": {Data: []byte("code")}, "package/dist/other.js": {}})
	err = errors.Join(err, entries.Close(), zipped.Close())
	bin := t.TempDir()
	err = errors.Join(err, os.CopyFS(bin, fstest.MapFS{
		"scope-name-1.2.3.tgz": {Data: archive.Bytes()},
		"npm":                  {Data: []byte("#!/bin/sh\ncp '" + bin + "'/*.tgz ."), Mode: 0o755},
	}))
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	sum := sha512.Sum512(archive.Bytes())
	return Package{"@scope/name", "1.2.3", "sha512-" + base64.StdEncoding.EncodeToString(sum[:]), []string{"dist/wanted.js"}}
}

func TestAPackageIsFetchedOnce(t *testing.T) {
	p := published(t)
	var log strings.Builder
	for range 2 {
		dir, err := Cached(t.Context(), &log, "it", p)
		files, _ := filepath.Glob(filepath.Join(dir, "node_modules/@scope/name/dist/*"))
		if err != nil || len(files) != 1 || filepath.Base(files[0]) != "wanted.js" {
			t.Errorf("got %q, %v", files, err)
		}
	}
	if strings.Count(log.String(), "Fetching it") != 1 {
		t.Errorf("it said %q", &log)
	}
}

func TestAnotherChecksumIsRefusedEachTime(t *testing.T) {
	p := published(t)
	p.Integrity = "sha512-other"
	for range 2 {
		if _, err := Cached(t.Context(), &strings.Builder{}, "it", p); err == nil || !strings.Contains(err.Error(), "checksum") {
			t.Errorf("got %v", err)
		}
	}
}
