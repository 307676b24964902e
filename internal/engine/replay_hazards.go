package engine

import (
	"cmp"
	"fmt"
	"io"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/engine/sanitize"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/recording"
	"example.com/wgslbench/internal/result"
)

// sanitizeDispatch looks for hazards in the steps that stand for a dispatch, on copies of what that binds: its buffers can be far larger.
func (p *playback) sanitizeDispatch(report *sanitize.Report, recorded *recording.Command, steps []program.Command, scratch []casefile.Tensor) error {
	d := &sanitizedDispatch{playback: p, recorded: recorded, parts: slots{}, sources: map[string]gpu.Resource{}}
	defer d.own.free()
	target := sanitize.Target{Device: d, SubgroupSizes: []int{cmp.Or(p.Info.SubgroupMin, 32)}}
	p.newSlots(&d.own, d.parts, lists.Filter(scratch, func(t casefile.Tensor) bool { return program.Uses(steps, t.Name) }))
	target.Commands = lists.Map(steps, d.narrowed)
	target.Bytes = d.parts.sizes()
	for _, w := range recorded.Writes {
		if name := partName(recorded.Bindings[w.Binding]); d.parts[name] != nil {
			target.Outputs = append(target.Outputs, name)
		}
	}
	in, err := p.compile(&program.Program{Steps: target.Commands}).instantiate(&d.own, d.parts)
	if err != nil {
		return err
	}
	d.sanitizedInstance = sanitizedInstance{p.harness, in}
	return report.Check(target, sanitize.NewBudget(false))
}

// sanitizedDispatch implements sanitize.Device.
type sanitizedDispatch struct {
	*playback
	sanitizedInstance
	recorded *recording.Command
	own      cleanup
	parts    slots
	// sources has where each part lies in the recording's buffers.
	sources map[string]gpu.Resource
}

func partName(b program.Binding) string {
	return fmt.Sprintf("%s[%d:%d]", b.Tensor, b.Offset, b.Offset+b.Size)
}

// narrowed moves what a step uses of the recording's buffers to parts.
func (d *sanitizedDispatch) narrowed(step program.Command) program.Command {
	part := func(b program.Binding) string {
		name := partName(b)
		if d.parts[name] == nil {
			d.parts[name] = bareSlot(name, d.own.keep(d.NewBuffer(b.Size)))
			d.sources[name] = gpu.Resource{Buffer: d.buffers[b.Tensor].buffer, Offset: b.Offset, Size: b.Size}
		}
		return name
	}
	move := func(p *program.Place, size int) {
		if d.buffers[p.Tensor] != nil {
			*p = program.Place{Tensor: part(program.Binding{Tensor: p.Tensor, Offset: p.Offset, Size: size})}
		}
	}
	step = step.Relocated(func(name string) program.Place { return program.Place{Tensor: name} }) // a copy that shares nothing
	for i, b := range step.Bindings {
		if d.buffers[b.Tensor] != nil {
			step.Bindings[i].Tensor, step.Bindings[i].Offset = part(b), 0
		}
	}
	if step.Indirect != nil {
		move(step.Indirect, program.IndirectBytes)
	}
	if step.Copy != nil {
		move(&step.Copy.From, step.Copy.Size)
		move(&step.Copy.To, step.Copy.Size)
	}
	if step.Clear != nil {
		move(&step.Clear.Place, step.Clear.Size)
	}
	return step
}

func (d *sanitizedDispatch) Reset() {
	for name, source := range d.sources {
		d.playback.Run(gpu.Copy{From: source, To: gpu.Whole(d.parts[name].buffer)})
	}
}

func (d *sanitizedDispatch) Judge() (*result.Failure, error) {
	variables := d.shaders.Variables(&d.recorded.Command)
	for _, w := range d.recorded.Writes {
		b, v := d.recorded.Bindings[w.Binding], &variables[w.Binding]
		part := d.parts[partName(b)]
		if w.Varies || w.Unkept || part == nil {
			continue
		}
		comparison := &recording.Comparison{Variable: v, Allowed: v.Rounding()}
		got := gpu.Resource{Buffer: part.buffer, Offset: w.Offset - b.Offset, Size: w.Size}
		if err := d.compareWith(comparison, got, w.Contents, 0, got.Offset, io.Discard); err != nil {
			return nil, err
		}
		if comparison.Wrong > 0 {
			return failureOf(cmp.Or(v.Name, w.Tensor), comparison), nil
		}
	}
	return nil, nil
}
