package datafile

import (
	"encoding/binary"
	"fmt"
	"io"
	"strings"

	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
)

// WriteNPY writes a tensor as a .npy file. NumPy has no 4-bit types, so those get a byte for each element.
func WriteNPY(w io.Writer, t tensor.DType, shape tensor.Shape, element gen.Elements) error {
	widened := map[tensor.DType]tensor.DType{tensor.Int4: tensor.Int8, tensor.Uint4: tensor.Uint8}
	if wide, ok := widened[t]; ok {
		return WriteNPY(w, wide, shape, func(i int) uint64 { return wide.Encode(t.Decode(element(i))) })
	}
	var descr, dimensions string
	for name, dtype := range npyTypes {
		if dtype == t {
			descr = name
		}
	}
	for _, d := range shape {
		dimensions += fmt.Sprintf("%d, ", d)
	}
	const start, alignment, chunk = "\x93NUMPY\x01\x00", 64, 1 << 16
	header := fmt.Sprintf("{'descr': '<%s', 'fortran_order': False, 'shape': (%s), }", descr, dimensions)
	header += strings.Repeat(" ", -(len(start)+2+len(header)+1)&(alignment-1)) + "\n"
	_, err := w.Write(append(binary.LittleEndian.AppendUint16([]byte(start), uint16(len(header))), header...))
	for first := 0; first < shape.Count() && err == nil; first += chunk {
		_, err = w.Write(element.Pack(t, first, min(first+chunk, shape.Count())))
	}
	return err
}
