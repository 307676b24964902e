package engine

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/tensor/gen"
)

// trial is a case on one set of data: its tensors on the GPU, and what its outputs should be.
type trial struct {
	*harness
	held    cleanup
	call    *op.Call
	files   *files
	tensors slots
	outputs []*slot
	// writableDigests has one for each input that some kernel binds as writable. WebGPU itself protects the others.
	writableDigests map[string][]byte

	truth map[string]truth
	// plain has the reference variant's outputs and bounds, if one ran, and plainFault what was wrong with them.
	plain      slots
	plainFault error
	// referenceName is "plain", unless an ONNX reference has taken its place.
	referenceName string
}

// truth is an output's float64 reference, computed once for the elements that are looked at.
type truth struct {
	element  func(int) op.Element
	indices  []int
	elements []op.Element
}

// setUp loads the inputs that the kernels bind, and computes the references.
func (t *trial) setUp(kernels []kernel, reference kernel) error {
	t.tensors, t.writableDigests = slots{}, map[string][]byte{}
	if reference != nil {
		kernels = append(slices.Clip(kernels), reference)
	}
	var loaded []*slot
	for i := range t.call.Case.Inputs {
		input := &t.call.Case.Inputs[i]
		if slices.ContainsFunc(kernels, func(k kernel) bool { return k.access(input.Name) != "" }) {
			s := t.newSlot(&t.held, input, inputGuard)
			t.tensors[s.Name], loaded = s, append(loaded, s)
			if err := t.load(s, t.files); err != nil {
				return err
			}
		}
	}
	t.outputs = t.newOutputs(&t.held, t.tensors)
	t.computeTruth() // while the GPU fills and compiles
	for _, s := range loaded {
		err := t.checkLoaded(s, t.files)
		if err == nil && slices.ContainsFunc(kernels, func(k kernel) bool { return k.access(s.Name) == plan.ReadWrite }) {
			t.writableDigests[s.Name], err = t.digest(s)
		}
		if err != nil {
			return err
		}
	}
	if t.files.err != nil || reference == nil {
		return t.files.err
	}
	return t.runReference(reference)
}

// newOutputs adds buffers for the outputs to a set of tensors.
func (t *trial) newOutputs(held *cleanup, tensors slots) (outputs []*slot) {
	for i := range t.call.Case.Outputs {
		s := t.newSlot(held, &t.call.Case.Outputs[i], outputGuard)
		tensors[s.Name], outputs = s, append(outputs, s)
	}
	return outputs
}

func (t *trial) computeTruth() {
	if t.call.Reference == nil {
		return
	}
	readers := map[string]*gen.Reader{}
	for _, input := range t.call.Case.Inputs {
		readers[input.Name] = gen.NewReader(input.DType, input.Count(), input.Data.Elements(input.DType, input.Count(), t.files.read))
	}
	t.truth = map[string]truth{}
	for _, output := range t.call.Case.Outputs {
		tr := truth{element: t.call.Reference(func(name string) *gen.Reader { return readers[name] }, output.Name)}
		if check.Small(t.call) {
			tr.indices = check.All(output.Count())
		} else {
			tr.indices = check.Sample(output.Shape, check.Samples)
		}
		tr.elements = make([]op.Element, len(tr.indices))
		for i, index := range tr.indices {
			tr.elements[i] = tr.element(index)
		}
		t.truth[output.Name] = tr
	}
}

// runReference runs plain into buffers of its own. A fault in it is kept for
// later: a kernel that is wrong by float64 too should be told so first.
func (t *trial) runReference(reference kernel) error {
	t.referenceName = manifest.Plain
	if model, ok := reference.(cpuReference); ok {
		t.referenceName = model.Name
	}
	if _, err := reference.ready(); err != nil {
		if diagnostics, ok := errors.AsType[compileError](err); ok {
			for i := range diagnostics {
				diagnostics[i].Reference = true
			}
		}
		return err
	}
	tensors := maps.Clone(t.tensors)
	outputs := t.newOutputs(&t.held, tensors)
	t.poison(check.Poison, outputs...)
	in, err := reference.bind(&t.held, tensors)
	if err != nil {
		return err
	}
	t.Run(in.program...)
	err = (&verifier{trial: t, outputs: outputs, scratch: in.scratch, reference: true}).verify()
	if failure, ok := errors.AsType[*result.Failure](err); ok {
		t.plainFault, err = t.plainIsWrong(failure), nil
	}
	t.plain = slots{}
	for _, s := range slices.Concat(outputs, in.scratch) {
		t.plain[s.Name] = s
	}
	return err
}

// plainIsWrong is an error and no failure, since the kernel under test may be right.
func (t *trial) plainIsWrong(f *result.Failure) error {
	name := t.referenceName
	if name == manifest.Plain {
		name = "variant plain"
	}
	return fmt.Errorf("the reference %s is wrong, so this kernel cannot be judged: %s", name, f.Error())
}
