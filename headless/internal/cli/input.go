package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/wgslbench/headless/internal/disk"
	"example.com/wgslbench/headless/internal/userfiles"
	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/text/jsondoc"
	"example.com/wgslbench/internal/text/spell"
)

// inputFlags say which kernels and cases to load.
type inputFlags struct {
	suite.Selection
	op           string
	kernels      []string
	allowOutside bool
	// steps and dims size the models that have no data sets.
	steps, dims []string
}

func (f *inputFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.Preset, "preset", "", "take the cases of the preset `NAME`: smoke, model, stress, edge, llm, or all")
	flags.StringVar(&f.Filter, "filter", "", "take the cases whose OP/NAME matches `REGEX`")
	flags.BoolVar(&f.Primary, "primary", false, "take only headline cases")
	flags.StringVar(&f.op, "op", "", "the operator `NAME` of case files that name none")
	flags.StringArrayVar(&f.kernels, "kernels", nil, "add the variants and operators in `DIR`; may be repeated")
	flags.BoolVar(&f.allowOutside, "allow-outside", false, "let a case file, a model or a manifest name files outside its own folder")
	flags.StringArrayVar(&f.steps, "step", nil, "give a decoder `NEW:TOTAL` tokens, in place of 1:1024 and 512:512; may be repeated")
	flags.StringArrayVar(&f.dims, "dim", nil, "give a model's free size or scalar input a value, as `NAME=N`; may be repeated")
	complete(cmd, "preset", append(casefile.Presets, suite.ModelPreset, "all")...)
}

// input is what was loaded.
type input struct {
	library *library.Library
	calls   []*op.Call
	// given says where they came from.
	given result.Given
	// unselected says that the cases are all the built-in ones, because nothing was asked for.
	unselected bool
	// leftOut is the error to end with, once the valid cases are done, if a folder also had files of unknown operators.
	leftOut error
}

// load reads the kernels and the cases, and reports all their problems at once.
func (a *app) load(f *inputFlags, paths []string) (*input, error) {
	lib, err := a.loadKernels(f)
	if err != nil {
		return nil, err
	}
	return a.loadCases(lib, f, paths)
}

func (a *app) loadCases(lib *library.Library, f *inputFlags, paths []string) (in *input, err error) {
	if err := refuseNameAsPath(lib, paths); err != nil {
		return nil, err
	}
	s := suite.New(lib, f.op)
	if s.Sizes, err = suite.ParseSizes(f.steps, f.dims); err != nil {
		return nil, err
	}
	if len(paths) == 0 {
		s.AddBuiltin()
		s.AddBuiltinModels()
	}
	found := disk.Find(paths, f.allowOutside)
	a.addFound(s, found)
	problems := slices.Concat(found.Problems, s.Problems)
	inKnownFile := func(p jsondoc.Problem) bool { return !p.Warning && !slices.Contains(s.Foreign, p.File) }
	if err := a.sayProblems(problems); err != nil && (len(s.Calls) == 0 || slices.ContainsFunc(problems, inKnownFile)) {
		return nil, err
	}
	if err := refuseIdleSizes(s); err != nil {
		return nil, err
	}
	if len(paths) == 0 {
		a.warnOfCaselessOperators(lib)
	}
	a.warnOfUnloadedKernels(paths, f.kernels)
	a.warnOfUnusedOp(lib.Find(f.op), paths, s.Calls)
	given := result.Given{Paths: casesByPath(s, paths), Steps: f.steps, Dims: f.dims}
	for _, m := range found.Models {
		given.Models = append(given.Models, result.GivenModel{Path: disk.Absolute(m.Name), Named: m.Named})
	}
	in = &input{library: lib, given: given, unselected: len(paths) == 0 && f.Selection == suite.Selection{}}
	if len(s.Foreign) > 0 {
		in.leftOut = fmt.Errorf("took %s, but those of an unknown operator were left out: %s", report.Count(len(s.Calls), "valid case"), strings.Join(s.Foreign, ", "))
	}
	in.calls, err = selectCases(f.Selection, s.Calls)
	return in, err
}

// addFound fills a suite, and notes each file that this reads.
func (a *app) addFound(s *suite.Suite, found *disk.Found) {
	for _, file := range found.Cases {
		file.Open = a.reads.Noting(file.Open)
		if s.Add(file) {
			a.reads.Add(file.Name)
		}
	}
	for _, m := range found.Models {
		m.Open = a.reads.Noting(m.Open)
		s.AddModel(m)
	}
	for _, r := range found.Recordings {
		for _, name := range r.AllFiles() {
			a.reads.Add(filepath.Join(r.Folder, name))
		}
		s.AddRecording(r.Index, filepath.Base(r.Folder), r.Folder, r.Recording)
	}
}

func casesByPath(s *suite.Suite, paths []string) []result.GivenPath {
	byFile := lists.GroupBy(s.Calls, s.FileOf)
	return lists.Map(paths, func(path string) result.GivenPath {
		reached := lists.Filter(byFile, func(calls []*op.Call) bool { return disk.Reaches(path, s.FileOf(calls[0])) })
		return result.GivenPath{Path: path, Cases: op.IDs(slices.Concat(reached...))}
	})
}

// loadCase is load, for a command that takes one case.
func (a *app) loadCase(f *inputFlags, id string, paths []string) (*library.Library, *op.Call, error) {
	in, err := a.load(f, paths)
	if err != nil {
		return nil, nil, err
	}
	ids := op.IDs(in.calls)
	if !slices.Contains(ids, id) {
		return nil, nil, fmt.Errorf("there is no case %q%s", id, spell.Hint(id, ids))
	}
	return in.library, in.calls[slices.Index(ids, id)], nil
}

// casesFor narrows the built-in cases to what a software adapter can get through.
func (a *app) casesFor(in *input, software bool) []*op.Call {
	if !in.unselected || !software {
		return in.calls
	}
	calls, _ := suite.Selection{Preset: suite.SoftwarePreset}.Apply(in.calls) // there is no filter to be wrong
	a.say("Taking only the %d cases of the %s preset; --preset all takes all %d.", len(calls), suite.SoftwarePreset, len(in.calls))
	return calls
}

func selectCases(selection suite.Selection, calls []*op.Call) ([]*op.Call, error) {
	selected, err := selection.Apply(calls)
	switch {
	case err != nil:
		return nil, err
	case len(calls) == 0:
		return nil, errors.New("there are no cases in the given paths")
	case len(selected) == 0:
		return nil, fmt.Errorf("the selection matches none of the %d cases; %s", len(calls), selectionHint(selection, calls))
	}
	return selected, nil
}

func (a *app) loadKernels(f *inputFlags) (*library.Library, error) {
	var folders []library.Folder
	for _, dir := range f.kernels {
		if info, err := os.Stat(dir); err != nil {
			return nil, fmt.Errorf("--kernels %s: no such folder", dir)
		} else if !info.IsDir() {
			return nil, fmt.Errorf("--kernels %s: that is a file; give the folder that has the %s", dir, manifest.FileName)
		}
		folders = append(folders, userfiles.KernelFolder(disk.Tree{Dir: dir, Opened: a.reads.Add}, f.allowOutside))
	}
	lib, problems := library.Load(folders...)
	for _, path := range lib.UserFiles() {
		a.reads.Add(filepath.FromSlash(path))
	}
	if err := a.sayProblems(problems); err != nil {
		return nil, err
	}
	if _, warning, err := lib.Resolve(f.op); f.op != "" && err != nil {
		return nil, fmt.Errorf("--op: %w", err)
	} else if warning != "" {
		a.say("warning: --op: %s", warning)
	}
	return lib, nil
}

// sayProblems prints every problem, and fails if any is more than a warning.
func (a *app) sayProblems(problems jsondoc.Problems) error {
	for _, p := range problems {
		switch {
		case p.Note:
			a.say("note: %s", p)
		case p.Warning:
			a.say("warning: %s", p)
		default:
			a.say("%s", p)
		}
	}
	if problems.Err() != nil {
		return exitError{status: statusUsage}
	}
	return nil
}
