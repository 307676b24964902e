package engine

import (
	"cmp"

	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/engine/timing"
	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/result"
)

// dotProgram is fmaProgram for products of bytes, of which each instruction does four.
func (h *harness) dotProgram(held *cleanup, groups int) (gpu.Program, float64, error) {
	unrolled := h.sizeFor(fmaUnrolled, 1) // a software adapter spells each product out, and would compile for long
	step := harnessStep("dot.wgsl", struct{ Rounds, Unrolled int }{fmaRounds, unrolled}, program.ReadWrite)
	dots, err := h.harnessProgram(step, [3]int{groups, 1, 1}, held.keep(h.NewBuffer(fmaSinkBytes)))
	return dots, 8 * float64(fmaChains*fmaRounds*unrolled*threadsPerGroup*groups), err
}

// int8Rate is 0 without the feature.
func (h *harness) int8Rate(held *cleanup, c *result.Ceilings) (float64, error) {
	if !h.Info.Has(device.Int8) {
		return 0, nil
	}
	dots, operations, err := h.dotProgram(held, h.sizeFor(4096, 8))
	if err != nil {
		return 0, err
	}
	us, err := h.fastest(c, dots)
	return operations / us / 1e3, err
}

// compareInt8 sets Info.FastInt8. Every browser offers the products of bytes, but spells them out where the GPU has none.
func (h *harness) compareInt8() error {
	// The int8 product reaches about the same share of its ceiling as that in float32, but must round A first.
	const leastGain = 1.5
	if h.Info.Software || !h.Info.Has(device.Int8) {
		return nil
	}
	var held cleanup
	defer held.free()
	groups := 4 * h.Info.Units
	fmas, fmaOperations, errFMA := h.fmaProgram(&held, groups)
	dots, dotOperations, errDot := h.dotProgram(&held, groups)
	if err := cmp.Or(errFMA, errDot); err != nil {
		return err
	}
	ratio, err := timing.RoughRatio(newBench(h.Device, fmas, dots))
	h.Info.FastInt8 = ratio*dotOperations/fmaOperations >= leastGain
	return err
}
