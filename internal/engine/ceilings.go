package engine

import (
	"cmp"
	"errors"
	"math"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/engine/timing"
	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
)

const threadsPerGroup = 256 // of every ceiling's shader

// harnessProgram compiles one of the harness's shaders and binds it.
func (h *harness) harnessProgram(step *program.Command, groups [3]int, buffers ...gpu.Buffer) (gpu.Program, error) {
	pipeline := h.pipelines.get(step)
	if err := pipeline.Wait(); err != nil {
		return nil, err
	}
	return gpu.Program{dispatchOn(pipeline, groups, buffers...)}, nil
}

// sizeFor picks a size for a GPU, or one that a software adapter gets through as soon.
func (h *harness) sizeFor(hardware, software int) int {
	if h.Info.Software {
		return software
	}
	return hardware
}

// The shape of fma.wgsl and dot.wgsl, which only multiply and add.
const fmaChains, fmaRounds, fmaUnrolled, fmaSinkBytes = 16, 32, 32, 64

// arithmetic is one of those shaders, and the operations of each of its instructions.
type arithmetic struct {
	shader                       string
	Rounds, Unrolled, operations int
}

var floatProducts = arithmetic{"fma.wgsl", fmaRounds, fmaUnrolled, 2}

// byteProducts unrolls nothing on a software adapter, which spells each product out, and would compile for long.
func (h *harness) byteProducts() arithmetic {
	return arithmetic{"dot.wgsl", fmaRounds, h.sizeFor(fmaUnrolled, 1), 8}
}

func (a arithmetic) step() *program.Command { return harnessStep(a.shader, a, program.ReadWrite) }

// arithmeticProgram also gives the operations of a call.
func (h *harness) arithmeticProgram(held *cleanup, a arithmetic, groups int) (gpu.Program, float64, error) {
	program, err := h.harnessProgram(a.step(), [3]int{groups, 1, 1}, held.keep(h.NewBuffer(fmaSinkBytes)))
	return program, float64(a.operations) * float64(fmaChains*a.Rounds*a.Unrolled*threadsPerGroup*groups), err
}

func (h *harness) calibrate() error {
	program, _, err := h.arithmeticProgram(&cleanup{}, floatProducts, h.sizeFor(1024, 2)) // lives as long as the device
	if err != nil {
		return err
	}
	probe := newBench(h.Device, program)
	if h.clock, err = timing.Calibrate(probe); err != nil {
		return err
	}
	h.measure = h.clock.Measure
	if h.Info.Software {
		return nil // a CPU's pace is set by whatever else it runs
	}
	pacer, err := timing.NewPacer(h.clock, probe)
	h.measure = pacer.Measure
	return err
}

func (h *harness) ceilings() (*result.Ceilings, error) {
	var held cleanup
	defer held.free()
	c := &result.Ceilings{Units: h.Info.Units}
	return c, h.Catch(func() error {
		var errs [5]error
		c.DispatchUs, errs[0] = h.dispatchTime(&held, c)
		c.CopyGBs, errs[1] = h.copyRate(&held, c)
		c.F32Gflops, errs[2] = h.arithmeticRate(&held, c, floatProducts, h.sizeFor(8192, 64))
		c.MatrixGflops, errs[3] = h.matrixRate(&held, c)
		if h.Info.Has(device.Int8) {
			c.Int8Gflops, errs[4] = h.arithmeticRate(&held, c, h.byteProducts(), h.sizeFor(4096, 8))
		}
		return cmp.Or(errs[:]...)
	})
}

// fastest is the least time among programs that do the same work. It tells the ceilings of a slow clock.
func (h *harness) fastest(c *result.Ceilings, programs ...gpu.Program) (float64, error) {
	measurements, err := h.timeWarm(timing.Thorough, programs...)
	if err != nil {
		return 1, err
	}
	least := math.Inf(1)
	for _, m := range measurements {
		least = min(least, timing.Summarize(m.SamplesUs).Median)
		if m.SlowClock {
			c.Warning = "the ceilings were measured at a slow clock, so the floors may be too high"
		}
	}
	return least, nil
}

func (h *harness) dispatchTime(held *cleanup, c *result.Ceilings) (float64, error) {
	program, err := h.harnessProgram(harnessStep("empty.wgsl", 0, program.ReadWrite), [3]int{1, 1, 1}, held.keep(h.NewBuffer(16)))
	if err != nil {
		return 0, err
	}
	return h.fastest(c, program)
}

func (h *harness) copyRate(held *cleanup, c *result.Ceilings) (float64, error) {
	const gridWidth = 128
	size := h.sizeFor(512<<20, 32<<20)
	for size > h.Info.MaxBinding() {
		size /= 2
	}
	source, target := h.randomBuffer(held, size), held.keep(h.NewBuffer(size))
	var programs []gpu.Program
	for _, loads := range []int{1, 2, 4} {
		groups := [3]int{gridWidth, size / (16 * loads * threadsPerGroup * gridWidth), 1}
		program, err := h.harnessProgram(harnessStep("copy.wgsl", loads, program.Read, program.ReadWrite), groups, source.buffer, target)
		if err != nil {
			return 0, err
		}
		programs = append(programs, program)
	}
	us, err := h.fastest(c, programs...)
	return 2 * float64(size) / us / 1e3, err
}

func (h *harness) arithmeticRate(held *cleanup, c *result.Ceilings, a arithmetic, groups int) (float64, error) {
	program, flops, err := h.arithmeticProgram(held, a, groups)
	if err != nil {
		return 0, err
	}
	us, err := h.fastest(c, program)
	return flops / us / 1e3, err
}

// matrixRate is 0 without matrix units, or where their WGSL has moved on.
func (h *harness) matrixRate(held *cleanup, c *result.Ceilings) (float64, error) {
	const fragment = 1024 // elements, with room for the largest
	shape := struct {
		device.Matrix
		Chains, Rounds, Fragment int
	}{cmp.Or(h.Info.LargestMatrix("f16", "f32"), h.Info.LargestMatrix("f16", "f16"), h.Info.LargestMatrix("f32", "f32")), 8, 256, fragment}
	if shape.M == 0 {
		return 0, nil
	}
	dtype := map[string]tensor.DType{"f16": tensor.Float16, "f32": tensor.Float32}[shape.Operand]
	operands := h.newSlot(held, &casefile.Tensor{DType: dtype, Shape: tensor.Shape{2 * fragment}}, inputGuard)
	recipe, _ := gen.Spec{Kind: gen.Normal, Scale: 0.1}.Recipe(dtype)
	h.fill(operands, recipe)
	groups := h.sizeFor(2048, 2)
	sink, chosenSize := held.keep(h.NewBuffer(4*fragment*shape.Chains)), held.keep(h.NewBuffer(4))
	step := harnessStep("matrix.wgsl", shape, program.Read, program.ReadWrite, program.ReadWrite)
	program, err := h.harnessProgram(step, [3]int{groups, 1, 1}, operands.buffer, sink, chosenSize)
	if _, refused := errors.AsType[*gpu.CompileError](err); refused {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	us, errTime := h.fastest(c, program)
	subgroupSize, errSize := gpu.Words(chosenSize.Read(0, 4))
	if err := cmp.Or(errTime, errSize); err != nil || subgroupSize[0] == 0 {
		return 0, err
	}
	products := groups * threadsPerGroup / int(subgroupSize[0]) * shape.Chains * shape.Rounds
	return 2 * float64(products*shape.M*shape.N*shape.K) / us / 1e3, nil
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
	fmas, fmaOperations, errFMA := h.arithmeticProgram(&held, floatProducts, groups)
	dots, dotOperations, errDot := h.arithmeticProgram(&held, h.byteProducts(), groups)
	if err := cmp.Or(errFMA, errDot); err != nil {
		return err
	}
	ratio, err := timing.RoughRatio(newBench(h.Device, fmas, dots))
	h.Info.FastInt8 = ratio*dotOperations/fmaOperations >= leastGain
	return err
}
