package engine

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/result"
)

// trial is a case's tensors on the GPU, and what its outputs should be for the data that is in them now.
type trial struct {
	*harness
	held  cleanup
	call  *op.Call
	files *files
	// reference is the plain variant, or nil.
	reference  kernel
	sentTruths check.Truths

	tensors         slots
	inputs, outputs []*slot
	guard           check.Guard
	// writableDigests has one for each input that some kernel binds as writable. WebGPU itself protects the others.
	writableDigests map[string][]byte
	// switched says that the data is no longer the case's own.
	switched bool
	// plainIsCut says why there is no reference: the device cut its loops short.
	plainIsCut bool
	// dumping asks for each candidate's tensors.
	dumping     bool
	dumpedBytes int

	answers
}

// answers is what the references give for one set of data.
type answers struct {
	truth map[string]truth
	// plain has the reference variant's outputs and bounds, if one ran, and plainFault what was wrong with them.
	plain      slots
	plainHeld  cleanup
	plainFault error
	// plainSamples stand in for truth where there is no float64 reference.
	plainSamples map[string]sample

	sensitivities  map[string]check.InputSensitivity
	sensitivityErr error
}

func newAnswers() answers {
	return answers{plainSamples: map[string]sample{}, sensitivities: map[string]check.InputSensitivity{}}
}

// sample is the wanted values of some of an output's elements.
type sample struct {
	indices  []int
	elements []op.Element
}

// truth is an output's float64 reference, computed once for the elements that are looked at.
type truth struct {
	element func(int) op.Element
	sample
}

func (t *trial) free() {
	t.plainHeld.free()
	t.held.free()
}

// setUp loads the inputs that the kernels bind, and computes the references.
func (t *trial) setUp(kernels []kernel) error {
	t.tensors, t.writableDigests = slots{}, map[string][]byte{}
	if t.reference != nil {
		kernels = append(slices.Clip(kernels), t.reference)
	}
	for i := range t.call.Case.Inputs {
		input := &t.call.Case.Inputs[i]
		if slices.ContainsFunc(kernels, func(k kernel) bool { return k.access(input.Name) != "" }) {
			s := t.newSlot(&t.held, input, inputGuard)
			t.tensors[s.Name], t.inputs = s, append(t.inputs, s)
		}
		if slices.ContainsFunc(kernels, func(k kernel) bool { return k.access(input.Name) == program.ReadWrite }) {
			t.writableDigests[input.Name] = nil
		}
	}
	t.outputs = t.newOutputs(&t.held, t.tensors)
	return t.loadAndAnswer(t.inputs, false)
}

// switchTo puts other data in the same buffers.
func (t *trial) switchTo(data check.DataSet) error {
	t.call, t.switched = data.Call, true
	var changed []*slot
	for _, s := range slices.Concat(t.inputs, t.outputs) {
		before := s.Data
		if s.Tensor = t.call.Case.Tensor(s.Name); s.Data != before && slices.Contains(t.inputs, s) {
			changed = append(changed, s)
		}
	}
	if err := t.setGuards(check.NaNGuard); err != nil {
		return err
	}
	return t.loadAndAnswer(changed, data.Sampled)
}

// loadAndAnswer loads inputs and computes the references anew. If a sample will do, plain is not run.
func (t *trial) loadAndAnswer(inputs []*slot, sampled bool) error {
	t.plainHeld.free()
	t.answers = newAnswers()
	for _, s := range inputs {
		if err := t.load(s, t.files); err != nil {
			return err
		}
	}
	t.computeTruth(sampled) // while the GPU fills and compiles
	for _, s := range inputs {
		err := t.checkLoaded(s, t.files)
		if _, writable := t.writableDigests[s.Name]; err == nil && writable {
			t.writableDigests[s.Name], err = t.digest(s)
		}
		if err != nil {
			return err
		}
	}
	if t.files.err != nil || t.reference == nil || sampled {
		return t.files.err
	}
	return t.runReference()
}

// newOutputs adds buffers for the outputs to a set of tensors.
func (t *trial) newOutputs(held *cleanup, tensors slots) (outputs []*slot) {
	for i := range t.call.Case.Outputs {
		s := t.newSlot(held, &t.call.Case.Outputs[i], outputGuard)
		tensors[s.Name], outputs = s, append(outputs, s)
	}
	return outputs
}

func (t *trial) computeTruth(sampled bool) {
	if t.call.Origin == op.InData {
		return
	}
	data, inputs := check.DataSet{Call: t.call, Sampled: sampled}, t.call.Readers(t.files.read)
	t.truth = map[string]truth{}
	for _, output := range t.call.Case.Outputs {
		tr := truth{element: t.call.Reference(inputs, output.Name)}
		tr.indices = data.Indices(&output)
		tr.elements = t.sentTruths.Elements(data, &output, tr.indices, tr.element)
		t.truth[output.Name] = tr
	}
}

// wantedSample is an output's float64 elements, or else some of plain's. It is empty if there is neither.
func (t *trial) wantedSample(s *slot) (sample, error) {
	if t.truth != nil || t.plain == nil {
		return t.truth[s.Name].sample, nil
	}
	wanted, known := t.plainSamples[s.Name]
	if known {
		return wanted, nil
	}
	wanted.indices = check.Sample(s.Shape, check.Samples)
	bits, err := t.elements(t.plain[s.Name], wanted.indices)
	if err != nil {
		return sample{}, err
	}
	for _, b := range bits {
		wanted.elements = append(wanted.elements, check.Stored(s.DType, b, noSlack))
	}
	t.plainSamples[s.Name] = wanted
	return wanted, nil
}

// runReference runs plain into buffers of its own. A fault in it is kept for
// later: a kernel that is wrong by float64 too should be told so first.
func (t *trial) runReference() error {
	if _, err := t.reference.ready(); err != nil {
		if diagnostics, ok := errors.AsType[compileError](err); ok {
			for i := range diagnostics {
				diagnostics[i].Reference = true
			}
		}
		return err
	}
	tensors := maps.Clone(t.tensors)
	outputs := t.newOutputs(&t.plainHeld, tensors)
	t.poison(check.Poison, outputs...)
	in, err := t.reference.bind(&t.plainHeld, tensors)
	if err != nil {
		return err
	}
	t.Run(in.program...)
	err = (&verifier{trial: t, outputs: outputs, scratch: in.scratch, ofPlain: true}).verify()
	if failure, ok := errors.AsType[*result.Failure](err); ok {
		t.plainFault, err = t.plainIsWrong(failure), nil
	}
	t.plain = slots{}
	for _, s := range slices.Concat(outputs, in.scratch) {
		t.plain[s.Name] = s
	}
	return err
}

// referenceName is "plain", unless an ONNX reference has taken its place.
func (t *trial) referenceName() string {
	if model, ok := t.reference.(cpuReference); ok {
		return model.Name
	}
	return manifest.Plain
}

// plainIsWrong is an error and no failure, since the kernel under test may be right.
func (t *trial) plainIsWrong(f *result.Failure) error {
	name := t.referenceName()
	if name == manifest.Plain {
		name = "variant plain"
	}
	return fmt.Errorf("the reference %s is wrong, so this kernel cannot be judged: %s", name, f.Error())
}
