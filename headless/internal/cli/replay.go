package cli

import (
	"errors"
	"fmt"
	"os"

	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/result/demand"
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
	lib, err := a.loadKernels(&f.input)
	if err != nil {
		return nil, err
	}
	f.script, err = replay.Load(earlier, lib, func(e *result.Entry) bool {
		return f.options.Variant == "" || f.options.Variant == result.AllVariants || demand.Names(f.options.Variant, e.Op, e.Variant)
	})
	if err != nil {
		return nil, fmt.Errorf("--replay %s: %w", f.replay, err)
	}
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
	in := &input{library: lib}
	if in.calls, err = selectCases(f.input.Selection, f.script.Calls); err != nil {
		return nil, err
	}
	return in, f.checkReplayedData(dataFiles(in.calls))
}

func (f *runFlags) checkReplayedData(paths []string) error {
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			return fmt.Errorf("--replay %s: its data file %s is not on this machine", f.replay, path)
		}
		if !f.input.mayRead(f.replay, path) {
			return fmt.Errorf("--replay %s: its data file %s is outside its folder and the current one; --allow-outside permits that", f.replay, path)
		}
	}
	return nil
}
