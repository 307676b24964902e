//go:build js && wasm

package ort

import (
	"syscall/js"

	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/wasm/internal/promise"
	"example.com/wgslbench/wasm/internal/webgpu"
)

// arrayClass is the typed array in which the runtime takes each type.
var arrayClass = map[tensor.DType]string{
	tensor.Float16: "Uint16Array", tensor.Float32: "Float32Array", tensor.Float64: "Float64Array",
	tensor.Int4: "Uint8Array", tensor.Int8: "Int8Array", tensor.Int16: "Int16Array", tensor.Int32: "Int32Array", tensor.Int64: "BigInt64Array",
	tensor.Uint4: "Uint8Array", tensor.Uint8: "Uint8Array", tensor.Uint16: "Uint16Array", tensor.Uint32: "Uint32Array", tensor.Uint64: "BigUint64Array",
	tensor.Bool: "Uint8Array",
}

// inPlace makes the runtime's tensors, by name, each where it lies.
func (s *Session) inPlace(list []gpu.Tensor) object {
	byName := object{}
	for _, t := range list {
		if t.Buffer == nil {
			byName[t.Name] = s.onCPU(t, promise.Array(t.Bytes).Get("buffer"))
			continue
		}
		description := object{"dataType": t.DType.String(), "dims": dims(t.Shape)}
		byName[t.Name] = s.runtime.Get("Tensor").Call("fromGpuBuffer", t.Buffer.(*webgpu.Buffer).JS(), description)
	}
	return byName
}

func (s *Session) onCPU(t gpu.Tensor, arrayBuffer js.Value) js.Value {
	return s.runtime.Get("Tensor").New(t.DType.String(), js.Global().Get(arrayClass[t.DType]).New(arrayBuffer), dims(t.Shape))
}

func dims(shape tensor.Shape) []any {
	list := make([]any, len(shape))
	for i, size := range shape {
		list[i] = size
	}
	return list
}

func shapeOf(t js.Value) tensor.Shape {
	shape := make(tensor.Shape, t.Get("dims").Length())
	for i := range shape {
		shape[i] = t.Get("dims").Index(i).Int()
	}
	return shape
}
