package gen

import "example.com/wgslbench/internal/tensor"

// DType is the type of the elements.
func (r *Reader) DType() tensor.DType { return r.dtype }

// Bits gives element i as it is stored.
func (r *Reader) Bits(i int) uint64 { return r.elements(i) }

// Int gives element i of an integer tensor with all its digits, which At cannot for the widest.
func (r *Reader) Int(i int) int64 { return r.dtype.Int(r.elements(i)) }
