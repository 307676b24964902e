// Package site lays out the static page, for any file server.
package site

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"testing/fstest"

	"example.com/wgslbench/internal/page/workspace"
)

// Assemble joins folders of files. All but the pages and the workspace get a hash of the
// whole site in their names, so that no cache can mix the files of two versions.
func Assemble(folders ...fs.FS) (fstest.MapFS, error) {
	files := map[string][]byte{}
	for _, folder := range folders {
		names, err := fs.Glob(folder, "*")
		for i := 0; i < len(names) && err == nil; i++ {
			files[names[i]], err = fs.ReadFile(folder, names[i])
		}
		if err != nil {
			return nil, err
		}
	}
	names, hash := slices.Sorted(maps.Keys(files)), sha256.New()
	for _, name := range names {
		_, _ = fmt.Fprintf(hash, "%s %d %s", name, len(files[name]), files[name]) // a hash never fails to write
	}
	published := func(name string) string {
		extension := path.Ext(name)
		if extension == ".html" || name == workspace.Route {
			return name
		}
		return fmt.Sprintf("%s.%x%s", strings.TrimSuffix(name, extension), hash.Sum(nil)[:6], extension)
	}
	var pairs []string
	for _, name := range names {
		pairs = append(pairs, `"`+name+`"`, `"`+published(name)+`"`)
	}
	site, references := fstest.MapFS{}, strings.NewReplacer(pairs...)
	for name, data := range files {
		if slices.Contains([]string{".html", ".js"}, path.Ext(name)) {
			data = []byte(references.Replace(string(data)))
		}
		site[published(name)] = &fstest.MapFile{Data: data}
	}
	return site, nil
}
