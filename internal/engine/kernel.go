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
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/result"
)

// kernel is something that computes a call's outputs: a program, or a model in ONNX Runtime Web.
type kernel interface {
	// ready waits for the kernel to be compiled, and says how long that took.
	ready() (time.Duration, error)
	Reads(tensor string) bool
	MayWrite(tensor string) bool
	// bind sets the kernel up on the call's tensors, with its scratch poisoned and then prepared.
	bind(held *cleanup, tensors slots) (*instance, error)
}

// instance is a program on particular buffers.
type instance struct {
	// restore gives the started tensors their start. Only steps is timed.
	prepare, restore, steps gpu.Program
	// tensors has all that the commands use, scratch included.
	tensors slots
	scratch []*slot
	started []started
	// of is nil where the buffers are not ours to replace.
	of *compiled
}

// call is the commands of a whole call.
func (in *instance) call() gpu.Program { return slices.Concat(in.restore, in.steps) }

func (in *instance) hasScratch() bool {
	return slices.ContainsFunc(in.scratch, func(s *slot) bool { return s.Count() > 0 })
}

// compiled is a program whose shaders are compiled, or on their way to be.
type compiled struct {
	*program.Program
	harness *harness
	// pipelines has one for each of AllSteps, which is nil unless that is a dispatch.
	pipelines []gpu.Pipeline
}

func (h *harness) compile(p *program.Program) *compiled {
	k := &compiled{Program: p, harness: h}
	for _, command := range p.AllSteps() {
		k.pipelines = append(k.pipelines, h.pipelines.get(&command))
	}
	return k
}

func (k *compiled) ready() (time.Duration, error) {
	var took time.Duration
	for step, p := range k.pipelines {
		if p == nil {
			continue
		}
		err := p.Wait()
		if refused, ok := errors.AsType[*gpu.CompileError](err); ok {
			cause := &result.Cause{Kind: result.NotCompiled}
			for _, m := range refused.Messages {
				cause.Messages = append(cause.Messages, result.CompilerMessage{Step: step, CodeLine: m.Line, Text: m.Text})
			}
			return 0, cause
		}
		if err != nil {
			return 0, err
		}
		took = max(took, p.CompileTime())
	}
	return took, nil
}

func (k *compiled) bind(held *cleanup, tensors slots) (*instance, error) {
	tensors = maps.Clone(tensors)
	scratch := k.harness.newSlots(held, tensors, k.Scratch)
	in, err := k.instantiate(held, tensors)
	if err != nil {
		return nil, err
	}
	in.scratch = scratch
	k.harness.prepare(in)
	return in, nil
}

// bindApart binds a kernel to a call's inputs, and to poisoned outputs of its own.
func (h *harness) bindApart(held *cleanup, k kernel, call *op.Call, tensors slots) (in *instance, outputs []*slot, err error) {
	tensors = maps.Clone(tensors)
	outputs = h.newSlots(held, tensors, call.Case.Outputs)
	h.poison(check.Poison, outputs...)
	in, err = k.bind(held, tensors)
	return in, outputs, err
}

// prepare leaves nothing of an earlier call in the scratch.
func (h *harness) prepare(in *instance) {
	h.poison(check.Poison, in.scratch...)
	h.runSingly(in.prepare)
}

// runSingly gives each command a submission, for work that may be slow enough to wake a desktop's watchdog.
func (h *harness) runSingly(commands gpu.Program) {
	for _, command := range commands {
		h.Run(command)
	}
}

// instantiate binds the commands to tensors that include the scratch.
func (k *compiled) instantiate(held *cleanup, tensors slots) (*instance, error) {
	var commands gpu.Program
	for i, command := range k.AllSteps() {
		for name := range command.Tensors() {
			if tensors[name] == nil {
				return nil, fmt.Errorf("%s uses %q, which the case does not have", command.Label(), name)
			}
		}
		commands = append(commands, k.harness.bindCommand(held, &command, k.pipelines[i], tensors))
	}
	prepared := len(k.Prepare)
	in := &instance{prepare: commands[:prepared:prepared], steps: commands[prepared:], tensors: tensors, of: k}
	for _, start := range k.Start {
		s := started{slot: tensors[start.Tensor], source: tensors[start.From], Start: start}
		if s.slot == nil || s.source == nil && start.From != "" {
			return nil, fmt.Errorf("the start of %q names a tensor that the case does not have", start.Tensor)
		}
		in.started = append(in.started, s)
		in.restore = append(in.restore, k.harness.bindCommand(held, s.command(), k.harness.tools.start, tensors))
	}
	return in, nil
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
		s := tensors[b.Tensor]
		if s == nil {
			resources = append(resources, gpu.Whole(held.keep(h.NewWords(b.Words))))
		} else {
			resources = append(resources, gpu.Resource{Buffer: s.buffer, Offset: b.Offset, Size: cmp.Or(b.SizeIn(s.Bytes()), s.buffer.Size()-b.Offset)})
		}
	}
	d := &gpu.Dispatch{Pipeline: pipeline.Bind(resources...), Groups: c.Groups, Immediates: c.Immediates}
	if c.Indirect != nil {
		d.Indirect = at(*c.Indirect, program.IndirectBytes)
	}
	return d
}
