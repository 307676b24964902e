package op

import (
	"slices"

	"example.com/wgslbench/internal/tensor"
)

// Walk goes through a dense tensor and finds each element's place in other tensors, which are
// broadcast, transposed or sliced. kernels/common/walk.wgsl is its twin.
type Walk struct {
	// Dims has at least one axis, and as few as the strides allow.
	Dims []int
	// Strides has, for each of the other tensors, its step along each axis.
	Strides [][]int
}

// NewWalk drops the axes of size 1, and joins neighbours that every tensor crosses in equal steps.
func NewWalk(shape tensor.Shape, strides ...[]int) Walk {
	w := Walk{Strides: make([][]int, len(strides))}
	for axis, size := range shape {
		if size == 1 {
			continue
		}
		last := len(w.Dims) - 1
		joins := last >= 0
		for t := range strides {
			joins = joins && w.Strides[t][last] == size*strides[t][axis]
		}
		if !joins {
			w.Dims, last = append(w.Dims, 1), last+1
		}
		w.Dims[last] *= size
		for t := range strides {
			w.Strides[t] = append(w.Strides[t][:last], strides[t][axis])
		}
	}
	if len(w.Dims) == 0 {
		return Walk{Dims: []int{1}, Strides: slices.Repeat([][]int{{1}}, len(strides))}
	}
	return w
}

// Offset is the place of element i in tensor t.
func (w Walk) Offset(t, i int) (offset int) {
	for axis, size := range slices.Backward(w.Dims) {
		offset, i = offset+i%size*w.Strides[t][axis], i/size
	}
	return offset
}
