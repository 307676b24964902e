package engine

import (
	"errors"
	"fmt"
	"time"

	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/kernel/plan"
)

// kernel is something that computes a case's outputs: a plan, or the peer.
type kernel interface {
	// ready waits for the kernel to be compiled, and says how long that took.
	ready() (time.Duration, error)
	// access says how the kernel binds a tensor, or "" if it does not.
	access(tensor string) plan.Access
	// bind sets the kernel up on the case's tensors, with its scratch poisoned and then prepared.
	bind(held *cleanup, tensors slots) (*instance, error)
}

// instance is a kernel on particular buffers.
type instance struct {
	prepare, program gpu.Program
	scratch          []*slot
}

// planKernel is the kernel that a plan describes.
type planKernel struct {
	harness   *harness
	plan      *plan.Plan
	steps     []plan.Step
	pipelines []gpu.Pipeline
}

func (h *harness) compile(p *plan.Plan) *planKernel {
	k := &planKernel{harness: h, plan: p, steps: p.AllSteps()}
	for i := range k.steps {
		k.pipelines = append(k.pipelines, h.Compile(&k.steps[i]))
	}
	return k
}

// compileError carries a compiler's messages to the caller, who knows the source files.
type compileError []protocol.Diagnostic

func (e compileError) Error() string { return "a shader does not compile: " + e[0].Message }

func (k *planKernel) ready() (time.Duration, error) {
	var took time.Duration
	for i, p := range k.pipelines {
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

func (k *planKernel) access(tensor string) plan.Access {
	var access plan.Access
	for _, step := range k.steps {
		for _, b := range step.Bindings {
			if b.Tensor == tensor && access != plan.ReadWrite {
				access = b.Access
			}
		}
	}
	return access
}

func (k *planKernel) bind(held *cleanup, tensors slots) (*instance, error) {
	h, in := k.harness, &instance{}
	own := slots{}
	for i := range k.plan.Scratch {
		s := h.newSlot(held, &k.plan.Scratch[i], outputGuard)
		own[s.Name], in.scratch = s, append(in.scratch, s)
	}
	h.poison(check.Poison, in.scratch...)
	for i, step := range k.steps {
		var resources []gpu.Resource
		for _, b := range step.Bindings {
			s := own[b.Tensor]
			if s == nil {
				s = tensors[b.Tensor]
			}
			switch {
			case b.Tensor == "":
				resources = append(resources, gpu.Whole(held.keep(h.NewWords(b.Words))))
			case s == nil:
				return nil, fmt.Errorf("%s binds %q, which the case does not have", step.Shader, b.Tensor)
			case b.Exact && s.words() > 0:
				resources = append(resources, gpu.Resource{Buffer: s.buffer, Size: 4 * s.words()})
			default:
				resources = append(resources, gpu.Whole(s.buffer))
			}
		}
		if dispatch := k.pipelines[i].Bind(step.Groups, resources...); i < len(k.plan.Prepare) {
			in.prepare = append(in.prepare, dispatch)
		} else {
			in.program = append(in.program, dispatch)
		}
	}
	h.Run(in.prepare...)
	return in, nil
}
