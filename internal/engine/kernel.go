package engine

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/program"
)

// kernel is something that computes a case's outputs: a plan, or the peer.
type kernel interface {
	// ready waits for the kernel to be compiled, and says how long that took.
	ready() (time.Duration, error)
	// access says how the kernel binds a tensor, or "" if it does not.
	access(tensor string) program.Access
	// bind sets the kernel up on the case's tensors, with its scratch poisoned and then prepared.
	bind(held *cleanup, tensors slots) (*instance, error)
}

// instance is a kernel on particular buffers.
type instance struct {
	// program is a whole call: restore, which gives the started tensors their start, and then steps. Only steps is timed.
	prepare, program, restore, steps gpu.Program
	scratch                          []*slot
	started                          []started
	// withOwnStart makes another instance that shares all buffers but the started ones. It is nil for the peer.
	withOwnStart func(held *cleanup) (*instance, error)
}

// planKernel is the kernel that a plan describes.
type planKernel struct {
	harness   *harness
	plan      *plan.Plan
	steps     []program.Command
	pipelines []gpu.Pipeline
}

func (h *harness) compile(p *plan.Plan) *planKernel {
	k := &planKernel{harness: h, plan: p, steps: p.AllSteps()}
	k.pipelines = make([]gpu.Pipeline, len(k.steps))
	for i := range k.steps {
		if k.steps[i].IsDispatch() {
			k.pipelines[i] = h.pipelines.get(&k.steps[i])
		}
	}
	return k
}

// compileError carries a compiler's messages to the caller, who knows the source files.
type compileError []protocol.Diagnostic

func (e compileError) Error() string { return "a shader does not compile: " + e[0].Message }

func (k *planKernel) ready() (time.Duration, error) {
	var took time.Duration
	for i, p := range k.pipelines {
		if p == nil {
			continue
		}
		err := p.Wait()
		if refused, ok := errors.AsType[*gpu.CompileError](err); ok {
			var diagnostics compileError
			for _, m := range refused.Messages {
				diagnostics = append(diagnostics, protocol.Diagnostic{Step: i, Line: m.Line, Message: m.Text})
			}
			err = diagnostics
		}
		if err != nil {
			return 0, err
		}
		took = max(took, p.CompileTime())
	}
	return took, nil
}

func (k *planKernel) access(tensor string) program.Access {
	var access program.Access
	if k.plan.Reads(tensor) {
		access = program.Read
	}
	for _, step := range k.steps {
		for name, use := range step.Tensors() {
			if name == tensor && access != program.ReadWrite {
				access = use
			}
		}
	}
	return access
}

func (k *planKernel) bind(held *cleanup, tensors slots) (*instance, error) {
	h := k.harness
	tensors = maps.Clone(tensors)
	var scratch []*slot
	for i := range k.plan.Scratch {
		s := h.newSlot(held, &k.plan.Scratch[i], outputGuard)
		tensors[s.Name], scratch = s, append(scratch, s)
	}
	h.poison(check.Poison, scratch...)
	in, err := k.instantiate(held, tensors)
	if err != nil {
		return nil, err
	}
	in.scratch = scratch
	in.withOwnStart = func(held *cleanup) (*instance, error) {
		own := maps.Clone(tensors)
		for _, s := range in.started {
			own[s.Name] = h.cloneSlot(held, s.slot)
		}
		return k.instantiate(held, own)
	}
	h.Run(in.prepare...)
	return in, nil
}

// instantiate makes the dispatches, on tensors that include the scratch.
func (k *planKernel) instantiate(held *cleanup, tensors slots) (*instance, error) {
	var dispatches gpu.Program
	for i, step := range k.steps {
		for name := range step.Tensors() {
			if tensors[name] == nil {
				return nil, fmt.Errorf("%s uses %q, which the case does not have", step.Label(), name)
			}
		}
		dispatches = append(dispatches, k.harness.bindCommand(held, &step, k.pipelines[i], tensors))
	}
	started, err := findStarted(k.plan.Start, tensors)
	prepared := len(k.plan.Prepare)
	in := &instance{prepare: dispatches[:prepared:prepared], steps: dispatches[prepared:], started: started}
	in.restore = k.harness.restoring(held, started)
	in.program = slices.Concat(in.restore, in.steps)
	return in, err
}

// resource is the part of a tensor's buffer that a binding asks for.
func resource(s *slot, b program.Binding) gpu.Resource {
	end := s.buffer.Size()
	if b.Exact && s.words() > 0 {
		end = 4 * s.words()
	}
	return gpu.Resource{Buffer: s.buffer, Offset: b.Offset, Size: cmp.Or(b.Size, end-b.Offset)}
}

func (h *harness) bindCommand(held *cleanup, c *program.Command, pipeline gpu.Pipeline, tensors slots) gpu.Command {
	at := func(p program.Place, size int) gpu.Resource {
		return gpu.Resource{Buffer: tensors[p.Tensor].buffer, Offset: p.Offset, Size: size}
	}
	if c.Copy != nil {
		return gpu.Copy{From: at(c.Copy.From, c.Copy.Size), To: at(c.Copy.To, c.Copy.Size)}
	}
	if c.Clear != nil {
		return gpu.Clear{Resource: at(c.Clear.Place, c.Clear.Size)}
	}
	var resources []gpu.Resource
	for _, b := range c.Bindings {
		if b.Tensor == "" {
			resources = append(resources, gpu.Whole(held.keep(h.NewWords(b.Words))))
		} else {
			resources = append(resources, resource(tensors[b.Tensor], b))
		}
	}
	d := &gpu.Dispatch{Pipeline: pipeline.Bind(resources...), Groups: c.Groups, Immediates: c.Immediates}
	if c.Indirect != nil {
		d.Indirect = at(*c.Indirect, program.IndirectBytes)
	}
	return d
}
