package walkthrough

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"

	"example.com/wgslbench/headless/internal/cli"
	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/result"
)

var fence = regexp.MustCompile("(?ms)^ *```(\\w*) *([^\\n]*)\\n(.*?)^ *```$")

// TestManual follows each page of the manual, block by block, in a folder that has only the examples.
//
//	```sh              runs wgslbench; a command that needs a browser stops when it comes to start one
//	```sh browser      runs it in the browser too
//	```sh syntax       only parses its commands and flags, for lines that name the reader's own files
//	```json file=NAME  is saved as NAME, in any language
//
// Other programs are not run, but the target of a make must exist.
func TestManual(t *testing.T) {
	sample, ran := sampleResults(t), 0
	for _, page := range pages(t) {
		t.Run(page, func(t *testing.T) {
			inEmptyFolder(t, examples)
			r := &reader{t: t, sample: sample}
			defer func() { ran += r.ran }()
			shell, err := interp.New(interp.Params("-e"), interp.ExecHandlers(func(interp.ExecHandlerFunc) interp.ExecHandlerFunc { return r.exec }),
				interp.CallHandler(r.call), interp.OpenHandler(r.open))
			must(t, err)
			for _, block := range fence.FindAllStringSubmatch(read(t, filepath.Join(repository, page)), -1) {
				language, text := block[1], block[3]
				if name, isFile := strings.CutPrefix(block[2], "file="); isFile {
					write(t, name, text)
				} else if r.mode = block[2]; language == "sh" {
					script, err := syntax.NewParser().Parse(strings.NewReader(text), page)
					if err == nil {
						err = shell.Run(t.Context(), script)
					}
					if err != nil {
						t.Fatalf("%v\nin:\n%s", err, text)
					}
				}
			}
		})
	}
	if ran == 0 {
		t.Error("the manual has no commands")
	}
}

// sampleResults stands in for what a stopped command would have written: one real entry, under the name of every built-in case.
func sampleResults(t *testing.T) string {
	inEmptyFolder(t)
	wgslbench(t, 0, "new sample --from EyeLike/plain")
	wgslbench(t, 0, "run sample --filter bytes --json sample.json")
	f := results(t, "sample.json")
	lib, _ := library.Load()
	s := suite.New(lib, "")
	s.AddBuiltin()
	for _, call := range s.Calls {
		e := f.Results[0]
		e.Op, e.Case = call.Case.Op, call.Case.Name
		f.Results, f.Definitions[e.ID()] = append(f.Results, e), result.Definition{Case: call.Case}
	}
	var text strings.Builder
	must(t, f.Write(&text))
	return text.String()
}

func pages(t *testing.T) (names []string) {
	must(t, fs.WalkDir(os.DirFS(repository), ".", func(name string, entry fs.DirEntry, err error) error {
		if top, _, _ := strings.Cut(name, "/"); err == nil && entry.IsDir() && !slices.Contains([]string{".", "docs", "examples"}, top) {
			return fs.SkipDir
		}
		if filepath.Ext(name) == ".md" {
			names = append(names, name)
		}
		return err
	}))
	return names
}

// reader stands between a page's shell and the machine.
type reader struct {
	t      *testing.T
	sample string
	mode   string
	ran    int
}

// call keeps the shell in the page's folder, since the programs that would make another are not run.
func (r *reader) call(_ context.Context, args []string) ([]string, error) {
	if args[0] == "cd" {
		return []string{"true"}, nil
	}
	return args, nil
}

func (r *reader) open(ctx context.Context, path string, flag int, mode os.FileMode) (io.ReadWriteCloser, error) {
	if r.mode == "syntax" || !filepath.IsLocal(path) {
		path = os.DevNull
	}
	return interp.DefaultOpenHandler()(ctx, path, flag, mode)
}

func (r *reader) exec(ctx context.Context, args []string) error {
	switch filepath.Base(args[0]) {
	case "wgslbench":
		r.ran++
		return r.wgslbench(ctx, args[1:])
	case "make":
		for _, target := range args[1:] {
			if !strings.ContainsAny(target[:1], "-") && !strings.Contains(target, "=") && !strings.Contains(read(r.t, repository+"/Makefile"), "\n"+target+":") {
				return fmt.Errorf("the Makefile has no target %s", target)
			}
		}
	}
	return nil
}

func (r *reader) wgslbench(ctx context.Context, args []string) error {
	has := func(flags ...string) bool {
		return slices.ContainsFunc(args, func(arg string) bool { name, _, _ := strings.Cut(arg, "="); return slices.Contains(flags, name) })
	}
	line := strings.Join(args, " ")
	// These never end, or reach beyond this machine.
	if r.mode == "syntax" || has("serve", "doctor", "--watch", "--peer", "--webdriver", "--site") {
		args = append(args, "--help")
	}
	path, standIns := os.Getenv("PATH"), r.t.TempDir()
	if r.mode != "browser" {
		for _, name := range []string{"google-chrome", "firefox"} {
			must(r.t, os.WriteFile(filepath.Join(standIns, name), []byte("#!/bin/sh\n: > \"${0%/*}/started\"\nexit 1\n"), 0o755))
		}
		r.t.Setenv("PATH", standIns+string(os.PathListSeparator)+path)
		defer r.t.Setenv("PATH", path)
	}
	var stdout, stderr bytes.Buffer
	status := cli.Main(ctx, args, &stdout, &stderr)
	if _, err := os.Stat(filepath.Join(standIns, "started")); err == nil && status == 3 {
		if i := slices.Index(args, "--json"); i >= 0 {
			write(r.t, args[i+1], r.sample) // for the commands that follow
		}
		return nil
	}
	if status != 0 {
		return fmt.Errorf("wgslbench %s: status %d\n%s%s", line, status, &stderr, &stdout)
	}
	_, _ = stdout.WriteTo(interp.HandlerCtx(ctx).Stdout) // a pipe's reader is not run
	return nil
}
