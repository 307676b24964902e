package engine

import (
	"cmp"
	"errors"
	"slices"

	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
)

// referenceSources are where a call's references come from, whatever its data.
type referenceSources struct {
	// plainKernel is the plain variant or the ONNX reference in its place, or nil.
	plainKernel kernel
	plainName   string
	sentTruths  check.Truths
}

// compileReference starts to compile a call's plain variant, if it has one.
func (h *harness) compileReference(r protocol.References) referenceSources {
	switch {
	case r.Plain != nil:
		return referenceSources{plainKernel: h.compile(&r.Plain.Program), plainName: manifest.Plain}
	case r.ONNX != nil:
		return referenceSources{plainKernel: cpuReference{runtimeModel{h, r.ONNX}}, plainName: r.ONNX.Name}
	}
	return referenceSources{}
}

// references say what the outputs should be for one set of data.
type references struct {
	*operands
	referenceSources
	// madeUp says that the data is not the case's own.
	madeUp bool

	// truth is nil for an operator that has no float64 reference.
	truth map[string]truth
	// plain has plainKernel's outputs and bounds, if that ran, and plainFault what was wrong with them.
	plain      slots
	plainHeld  cleanup
	plainFault error
	// plainSamples stand in for truth where there is none.
	plainSamples map[string]sample
	sensitivity  sensitivity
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

func newReferences(o *operands, sources referenceSources) *references {
	r := &references{operands: o, referenceSources: sources, plainSamples: map[string]sample{}}
	r.sensitivity = sensitivity{refs: r, byOutput: map[string]check.InputSensitivity{}}
	return r
}

// compute loads the inputs that have changed, and works out the references. If a sample will do, plain is not run.
func (r *references) compute(changed []*slot, sampled bool) error {
	if err := r.loadInputs(changed); err != nil {
		return err
	}
	r.computeTruth(sampled) // while the GPU fills and compiles
	if err := r.confirmInputs(changed); err != nil || r.plainKernel == nil || sampled {
		return err
	}
	return r.runPlain()
}

func (r *references) computeTruth(sampled bool) {
	if r.call.Origin == op.InData {
		return
	}
	data, inputs := check.DataSet{Call: r.call, Sampled: sampled}, r.call.Readers(r.stored.Read)
	r.truth = map[string]truth{}
	for _, output := range r.call.Case.Outputs {
		t := truth{element: r.call.Reference(inputs, output.Name)}
		t.indices = data.Indices(&output)
		t.elements = r.sentTruths.Elements(data, &output, t.indices, t.element)
		r.truth[output.Name] = t
	}
}

// runPlain runs plain into buffers of its own. A fault in it is kept for
// later: a kernel that is wrong by float64 too should be told so first.
func (r *references) runPlain() error {
	_, err := r.plainKernel.ready()
	if cause, ok := errors.AsType[*result.Cause](err); ok {
		cause.Kind = result.ReferenceNotCompiled
	}
	if err != nil {
		return err
	}
	in, outputs, err := r.bindApart(&r.plainHeld, r.plainKernel, r.call, r.tensors)
	if err != nil {
		return err
	}
	r.Run(in.call()...)
	err = (&verifier{references: r, outputs: outputs, scratch: in.scratch, ofPlain: true}).verify()
	if failure, ok := errors.AsType[*result.Failure](err); ok {
		r.plainFault, err = r.plainIsWrong(failure), nil
	}
	r.plain = slots{}
	for _, s := range slices.Concat(outputs, in.scratch) {
		r.plain[s.Name] = s
	}
	return err
}

// plainIsWrong is an error and no failure, since the kernel under test may be right.
func (r *references) plainIsWrong(f *result.Failure) error {
	return &result.Cause{Kind: result.ReferenceWrong, Reference: r.plainName, ItsFailure: f}
}

// plainIsCut reports whether the device cut plain's loops short. Where there is a
// float64 reference, that would have shown plain to be wrong. Few elements take few turns.
func (r *references) plainIsCut() bool {
	const fewElements = 1 << 12
	elements := 0
	for _, s := range r.tensors {
		elements += s.Count()
	}
	plain, isProgram := r.plainKernel.(*compiled)
	return isProgram && (r.truth == nil || r.plainFault != nil) && elements > fewElements && r.isCut(plain.Program)
}

// wantedSample is an output's float64 elements, or else some of plain's. It is empty if there is neither.
func (r *references) wantedSample(s *slot) (sample, error) {
	if r.truth != nil || r.plain == nil {
		return r.truth[s.Name].sample, nil
	}
	wanted, known := r.plainSamples[s.Name]
	if known {
		return wanted, nil
	}
	wanted.indices = check.Sample(s.Shape, check.Samples)
	bits, err := r.elements(r.plain[s.Name], wanted.indices)
	if err != nil {
		return sample{}, err
	}
	for _, b := range bits {
		wanted.elements = append(wanted.elements, check.Stored(s.DType, b, noSlack))
	}
	r.plainSamples[s.Name] = wanted
	return wanted, nil
}

// visitSample visits an output's elements for which wantedSample has a value.
func (r *references) visitSample(s *slot, visit func(i int, got uint64, want op.Element)) error {
	wanted, errWanted := r.wantedSample(s)
	got, errGot := r.elements(s, wanted.indices)
	for i, index := range wanted.indices {
		visit(index, got[i], wanted.elements[i])
	}
	return cmp.Or(errWanted, errGot)
}

// errorAgainstPlain measures the outputs' error on a sample, where plain is the only reference.
func (r *references) errorAgainstPlain() (worst float64, err error) {
	for _, s := range r.outputs {
		if r.truth == nil && s.Data == nil && s.DType.IsFloat() {
			var squares check.Squares
			err = cmp.Or(err, r.visitSample(s, func(_ int, got uint64, want op.Element) { squares.Add(s.DType.Decode(got), want.Value) }))
			worst = max(worst, squares.RelativeError())
		}
	}
	return worst, err
}
