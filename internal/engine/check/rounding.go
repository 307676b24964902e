package check

import (
	"math"

	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
)

// A bound that is carried from node to node grows until it says nothing. So a model's expected outputs are held to
// what rounding really does to them: the step runs several times with Noise added to what each node writes.

// Noise is the most by which an element of a node's output is moved.
type Noise struct {
	// OfElement is a share of the element. It moves toward zero, since WGSL may round that way, and such errors add up.
	OfElement float64
	// OfNeighbours is a share of the root mean square of the elements around it, which MostNeighbours limits. It moves either way.
	OfNeighbours, MostNeighbours float64
	// Absolute moves either way too.
	Absolute float64
}

// RoundingNoise is about what sets one right kernel's output apart from another's.
func RoundingNoise(call *op.Call, t tensor.DType) Noise {
	const singleULPs, halfULP = 0x1p-22, 0x1.7p-11 // two of float32's, and the mean one of float16
	n := Noise{OfElement: singleULPs, OfNeighbours: (4 + math.Sqrt(float64(call.Terms))) * 0x1p-24, MostNeighbours: math.MaxFloat32, Absolute: call.AbsoluteError}
	if call.Terms <= 1 {
		// Terms may cancel. Larger neighbours may be a mask's huge values, which say nothing here.
		n.OfNeighbours, n.MostNeighbours = 2*singleULPs, 1
	} else if t == tensor.Float16 {
		n.OfNeighbours += halfULP // a sum's factors may be rounded too
	}
	if t == tensor.Float16 {
		n.OfElement = halfULP
	}
	return n
}

// Int8Noise is what rounding a product's activations to 8 bits adds to OfNeighbours. Each block's
// largest becomes 127, and every one is off by up to half a step.
func Int8Noise(call *op.Call, t tensor.DType, activations []byte) float64 {
	block, count := max(int(call.Case.Attrs["block_size"].Num), 1), len(activations)*8/t.Bits()
	var squares, largestSquares float64
	for first := 0; first < count; first += block {
		end, largest := min(first+block, count), 0.0
		for i := first; i < end; i++ {
			a := t.Decode(t.Get(activations, i))
			squares, largest = squares+a*a, max(largest, math.Abs(a))
		}
		largestSquares += float64(end-first) * largest * largest
	}
	if !(squares > 0) || math.IsInf(squares, 1) {
		return 0
	}
	return math.Sqrt(largestSquares/squares) / 127 / 2
}

// PermitsInt8 reports whether ONNX Runtime may round a call's activations to 8 bits.
func PermitsInt8(call *op.Call) bool { return call.Case.Attrs["accuracy_level"].Num == 4 }
