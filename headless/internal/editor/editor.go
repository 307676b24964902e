// Package editor makes the page's editor: one script, from web/editor and the CodeMirror packages that package-lock.json pins.
package editor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"example.com/wgslbench"
	"example.com/wgslbench/headless/internal/npm"
	"example.com/wgslbench/web"
)

// Bundle gives the script. If it must fetch the packages, it says so on log.
func Bundle(ctx context.Context, log io.Writer) ([]byte, error) {
	packages, err := pinned()
	if err != nil {
		return nil, err
	}
	installed, err := npm.Cached(ctx, log, "the editor's packages", packages...)
	if err != nil {
		return nil, err
	}
	modules := filepath.Join(installed, "node_modules")
	notice, err := licences(os.DirFS(modules), packages)
	if err != nil {
		return nil, err
	}
	sources, err := os.MkdirTemp("", "wgslbench-editor-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(sources) }() // only a leftover among temporary files
	if err := os.CopyFS(sources, web.Editor); err != nil {
		return nil, err
	}
	built := api.Build(api.BuildOptions{
		EntryPoints: []string{filepath.Join(sources, "editor", "editor.js")}, NodePaths: []string{modules},
		Bundle: true, Format: api.FormatESModule, Banner: map[string]string{"js": notice},
		MinifyWhitespace: true, MinifyIdentifiers: true, MinifySyntax: true,
	})
	if len(built.Errors) > 0 {
		return nil, errors.New("bundling the editor: " + strings.Join(api.FormatMessages(built.Errors, api.FormatMessagesOptions{}), ""))
	}
	return built.OutputFiles[0].Contents, nil
}

// pinned lists the lock file's packages, less the tools.
func pinned() (packages []npm.Package, err error) {
	var lock struct {
		Packages map[string]struct {
			Version, Integrity string
			Dev                bool
		}
	}
	err = json.Unmarshal(wgslbench.PackageLock, &lock)
	for _, folder := range slices.Sorted(maps.Keys(lock.Packages)) {
		p := lock.Packages[folder]
		if name, ok := strings.CutPrefix(folder, "node_modules/"); ok && !p.Dev {
			packages = append(packages, npm.Package{Name: name, Version: p.Version, Integrity: p.Integrity})
		}
	}
	return packages, err
}

// licences is a comment with each package's licence, which must travel with its code.
func licences(modules fs.FS, packages []npm.Package) (string, error) {
	var texts []string
	holders := map[string][]string{}
	for _, p := range packages {
		data, err := fs.ReadFile(modules, p.Name+"/LICENSE")
		if err != nil {
			return "", err
		}
		text := string(data)
		if holders[text] == nil {
			texts = append(texts, text)
		}
		holders[text] = append(holders[text], p.Name)
	}
	var notice strings.Builder
	for _, text := range texts {
		fmt.Fprintf(&notice, "/*! %s\n\n%s*/\n", strings.Join(holders[text], ", "), text)
	}
	return notice.String(), nil
}
