package export

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/run/runner"
	"example.com/wgslbench/internal/run/tune"
)

// ErrNeedsDevice marks a variant that cannot run the case on the least WebGPU device, but may on a real one.
var ErrNeedsDevice = errors.New("on the least WebGPU device")

// Portable plans a variant with no optional feature, and within WebGPU's
// default limits except for the size of buffers, which the case decides.
func Portable(lib *library.Library, call *op.Call, want tune.Choice) (Kernel, error) {
	d := device.Baseline()
	d.Limits["maxBufferSize"], d.Limits["maxStorageBufferBindingSize"] = 1<<31, 1<<31
	if err := plan.Fits(call, d); err != nil {
		return Kernel{}, err
	}
	k, err := ForDevice(lib, call, want, d, "any WebGPU device")
	if plan.IsUnfit(err) {
		err = fmt.Errorf("%w %w", err, ErrNeedsDevice)
	}
	return k, err
}

var errModel = errors.New("a model is many kernels; `wgslbench import` writes its calls as cases, and each of those can be exported")

// ForDevice plans the wanted variant and tunables for a device. With no name, the variant is the user's own, or else the default.
func ForDevice(lib *library.Library, call *op.Call, want tune.Choice, d device.Info, deviceName string) (Kernel, error) {
	if call.IsModel() {
		return Kernel{}, errModel
	}
	if err := plan.Fits(call, d); err != nil {
		return Kernel{}, err
	}
	o := lib.Find(call.Case.Op)
	option, err := choose(runner.Survey(o, call, d), want.Variant)
	if err != nil {
		return Kernel{}, err
	}
	option.Tunables = want.Tunables
	p, err := plan.Build(option.Request)
	if err != nil {
		return Kernel{}, fmt.Errorf("the variant %s: %w", option.Variant.Name, err)
	}
	call = p.BoundsOf(call)
	reference, err := plan.Reference(o, call, d)
	return Kernel{Call: call, Contract: o.Operator, Plan: p, Reference: reference, Device: deviceName, SubgroupSizes: [2]int{d.SubgroupMin, d.SubgroupMax}}, err
}

func choose(options []runner.Option, variant string) (runner.Option, error) {
	names := lists.Map(options, func(o runner.Option) string { return o.Variant.Name })
	if i := slices.Index(names, variant); i >= 0 {
		return options[i], nil
	} else if variant != "" {
		return runner.Option{}, fmt.Errorf("--variant: %q is not one of %s", variant, strings.Join(names, ", "))
	}
	own := lists.Filter(options, func(o runner.Option) bool {
		return o.Variant.Folder != options[0].Variant.Folder && !o.Variant.IsPlain()
	})
	if len(own) == 0 {
		own = options
	}
	return append(runner.Ranking(own), own[0])[0], nil // if none can run, planning the first says why
}
