package engine

import (
	"fmt"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/tensor/gen"
)

// mostDumpedBytes limits the results and expected values in one answer, which travels as JSON.
const mostDumpedBytes = 128 << 20

// dump keeps the tensors of the call that was just judged, in place of any that a candidate had.
func (t *trial) dump(c *candidate) error {
	size := 0
	for _, s := range t.outputs {
		size += 2 * s.Bytes()
	}
	if c.Dump == nil {
		if t.dumpedBytes += size; t.dumpedBytes > mostDumpedBytes {
			c.Dump = &protocol.Dump{Missing: fmt.Sprintf("a case's results may take %d MiB with their expected values", mostDumpedBytes>>20)}
		}
	}
	if c.Dump != nil && c.Dump.Missing != "" {
		return nil
	}
	if t.plain == nil && t.reference != nil { // precision data needs only a sample of the reference
		if err := t.runReference(); err != nil {
			return err
		}
		defer func() { t.plain = nil }()
	}
	c.Dump = &protocol.Dump{Inputs: t.call.Case.Inputs}
	for _, s := range t.outputs {
		got, err := contents(s)
		if err != nil {
			return err
		}
		c.Dump.Results = append(c.Dump.Results, got)
		want, known, err := t.expectedContents(s)
		if err != nil {
			return err
		} else if known {
			c.Dump.Expected = append(c.Dump.Expected, want)
		}
	}
	return nil
}

// expectedContents prefers the case's own expected data, then float64, then plain.
func (t *trial) expectedContents(s *slot) (want casefile.Tensor, known bool, err error) {
	switch truth := t.truth[s.Name]; {
	case s.Data != nil:
		return *s.Tensor, true, nil
	case t.truth != nil && t.plain == nil:
		element := gen.Elements(func(i int) uint64 { return s.DType.Encode(truth.element(i).Value) })
		return holding(s, element.Pack(s.DType, 0, s.Count())), true, nil
	case t.plain != nil:
		want, err = contents(t.plain[s.Name])
		return want, true, err
	}
	return want, false, nil
}

func contents(s *slot) (t casefile.Tensor, err error) {
	var data []byte
	if s.Count() > 0 {
		data, err = readChunk(s, 0, s.Count())
	}
	return holding(s, data), err
}

func holding(s *slot, data []byte) casefile.Tensor {
	return casefile.Tensor{Name: s.Name, DType: s.DType, Shape: s.Shape, Data: &gen.Spec{Kind: gen.Values, Packed: data}}
}
