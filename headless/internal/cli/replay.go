package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"example.com/wgslbench/headless/internal/disk"
	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/result/demand"
	"example.com/wgslbench/internal/run/job"
	"example.com/wgslbench/internal/run/replay"
	"example.com/wgslbench/internal/tensor/gen"
)

// loadReplay takes the cases and shaders of an earlier result, and its settings where no flag gives others.
func (a *app) loadReplay(f *runFlags, paths []string) (*input, error) {
	if len(paths) > 0 {
		return nil, errors.New("--replay takes its cases from the result file, and no PATH; --filter narrows them")
	}
	if f.given("tuning") || f.given("peer") || f.given("peer-dir") {
		return nil, errors.New("--replay runs only the shaders in the result file, so it takes no --tuning or --peer")
	}
	earlier, err := readResult(f.replay)
	if err != nil {
		return nil, err
	}
	a.reads.Add(f.replay)
	lib, err := a.loadKernels(&f.input)
	if err != nil {
		return nil, err
	}
	steps, err := a.rebuildModels(f, earlier, lib)
	if err != nil {
		return nil, fmt.Errorf("--replay %s: %w", f.replay, err)
	}
	f.script, err = replay.Load(earlier, lib, func(e *result.Entry) bool {
		return !result.IsOneVariant(f.options.Variant) || demand.Names(f.options.Variant, e.Op, e.Variant)
	}, steps...)
	if err != nil {
		return nil, fmt.Errorf("--replay %s: %w", f.replay, err)
	}
	f.step = f.script.Run
	if earlier.Generator != gen.Version {
		a.say("warning: %s had inputs from generator %d, and this run's are from generator %d", f.replay, earlier.Generator, gen.Version)
	}
	settings := earlier.Settings
	if !f.given("variant") {
		f.options.Variant = settings.Variant
	}
	if !f.given("cache") && settings.Cache == result.Cold {
		f.options.Cache = result.Cold
	}
	if !f.given("limits") && settings.Limits == result.DefaultLimits {
		f.device.limits = result.DefaultLimits
	}
	if !f.given("without") {
		f.device.without = settings.Without
	}
	f.options.NoFusion = f.options.NoFusion || settings.NoFusion
	in := &input{library: lib, given: earlier.Given}
	if f.given("variant") || !earlier.Whole() { // only a part is replayed
		in.given = job.OfCases(in.given, f.script.Calls)
	}
	if !earlier.Whole() {
		in.given.Variants = nil
	}
	selection := f.input.Selection
	selection.Preset = cmp.Or(selection.Preset, "all") // the large models too
	if in.calls, err = selectCases(selection, f.script.Calls); err != nil {
		return nil, err
	}
	stored := lists.Except(in.calls, (*op.Call).IsModel) // a model's files were checked as it was read
	if err := a.admitDataFiles(&f.input, f.replay, stored); err != nil {
		return nil, fmt.Errorf("--replay %s: %w", f.replay, err)
	}
	return in, nil
}

// rebuildModels reads the earlier run's models again, since a result file has their shaders but not their graphs.
func (a *app) rebuildModels(f *runFlags, earlier *result.File, lib *library.Library) (steps []*op.Call, err error) {
	if !slices.ContainsFunc(earlier.Results, func(e result.Entry) bool { return e.Model != nil }) {
		return nil, nil
	}
	s := suite.New(lib, "")
	if s.Sizes, err = suite.ParseSizes(earlier.Given.Steps, earlier.Given.Dims); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(earlier.Results, func(e result.Entry) bool {
		c := earlier.Definitions[e.ID()].Case
		return c != nil && c.Preset == suite.ModelPreset
	}) {
		s.AddBuiltinModels()
	}
	for _, m := range earlier.Given.Models {
		if _, err := os.Stat(m.Path); err != nil {
			continue // its steps become skips
		}
		if !f.input.mayRead(f.replay, filepath.Dir(m.Path)) {
			return nil, fmt.Errorf("its model %s is outside its folder and the current one; --allow-outside permits that", m.Path)
		}
		a.addFound(s, &disk.Found{Models: []suite.ModelFile{disk.Model(m.Path, m.Named, f.input.allowOutside)}})
	}
	return s.Calls, s.Problems.Err()
}

// dataFiles lists the files that the cases' tensors come from.
func dataFiles(calls []*op.Call) (paths []string) {
	for _, call := range calls {
		for _, t := range slices.Concat(call.Case.Inputs, call.Case.Outputs) {
			if t.Data != nil && t.Data.Kind == gen.File {
				paths = append(paths, t.Data.Path)
			}
		}
	}
	return paths
}

// admitDataFiles checks those that the cases of a result file name, and notes them as inputs.
func (a *app) admitDataFiles(f *inputFlags, resultFile string, calls []*op.Call) error {
	for _, path := range dataFiles(calls) {
		if !disk.IsFile(path) {
			return fmt.Errorf("its data file %s is not on this machine", path)
		}
		if !f.mayRead(resultFile, path) {
			return fmt.Errorf("its data file %s is outside its folder and the current one; --allow-outside permits that", path)
		}
		a.reads.Add(path)
	}
	return nil
}

// mayRead keeps a result file, which may come from anyone, from reading any file that it likes.
func (f *inputFlags) mayRead(resultFile, path string) bool {
	return f.allowOutside || disk.Within(".", path) || disk.Within(filepath.Dir(resultFile), path)
}
