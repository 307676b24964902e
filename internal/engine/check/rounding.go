package check

import (
	"math"

	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/tensor"
)

// A bound that is carried from node to node grows until it says nothing. So a model's expected outputs are held to
// what rounding really does to them: the step runs several times with Noise added to what each node writes.

// Noise is the most by which an element of a node's output is moved, evenly either way.
type Noise struct {
	// OfElement is a share of the element, and OfNeighbours one of the root mean square of the elements around it.
	OfElement, OfNeighbours float64
	// MostNeighbours limits that root mean square.
	MostNeighbours float64
}

// RoundingNoise is about what sets one right kernel's output apart from another's. With int8,
// it includes the rounding of a product's activations to 8 bits, where the call permits that.
func RoundingNoise(call *op.Call, t tensor.DType, int8 bool) Noise {
	const (
		singleULPs = 0x1p-22
		halfULP    = 0x1p-10
		// A block's largest activation becomes 127, and is about 3.5 times its root mean square. Each is off by up to half a step.
		int8Step = 3.5 / 127 / 2
	)
	n := Noise{OfElement: singleULPs, OfNeighbours: (4 + math.Sqrt(float64(call.Terms))) * 0x1p-24, MostNeighbours: math.MaxFloat32}
	if call.Terms <= 1 {
		// WGSL's functions have absolute errors near 1. Neighbours may be a mask's huge values, which say nothing here.
		n.OfNeighbours, n.MostNeighbours = 2*singleULPs, 1
	} else if t == tensor.Float16 {
		n.OfNeighbours += halfULP // a sum's factors may be rounded too
	}
	if t == tensor.Float16 {
		n.OfElement = halfULP
	}
	if int8 && PermitsInt8(call) {
		n.OfNeighbours += int8Step
	}
	return n
}

// PermitsInt8 reports whether ONNX Runtime may round a call's activations to 8 bits.
func PermitsInt8(call *op.Call) bool { return call.Case.Attrs["accuracy_level"].Num == 4 }

// NoisyRuns is how often a step runs with noise.
const NoisyRuns = 8

// Spread gathers how far each element of an output moves in the noisy runs.
type Spread struct {
	squares, rowSquares []float32
	cols                int
}

// NewSpread begins on an output.
func NewSpread(shape tensor.Shape) *Spread {
	cols := max(shape.Last(), 1)
	return &Spread{squares: make([]float32, shape.Count()), rowSquares: make([]float32, shape.Count()/cols), cols: cols}
}

// Add takes element i without noise, and in one noisy run.
func (s *Spread) Add(i int, clean, noisy float64) {
	if moved := Distance(clean, noisy); !math.IsInf(moved, 1) {
		square := float32(moved * moved / NoisyRuns)
		s.squares[i] += square
		s.rowSquares[i/s.cols] += square / float32(s.cols)
	}
}

// Deviation is the root mean square of element i's moves. So few runs can miss how far one element moves, so it is at least that of its row.
func (s *Spread) Deviation(i int) float64 {
	return math.Sqrt(float64(max(s.squares[i], s.rowSquares[i/s.cols])))
}

// deviationsForOne is how many of its deviations an element may be off, beyond its tolerance.
const deviationsForOne = 6

// deviationsForAll is the same for the root mean square of count elements. The fewer they are, the more that varies by chance.
func deviationsForAll(count int) float64 { return 1.25 + deviationsForOne/math.Sqrt(float64(count)) }

// SpreadJudge holds an output to its expected values: each element, and all together, since a wrong scale can hide in the width of one.
type SpreadJudge struct {
	spread *Spread
	// each takes the verdict on single elements. beyondOne has those that are more than one deviation off.
	each, beyondOne    *Tally
	errors, deviations Squares
	// scaledSquares sums the errors' squares, each in units of what its element may expect.
	scaledSquares float64
	count         int
}

// Judge begins on a tally that is still empty.
func (s *Spread) Judge(tally *Tally) *SpreadJudge {
	beyondOne := *tally
	beyondOne.failure.Map = NewMap(tally.failure.Shape)
	return &SpreadJudge{spread: s, each: tally, beyondOne: &beyondOne}
}

// Add judges element i.
func (j *SpreadJudge) Add(i int, got, want float64) {
	rule, deviation := j.each.rule, j.spread.Deviation(i)
	bits := rule.DType.Encode(got)
	j.each.Add(i, bits, op.Element{Value: want, Slack: deviationsForOne * deviation, Exact: deviation == 0})
	j.beyondOne.Add(i, bits, op.Element{Value: want, Slack: deviation, Exact: deviation == 0})
	j.errors.Add(got, want)
	j.deviations.Add(want+deviation, want)
	scaled := (got - want) / max(deviation, rule.Bound(op.Element{Value: want, Exact: true}))
	if !math.IsNaN(scaled) && !math.IsInf(scaled, 0) {
		j.scaledSquares += scaled * scaled
		j.count++
	}
}

// Conclude returns a failure if no single element is wrong, but the errors together are too large.
// It describes the output in worst, if that has none with a larger error.
func (j *SpreadJudge) Conclude(worst *result.Rounding) error {
	measured := j.errors.RelativeError()
	if measured >= worst.Error {
		worst.Tensor, worst.Error, worst.Width = j.each.failure.Tensor, measured, deviationsForOne*j.deviations.RelativeError()
	}
	excess := math.Sqrt(j.scaledSquares/float64(j.count)) / deviationsForAll(j.count)
	failure := j.beyondOne.Failure()
	if excess > 1 && failure != nil && j.each.Failure() == nil {
		failure.RelativeError, failure.AllowedError = measured, measured/excess
		return failure
	}
	return nil
}
