package cli

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/wgslbench/headless/internal/disk"
	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/text/filekind"
	"example.com/wgslbench/internal/text/shell"
	"example.com/wgslbench/internal/text/spell"
)

// warnOfCaselessOperators keeps a run of the built-in cases from passing for a run of a user's own operator.
func (a *app) warnOfCaselessOperators(lib *library.Library) {
	for _, o := range lib.Operators {
		if !o.IsBuiltin() {
			a.say("warning: no built-in case is of %s; give its cases as a PATH, as in --kernels DIR DIR", o.Name)
		}
	}
}

// warnOfUnusedOp warns if --op had no effect, since it is easily mistaken for a way to select cases.
func (a *app) warnOfUnusedOp(o *library.Operator, paths []string, calls []*op.Call) {
	if o != nil && (len(paths) == 0 || !slices.ContainsFunc(calls, func(call *op.Call) bool { return call.Case.Op == o.Name })) {
		a.say("warning: --op is only for case files that name no operator; --filter %s/ selects by operator", o.Name)
	}
}

// selectionHint names the presets if the one asked for is to blame.
func selectionHint(selection suite.Selection, calls []*op.Call) string {
	if inPreset, _ := (suite.Selection{Preset: selection.Preset}).Apply(calls); len(inPreset) > 0 { // there is no filter to be wrong
		return "`wgslbench list` shows them"
	}
	presets := lists.SortedSet(lists.Map(calls, func(call *op.Call) string { return call.Case.Preset }))
	presets = slices.DeleteFunc(presets, func(preset string) bool { return preset == "" })
	if len(presets) == 0 {
		return "they have no presets"
	}
	return "their presets are " + strings.Join(presets, ", ")
}

// warnOfUnloadedKernels keeps a run of the built-in variants from passing for a run of those that lie beside the cases.
func (a *app) warnOfUnloadedKernels(paths, kernels []string) {
	for _, path := range paths {
		file := filepath.Join(path, manifest.FileName)
		if disk.KindOf(file) == filekind.Manifest && !slices.ContainsFunc(kernels, func(dir string) bool { return disk.Within(dir, filepath.Dir(file)) }) {
			a.say("warning: only the cases in %s are taken; --kernels %s adds its kernels", path, shell.Quote(path))
		}
	}
}

// refuseNameAsPath explains a PATH that is no file, but an operator or an OP/NAME.
func refuseNameAsPath(lib *library.Library, paths []string) error {
	for _, path := range paths {
		name, _, _ := strings.Cut(path, "/")
		if _, err := os.Stat(name); err != nil && slices.Contains(lib.Names(), name) && filepath.Ext(path) != ".json" {
			return fmt.Errorf("%s: no such file or folder; --filter %s selects cases by name", path, shell.Quote(path))
		}
	}
	return nil
}

// refuseIdleSizes refuses a --step or --dim that no model used, which would otherwise seem to have taken effect.
func refuseIdleSizes(s *suite.Suite) error {
	if len(s.Steps) > 0 && !s.HasDecoder {
		return errors.New("--step is for a decoder's .onnx file, whose inputs have a free sequence_length; a data set has its own sizes, and --dim sets any other")
	}
	for _, name := range slices.Sorted(maps.Keys(s.Dims)) {
		if !slices.Contains(s.FreeSizes, name) {
			return fmt.Errorf("--dim: no model has a free size or a scalar input %q%s", name, spell.Hint(name, lists.SortedSet(s.FreeSizes)))
		}
	}
	return nil
}
