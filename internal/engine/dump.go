package engine

import (
	"cmp"
	"fmt"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/tensor/gen"
)

// mostDumpedBytes limits the results and expected values in one answer, which travels as JSON.
const mostDumpedBytes = 128 << 20

// dumper keeps the tensors behind the verdicts on one call.
type dumper struct{ bytes int }

// take gives an outcome the tensors of the call that was just judged, in place of any that it had.
func (d *dumper) take(r *references, o *protocol.Outcome) error {
	if o.Dump == nil {
		for _, s := range r.outputs {
			d.bytes += 2 * s.Bytes()
		}
		if d.bytes > mostDumpedBytes {
			o.Dump = &protocol.Dump{Missing: fmt.Sprintf("a case's results may take %d MiB with their expected values", mostDumpedBytes>>20)}
		}
	}
	if o.Dump != nil && o.Dump.Missing != "" {
		return nil
	}
	if r.plain == nil && r.plainKernel != nil { // precision data needs only a sample of the reference
		if err := r.runPlain(); err != nil {
			return err
		}
		defer func() { r.plain = nil }()
	}
	inputs, fit := dumpedInputs(r.call.Case.Inputs, r.stored)
	if !fit {
		o.Dump = &protocol.Dump{Missing: fmt.Sprintf("a node's inputs may take %d MiB", mostDumpedBytes>>20)}
		return nil
	}
	o.Dump = &protocol.Dump{Inputs: inputs}
	for _, s := range r.outputs {
		got, errGot := readBack(s)
		want, errWant := expectedContents(r, s)
		if err := cmp.Or(errGot, errWant, r.stored.Err); err != nil {
			return err
		}
		o.Dump.Results = append(o.Dump.Results, got)
		if want.Data != nil {
			o.Dump.Expected = append(o.Dump.Expected, want)
		}
	}
	return nil
}

// dumpedInputs reads back the inputs that only the GPU has, if they fit an answer.
func dumpedInputs(inputs []casefile.Tensor, stored *storedData) (dumped []casefile.Tensor, fit bool) {
	size := 0
	for _, t := range inputs {
		if stored.onGPU[t.Data.Path] != nil {
			size += t.Bytes()
			if size > mostDumpedBytes {
				return nil, false
			}
			t = holding(&t, stored.chunk(&t, 0, t.Count()))
		}
		dumped = append(dumped, t)
	}
	return dumped, true
}

// expectedContents prefers the case's own expected data, then plain, then float64. It has no Data if there is none of them.
func expectedContents(r *references, s *slot) (casefile.Tensor, error) {
	switch {
	case s.Data == nil && r.plain != nil:
		return readBack(r.plain[s.Name])
	case s.Data == nil && r.truth != nil:
		truth := r.truth[s.Name]
		element := gen.Elements(func(i int) uint64 { return s.DType.Encode(truth.element(i).Value) })
		return holding(s.Tensor, element.Pack(s.DType, 0, s.Count())), nil
	}
	return *s.Tensor, nil
}

func readBack(s *slot) (t casefile.Tensor, err error) {
	var data []byte
	if s.Count() > 0 {
		data, err = s.readChunk(0, s.Count())
	}
	return holding(s.Tensor, data), err
}

func holding(t *casefile.Tensor, data []byte) casefile.Tensor {
	return casefile.Tensor{Name: t.Name, DType: t.DType, Shape: t.Shape, Data: &gen.Spec{Kind: gen.Values, Packed: data}}
}
