//go:build js && wasm

package engine

import (
	"cmp"
	"errors"
	"math"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/engine/timing"
	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/wasm/internal/webgpu"
)

const threadsPerGroup = 256 // of every ceiling's shader

// ownProgram compiles one of the harness's shaders and binds it.
func (g *gpu) ownProgram(step *plan.Step, groups [3]int, buffers ...*webgpu.Buffer) (webgpu.Program, error) {
	pipeline := g.Compile(step)
	if err := pipeline.Wait(); err != nil {
		return nil, err
	}
	var resources []webgpu.Resource
	for _, b := range buffers {
		resources = append(resources, b.Whole())
	}
	return webgpu.Program{pipeline.Bind(groups, resources...)}, nil
}

// scaled picks a size for a GPU, or one that a software adapter gets through as soon.
func (g *gpu) scaled(hardware, software int) int {
	if g.Info.Software {
		return software
	}
	return hardware
}

// fmaProgram returns a program that only multiplies and adds, and its operations a call.
func (g *gpu) fmaProgram(held *cleanup, groups int) (webgpu.Program, float64, error) {
	const chains = 16
	shape := struct{ Rounds, Unrolled int }{32, 32}
	program, err := g.ownProgram(ownStep("fma.wgsl", shape, plan.ReadWrite), [3]int{groups, 1, 1}, held.keep(g.NewBuffer(64)))
	return program, 2 * chains * float64(shape.Rounds*shape.Unrolled*threadsPerGroup*groups), err
}

func (g *gpu) calibrate() error {
	program, _, err := g.fmaProgram(&cleanup{}, g.scaled(1024, 2)) // lives as long as the device
	if err != nil {
		return err
	}
	probe := &bench{device: g.Device, copies: [][]webgpu.Program{{program}}}
	if g.clock, err = timing.Calibrate(probe); err != nil {
		return err
	}
	if g.measure = g.clock.Measure; g.Info.Software {
		return nil // a CPU's pace is set by whatever else it runs
	}
	pacer, err := timing.NewPacer(g.clock, probe)
	g.measure = pacer.Measure
	return err
}

func (g *gpu) ceilings() (*result.Ceilings, error) {
	var held cleanup
	defer held.free()
	c := &result.Ceilings{}
	return c, g.Catch(func() error {
		var errs [4]error
		c.DispatchUs, errs[0] = g.dispatchTime(&held, c)
		c.CopyGBs, errs[1] = g.copyRate(&held, c)
		c.F32Gflops, errs[2] = g.fmaRate(&held, c)
		c.MatrixGflops, errs[3] = g.matrixRate(&held, c)
		return cmp.Or(errs[:]...)
	})
}

// fastest is the least time among programs that do the same work. It tells the ceilings of a slow clock.
func (g *gpu) fastest(c *result.Ceilings, programs ...webgpu.Program) (float64, error) {
	measurements, err := g.warm(timing.Thorough, programs...)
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

func (g *gpu) dispatchTime(held *cleanup, c *result.Ceilings) (float64, error) {
	program, err := g.ownProgram(ownStep("empty.wgsl", 0, plan.ReadWrite), [3]int{1, 1, 1}, held.keep(g.NewBuffer(16)))
	if err != nil {
		return 0, err
	}
	return g.fastest(c, program)
}

func (g *gpu) copyRate(held *cleanup, c *result.Ceilings) (float64, error) {
	const gridWidth = 128
	size := g.scaled(512<<20, 32<<20)
	for size > g.Info.MaxBinding() {
		size /= 2
	}
	source, target := g.noise(held, size), held.keep(g.NewBuffer(size))
	var programs []webgpu.Program
	for _, loads := range []int{1, 2, 4} {
		groups := [3]int{gridWidth, size / (16 * loads * threadsPerGroup * gridWidth), 1}
		program, err := g.ownProgram(ownStep("copy.wgsl", loads, plan.Read, plan.ReadWrite), groups, source.buffer, target)
		if err != nil {
			return 0, err
		}
		programs = append(programs, program)
	}
	us, err := g.fastest(c, programs...)
	return 2 * float64(size) / us / 1e3, err
}

func (g *gpu) fmaRate(held *cleanup, c *result.Ceilings) (float64, error) {
	program, flops, err := g.fmaProgram(held, g.scaled(8192, 64))
	if err != nil {
		return 0, err
	}
	us, err := g.fastest(c, program)
	return flops / us / 1e3, err
}

// matrixRate is 0 without matrix units, or where their WGSL has moved on.
func (g *gpu) matrixRate(held *cleanup, c *result.Ceilings) (float64, error) {
	shape := struct {
		device.Matrix
		Chains, Rounds int
	}{g.Info.HalfMatrix(), 8, 256}
	if shape.M == 0 || g.Info.SubgroupMin != g.Info.SubgroupMax {
		return 0, nil
	}
	operands := g.newSlot(held, &casefile.Tensor{DType: tensor.Float16, Shape: tensor.Shape{2048}}, inputGuard)
	recipe, _ := gen.Spec{Kind: gen.Normal, Scale: 0.1}.Recipe(tensor.Float16)
	g.fill(operands, recipe)
	groups := g.scaled(2048, 2)
	sink := held.keep(g.NewBuffer(4 * 1024 * shape.Chains))
	program, err := g.ownProgram(ownStep("matrix.wgsl", shape, plan.Read, plan.ReadWrite), [3]int{groups, 1, 1}, operands.buffer, sink)
	if _, refused := errors.AsType[*webgpu.CompileError](err); refused {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	us, err := g.fastest(c, program)
	products := groups * threadsPerGroup / g.Info.SubgroupMax * shape.Chains * shape.Rounds
	return 2 * float64(products*shape.M*shape.N*shape.K) / us / 1e3, err
}
