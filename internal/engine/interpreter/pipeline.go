package interpreter

import (
	"cmp"
	"encoding/binary"
	"errors"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/wgsl/interp"
	"example.com/wgslbench/internal/wgsl/syntax"
)

type pipeline struct {
	slots   []program.Binding
	compile func() (*interp.Shader, error)
}

// Compile leaves the work until the shader is needed.
func (d *Device) Compile(c *program.Command) gpu.Pipeline {
	source := interp.Source{Code: c.Code, Entry: c.Entry, Constants: c.Constants, Name: c.Shader, Origins: c.Origins, LeastSubgroup: d.info.SubgroupMin}
	return &pipeline{c.Bindings, sync.OnceValues(func() (*interp.Shader, error) { return interp.Compile(source) })}
}

func (p *pipeline) Wait() error {
	_, err := p.compile()
	if mistake, is := errors.AsType[*syntax.Error](err); is {
		return &gpu.CompileError{Messages: []gpu.Message{{Line: mistake.Line, Text: mistake.Message}}}
	}
	return err
}

func (p *pipeline) CompileTime() time.Duration { return 0 }

type boundPipeline struct {
	*pipeline
	bindings []interp.Binding
}

func (p *pipeline) Bind(resources ...gpu.Resource) gpu.BoundPipeline {
	bound := &boundPipeline{pipeline: p}
	for i, r := range resources {
		bound.bindings = append(bound.bindings, interp.Binding{
			Group: p.slots[i].Group, Index: p.slots[i].Index, Buffer: &r.Buffer.(*buffer).Buffer, Offset: r.Offset, Size: r.Size,
		})
	}
	return bound
}

func (d *Device) dispatch(c *gpu.Dispatch) error {
	bound, groups := c.Pipeline.(*boundPipeline), c.Groups
	shader, err := bound.compile()
	if err != nil {
		return err
	}
	if c.Indirect.Buffer != nil {
		for axis, word := range slices.Collect(slices.Chunk(d.bytesOf(c.Indirect), 4)) {
			groups[axis] = int(binary.LittleEndian.Uint32(word))
		}
		if slices.Max(groups[:]) > d.info.Limits["maxComputeWorkgroupsPerDimension"] {
			return nil // WebGPU skips it
		}
	}
	err = runAll(shader, interp.Dispatch{
		Groups: groups, Bindings: bound.bindings, Immediates: c.Immediates, SubgroupSize: d.info.SubgroupMin, Interrupt: d.interrupt,
	})
	d.lost = d.interrupt()
	return err
}

// runAll runs every workgroup: on all cores if that pays, but in order if they share atomics.
func runAll(shader *interp.Shader, dispatch interp.Dispatch) error {
	const worthACore = 1 << 21
	total := int64(dispatch.Groups[0]) * int64(dispatch.Groups[1]) * int64(dispatch.Groups[2])
	first, err := shader.Start(dispatch)
	if err != nil || total == 0 {
		return err
	}
	if err := first.Run(0); err != nil {
		return err
	}
	cores := min(int64(runtime.GOMAXPROCS(0)), total, 1+first.Work()*total/worthACore)
	if shader.UsesStorageAtomics {
		cores = 1
	}
	var taken atomic.Int64
	work := func(m *interp.Machine) (err error) {
		for group := taken.Add(1); group < total && err == nil; group = taken.Add(1) {
			err = m.Run(int(group))
		}
		return err
	}
	var others sync.WaitGroup
	failures := make([]error, cores)
	for i := range failures[1:] {
		others.Go(func() {
			m, _ := shader.Start(dispatch) // as the first did
			failures[1+i] = work(m)
		})
	}
	failures[0] = work(first)
	others.Wait()
	return cmp.Or(failures...)
}
