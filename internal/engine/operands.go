package engine

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
)

// operands are a call's inputs and outputs on the GPU. All of its candidates share them.
type operands struct {
	*harness
	held cleanup
	// call has the contents that are in the inputs now.
	call   *op.Call
	stored *storedData

	tensors         slots
	inputs, outputs []*slot
	guard           check.Guard
	// writableDigests has one for each input that some kernel may write. WebGPU itself protects the others.
	writableDigests map[string][]byte
}

// newOperands makes buffers for the outputs, and for the inputs that any of the kernels reads.
func (h *harness) newOperands(call *op.Call, stored *storedData, kernels ...kernel) *operands {
	o := &operands{harness: h, call: call, stored: stored, tensors: slots{}, writableDigests: map[string][]byte{}}
	for i := range call.Case.Inputs {
		input := &call.Case.Inputs[i]
		if slices.ContainsFunc(kernels, func(k kernel) bool { return k.Reads(input.Name) }) {
			s := h.newSlot(&o.held, input, inputGuard)
			o.tensors[s.Name], o.inputs = s, append(o.inputs, s)
		}
		if slices.ContainsFunc(kernels, func(k kernel) bool { return k.MayWrite(input.Name) }) {
			o.writableDigests[input.Name] = nil
		}
	}
	o.outputs = h.newSlots(&o.held, o.tensors, call.Case.Outputs)
	return o
}

// switchTo takes the same call with other contents, and lists the inputs that must be loaded again.
func (o *operands) switchTo(call *op.Call) (changed []*slot) {
	o.call = call
	changed = lists.Filter(o.inputs, func(s *slot) bool { return call.Case.Tensor(s.Name).Data != s.Data })
	for _, s := range o.tensors {
		s.Tensor = call.Case.Tensor(s.Name)
	}
	return changed
}

func (o *operands) loadInputs(inputs []*slot) error {
	for _, s := range inputs {
		if err := o.load(s, o.stored); err != nil {
			return err
		}
	}
	return nil
}

// confirmInputs makes sure that inputs were loaded right, and takes the digests by which inputsIntact knows them.
func (o *operands) confirmInputs(inputs []*slot) error {
	for _, s := range inputs {
		err := o.checkLoaded(s, o.stored)
		if _, writable := o.writableDigests[s.Name]; err == nil && writable {
			o.writableDigests[s.Name], err = o.digest(s)
		}
		if err != nil {
			return err
		}
	}
	return o.stored.Err
}

// setGuards changes what follows the end of every input.
func (o *operands) setGuards(guard check.Guard) error {
	if guard == o.guard {
		return nil
	}
	o.guard = guard
	for _, s := range o.inputs {
		s.guard = guard.Word(s.DType)
		writeGuard(s, o.stored)
	}
	return o.stored.Err
}

// inputsIntact returns a failure if an input or its guard was written, and makes it whole again for the next kernel.
func (o *operands) inputsIntact() error {
	var first error
	for _, name := range slices.Sorted(maps.Keys(o.writableDigests)) {
		s := o.tensors[name]
		digest, err := o.digest(s)
		if err == nil && !bytes.Equal(digest, o.writableDigests[name]) {
			err = o.describeChange(s)
		}
		if err = cmp.Or(err, checkGuards([]*slot{s})); err != nil {
			first = cmp.Or(first, o.load(s, o.stored), err)
		}
	}
	return first
}

func (o *operands) describeChange(s *slot) error {
	var held cleanup
	defer held.free()
	original := o.newSlot(&held, s.Tensor, s.guard)
	if err := o.load(original, o.stored); err != nil {
		return err
	}
	err := o.differences(s, original, check.Rule{DType: s.DType}, result.InputChanged)
	return cmp.Or(err, error(&result.Failure{Tensor: s.Name, Shape: s.Shape, Kind: result.InputChanged, Wrong: 1, Compared: s.Count()}))
}

// runOnDecoys starts instances afresh on other inputs, and then puts the real ones back.
func (o *operands) runOnDecoys(instances []*instance) error {
	if len(instances) == 0 {
		return nil
	}
	var changed []*slot
	for _, s := range o.inputs {
		if recipe, ok := check.Decoy(o.call, s.Tensor); ok {
			o.fill(s, recipe)
			changed = append(changed, s)
		}
	}
	for _, in := range instances {
		for _, s := range in.scratch { // a maximum drops the NaN of scratch that was never written, but not this
			o.poison(check.GreatestGuard.Word(s.DType), s)
		}
		o.Run(slices.Concat(in.prepare, in.call())...)
	}
	return o.loadInputs(changed)
}
