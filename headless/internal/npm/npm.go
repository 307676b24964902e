// Package npm fetches pinned packages from the npm registry, once, into the user's cache. It needs no Node.js.
package npm

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"crypto/sha512"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/wgslbench/headless/internal/disk"
)

// Package is one release.
type Package struct {
	Name, Version string
	// Integrity is the archive's SHA-512, as a lock file spells it.
	Integrity string
	// Only, if set, has the files that are worth keeping.
	Only []string
}

// fetchLimit keeps a stalled download from holding a CI job for hours.
const fetchLimit = 5 * time.Minute

// Cached gives a folder whose node_modules has the packages. If it must fetch them, it calls them what on log.
func Cached(ctx context.Context, log io.Writer, what string, packages ...Package) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	sum := sha512.Sum512(fmt.Append(nil, packages))
	dir := filepath.Join(cache, "wgslbench", "npm", fmt.Sprintf("%x", sum[:10]))
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	_, _ = fmt.Fprintf(log, "Fetching %s from npm, once, into %s\n", what, dir)
	ctx, cancel := context.WithTimeoutCause(ctx, fetchLimit, fmt.Errorf("it did not arrive within %v", fetchLimit))
	defer cancel()
	if err := disk.FillCache(dir, func(work, out string) error { return install(ctx, packages, work, out) }); err != nil {
		return "", fmt.Errorf("fetching %s: %w", what, cmp.Or(context.Cause(ctx), err))
	}
	return dir, nil
}

func install(ctx context.Context, packages []Package, work, out string) error {
	read, err := download(ctx, packages, work)
	if err != nil {
		return err
	}
	for _, p := range packages {
		archive, err := read(p)
		if err != nil {
			return err
		}
		if err := p.unpack(archive, filepath.Join(out, "node_modules", p.Name)); err != nil {
			return fmt.Errorf("%s: %w", p.Name, err)
		}
	}
	return nil
}

// download gives the way to a package's archive. It prefers npm itself, which knows the user's registry and proxy.
func download(ctx context.Context, packages []Package, work string) (read func(Package) ([]byte, error), err error) {
	npm, err := exec.LookPath("npm")
	if err != nil {
		return func(p Package) ([]byte, error) {
			return get(ctx, "https://registry.npmjs.org/"+p.Name+"/-/"+path.Base(p.Name)+"-"+p.Version+".tgz")
		}, nil
	}
	cmd := exec.CommandContext(ctx, npm, "pack", "--ignore-scripts", "--loglevel=error", "--fetch-retries=1", "--fetch-retry-mintimeout=1000")
	for _, p := range packages {
		cmd.Args = append(cmd.Args, p.Name+"@"+p.Version)
	}
	cmd.Dir, cmd.WaitDelay = work, time.Second // its children may keep its output open
	if out, err := cmd.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("npm pack: %w\n%s", err, out)
	}
	return func(p Package) ([]byte, error) {
		return os.ReadFile(filepath.Join(work, strings.NewReplacer("@", "", "/", "-").Replace(p.Name)+"-"+p.Version+".tgz"))
	}, nil
}

func get(ctx context.Context, url string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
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

func (p Package) unpack(archive []byte, dir string) error {
	sum := sha512.Sum512(archive)
	if "sha512-"+base64.StdEncoding.EncodeToString(sum[:]) != p.Integrity {
		return errors.New("the package's checksum is not the pinned one")
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return err
	}
	for entries := tar.NewReader(unzipped); ; {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		_, name, _ := strings.Cut(header.Name, "/") // the first folder is the package
		if header.Typeflag != tar.TypeReg || !fs.ValidPath(name) || p.Only != nil && !slices.Contains(p.Only, name) {
			continue
		}
		data, err := io.ReadAll(entries)
		file := filepath.Join(dir, name)
		if err := cmp.Or(err, os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, data, 0o644)); err != nil {
			return err
		}
	}
}
