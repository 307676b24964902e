package check

import (
	"cmp"
	"math"

	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/tensor"
)

// NoisyRuns is how often a step runs with noise.
const NoisyRuns = 8

// Spread gathers how far each element of an output moves in the noisy runs.
type Spread struct {
	squares, rowSquares []float32
	cols                int
	scales              [NoisyRuns]scaleError
}

// scaleError is the part of some errors that one factor on all the values would explain.
type scaleError struct{ products, squares float64 }

func (s *scaleError) add(got, want float64) {
	if e := got - want; !math.IsNaN(e) && !math.IsInf(e, 0) {
		s.products, s.squares = s.products+e*want, s.squares+want*want
	}
}

// share is that factor, less 1.
func (s *scaleError) share() float64 { return s.products / cmp.Or(s.squares, 1) }

// NewSpread begins on an output.
func NewSpread(shape tensor.Shape) *Spread {
	cols := max(shape.Last(), 1)
	return &Spread{squares: make([]float32, shape.Count()), rowSquares: make([]float32, shape.Count()/cols), cols: cols}
}

// Add takes element i without noise, and in one noisy run.
func (s *Spread) Add(run, i int, clean, noisy float64) {
	s.scales[run].add(noisy, clean)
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

// allowedScaleError covers what the noisy runs had in common, and how much they varied.
func (s *Spread) allowedScaleError() float64 {
	var mean, variance float64
	for _, scale := range s.scales {
		mean += scale.share() / NoisyRuns
	}
	for _, scale := range s.scales {
		variance += math.Pow(scale.share()-mean, 2) / (NoisyRuns - 1)
	}
	return 2*math.Abs(mean) + deviationsForOne*math.Sqrt(variance)
}

// deviationsForOne is how many of its deviations an element may be off, beyond its tolerance.
const deviationsForOne = 6

// deviationsForAll is the same for the root mean square of count elements. The fewer they are, the more that varies by chance.
func deviationsForAll(count int) float64 { return 1.25 + deviationsForOne/math.Sqrt(float64(count)) }

// SpreadJudge holds an output to its expected values: each element, and all together, since much can hide in the width of one.
type SpreadJudge struct {
	spread *Spread
	// each takes the verdict on single elements. missed has those that are outside their tolerance.
	each, missed       *Tally
	errors, deviations Squares
	// tolerated has the tolerance of each element as its error.
	tolerated Squares
	scale     scaleError
	// scaledSquares sums the errors' squares, each in units of what its element may expect.
	scaledSquares float64
	count         int
	// inexact counts the elements with any error, and worst is the one whose scaled error is largest.
	inexact int
	worst   struct {
		index             int
		got, want, scaled float64
	}
}

// Judge begins on a tally that is still empty.
func (s *Spread) Judge(tally *Tally) *SpreadJudge {
	missed := *tally
	missed.failure.Map = NewMap(tally.failure.Shape)
	return &SpreadJudge{spread: s, each: tally, missed: &missed}
}

// Add judges element i.
func (j *SpreadJudge) Add(i int, got, want float64) {
	rule, deviation := j.each.rule, j.spread.Deviation(i)
	bits := rule.DType.Encode(got)
	j.each.Add(i, bits, op.Element{Value: want, Slack: deviationsForOne * deviation, Exact: deviation == 0})
	exact := op.Element{Value: want, Exact: true}
	j.missed.Add(i, bits, exact)
	j.scale.add(got, want)
	j.tolerated.Add(want+rule.Bound(exact), want)
	j.errors.Add(got, want)
	j.deviations.Add(want+deviation, want)
	scaled := (got - want) / max(deviation, rule.Bound(exact))
	if math.IsNaN(scaled) || math.IsInf(scaled, 0) {
		return
	}
	j.scaledSquares += scaled * scaled
	j.count++
	if scaled != 0 {
		j.inexact++
	}
	if math.Abs(scaled) > j.worst.scaled && rule.Share(bits, exact) > 1 {
		j.worst.index, j.worst.got, j.worst.want, j.worst.scaled = i, got, want, math.Abs(scaled)
	}
}

// rejectOutlier finds an element that is far more off than the others. Int8 activations spread
// their error over all elements, so their wide allowance is no excuse for one alone.
func (j *SpreadJudge) rejectOutlier() {
	const timesTheOthers = 10
	w := j.worst
	others := math.Sqrt(max(j.scaledSquares-w.scaled*w.scaled, 0) / float64(max(j.inexact-1, 1)))
	if w.scaled > timesTheOthers*others && j.each.Failure() == nil {
		dtype := j.each.rule.DType
		j.each.Reject(w.index, dtype.Encode(w.got), Spell(dtype, dtype.Encode(w.want)), math.Abs(w.got-w.want)*timesTheOthers*others/w.scaled)
	}
}

// Conclude returns a failure if an element is wrong, or the errors together are too large or lean too far one way.
// It describes the output in worst, if that has none with a larger error.
func (j *SpreadJudge) Conclude(worst *result.Rounding) error {
	measured := j.errors.RelativeError()
	if measured >= worst.Error {
		worst.Tensor, worst.Error, worst.Width = j.each.failure.Tensor, measured, deviationsForOne*j.deviations.RelativeError()
	}
	if worst.Int8 {
		j.rejectOutlier()
	}
	if failure := j.each.Failure(); failure != nil {
		return failure
	}
	failure := j.missed.Failure()
	excess := math.Sqrt(j.scaledSquares/float64(j.count)) / deviationsForAll(j.count)
	leaning, allowed := math.Abs(j.scale.share()), j.spread.allowedScaleError()+j.tolerated.RelativeError()
	switch {
	case failure == nil:
		return nil
	case leaning > allowed:
		failure.Kind, failure.RelativeError, failure.AllowedError = result.ScaledUnlikeExpected, leaning, allowed
	case excess > 1:
		failure.RelativeError, failure.AllowedError = measured, measured/excess
	default:
		return nil
	}
	return failure
}
