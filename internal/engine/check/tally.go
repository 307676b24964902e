package check

import (
	"math"
	"strconv"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/tensor"
)

const (
	// ShownElements is how many wrong elements a failure lists.
	ShownElements = 8
	// MapSide is the most cells along each side of a failure's map.
	MapSide = 32
)

// Tally judges the elements of one tensor, and gathers what a verdict needs.
type Tally struct {
	Worst float64 // the largest share of the bound among right elements
	// InputSensitivity may excuse an element. It is not asked again once one is wrong.
	InputSensitivity InputSensitivity
	// Squares has the errors of the right elements.
	Squares Squares

	rule    Rule
	poison  uint32
	failure result.Failure
}

// NewTally starts on a tensor that was filled with the given poison.
func NewTally(t *casefile.Tensor, rule Rule, poison uint32, fault result.FaultKind) *Tally {
	return &Tally{rule: rule, poison: poison, failure: result.Failure{
		Tensor: t.Name, Shape: t.Shape, Kind: fault, Map: NewMap(t.Shape),
	}}
}

// NewMap lays an empty grid over a tensor.
func NewMap(shape tensor.Shape) *result.Map {
	cols := max(shape.Last(), 1)
	rows := max(shape.Count()/cols, 1)
	m := &result.Map{CellRows: (rows + MapSide - 1) / MapSide, CellCols: (cols + MapSide - 1) / MapSide}
	m.Rows, m.Cols = (rows+m.CellRows-1)/m.CellRows, (cols+m.CellCols-1)/m.CellCols
	m.Counts = make([]int, m.Rows*m.Cols)
	return m
}

// Add judges element i.
func (t *Tally) Add(i int, got uint64, want op.Element) {
	t.failure.Compared++
	if share := t.rule.ShareWith(t.InputSensitivity, i, got, want); share <= 1 {
		t.Worst = max(t.Worst, share)
		t.Squares.Add(t.rule.DType.Decode(got), want.Value)
		return
	}
	t.Reject(i, got, strconv.FormatFloat(want.Value, 'g', 9, 64), t.rule.Bound(want))
}

// AddBits judges element i against a stored one. Integers must agree in all
// their bits, which a float64 could not tell for the widest.
func (t *Tally) AddBits(i int, got, want uint64, slack float64) {
	dtype := t.rule.DType
	if dtype.IsFloat() {
		t.Add(i, got, Stored(dtype, want, slack))
		return
	}
	t.failure.Compared++
	if got != want {
		t.Reject(i, got, Spell(dtype, want), 0)
	}
}

// Reject records element i as wrong.
func (t *Tally) Reject(i int, got uint64, want string, bound float64) {
	f := &t.failure
	f.Wrong++
	t.InputSensitivity = nil
	cols := max(f.Shape.Last(), 1)
	f.Map.Counts[i/cols/f.Map.CellRows*f.Map.Cols+i%cols/f.Map.CellCols]++
	if len(f.Elements) == ShownElements {
		return
	}
	f.Elements = append(f.Elements, WrongElement(t.rule.DType, f.Shape.Coords(i), got, t.poison, want, bound))
}

// WrongElement spells an element of a tensor that was filled with the given poison.
func WrongElement(t tensor.DType, coords []int, got uint64, poison uint32, want string, bound float64) result.WrongElement {
	text := Spell(t, got)
	if IsPoison(t, got, poison) {
		text += " (the poison: never written)"
	}
	if math.IsNaN(bound) {
		bound = 0
	}
	return result.WrongElement{Coords: coords, Got: text, Want: want, Bound: strconv.FormatFloat(bound, 'g', 3, 64)}
}

// Failure describes the wrong elements. It is nil if there were none.
func (t *Tally) Failure() *result.Failure {
	if t.failure.Wrong == 0 {
		return nil
	}
	return &t.failure
}

// Squares measures the size of errors.
type Squares struct {
	errors, wanted float64
	count          int
}

// Add counts an element, unless it or its wanted value is not finite.
func (s *Squares) Add(got, want float64) {
	if e := got - want; !math.IsNaN(e) && !math.IsInf(e, 0) {
		s.errors, s.wanted = s.errors+e*e, s.wanted+want*want
		s.count++
	}
}

// RelativeError is the root mean square of the errors, over that of the wanted values.
func (s *Squares) RelativeError() float64 {
	if ratio := math.Sqrt(s.errors / s.wanted); ratio < math.Inf(1) {
		return ratio
	}
	return 0
}

// Typical is the root mean square of the wanted values.
func (s *Squares) Typical() float64 { return math.Sqrt(s.wanted / float64(max(s.count, 1))) }
