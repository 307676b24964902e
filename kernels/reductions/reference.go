package reductions

import (
	"cmp"
	"math"

	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
)

// reduction is one way to make a number of a row. Its bound has a twin in bounds.wgsl.
type reduction struct {
	name string
	of   func(row) op.Element
	// integerTypes are those that it takes besides the floats.
	integerTypes []tensor.DType
	findsIndex   bool
	longSum      bool
	// valid gives the random contents, where not all values will do.
	valid func(dtype tensor.DType, width int) gen.Spec
}

var (
	summable = []tensor.DType{tensor.Int32, tensor.Int64}
	ordered  = []tensor.DType{tensor.Int32, tensor.Int64, tensor.Int8, tensor.Uint8, tensor.Bool}
)

var (
	sum       = &reduction{name: "Sum", of: row.sum, integerTypes: summable, longSum: true}
	mean      = &reduction{name: "Mean", of: row.mean, longSum: true}
	l1        = &reduction{name: "L1", of: func(r row) op.Element { return r.sumOf(math.Abs) }, longSum: true}
	l2        = &reduction{name: "L2", of: row.length, longSum: true}
	sumSquare = &reduction{name: "SumSquare", of: func(r row) op.Element { return r.sumOf(square) }, longSum: true}
	logSum    = &reduction{name: "LogSum", of: func(r row) op.Element { return logarithm(r.sum()) }, valid: positive}
	logSumExp = &reduction{name: "LogSumExp", of: row.logSumExp}
	product   = &reduction{name: "Prod", of: row.product, integerTypes: summable, valid: nearOne}
	greatest  = &reduction{name: "Max", of: func(r row) op.Element { return r.extreme(1) }, integerTypes: ordered}
	least     = &reduction{name: "Min", of: func(r row) op.Element { return r.extreme(-1) }, integerTypes: ordered}
	argMax    = &reduction{name: "ArgMax", of: func(r row) op.Element { return r.index(1) }, integerTypes: ordered, findsIndex: true}
	argMin    = &reduction{name: "ArgMin", of: func(r row) op.Element { return r.index(-1) }, integerTypes: ordered, findsIndex: true}
)

func positive(tensor.DType, int) gen.Spec { return gen.Spec{Kind: gen.Uniform, Min: 0.01, Max: 2} }

// nearOne keeps the product of a row of any width within float16.
func nearOne(dtype tensor.DType, width int) gen.Spec {
	if !dtype.IsFloat() {
		return gen.Spec{Kind: gen.Uniform, Min: 1, Max: 3}
	}
	reach := 0.9 / math.Sqrt(float64(max(width, 1)))
	return gen.Spec{Kind: gen.Uniform, Min: 1 - reach, Max: 1 + reach}
}

// row is the elements that meet in one output.
type row struct {
	layout
	values    *gen.Reader
	first     int
	dtype     tensor.DType
	lastIndex bool // the last of equal elements is chosen
}

func (r row) place(column int) int { return r.first + r.reduced.Offset(0, column) }

func (r row) at(column int) float64 { return r.values.At(r.place(column)) }

func (r row) integerAt(column int) int64 { return r.values.Int(r.place(column)) }

func square(x float64) float64 { return x * x }

func (r row) sumOf(term func(float64) float64) op.Element {
	var s op.Sum
	for column := range r.width {
		s.Add(term(r.at(column)))
	}
	return s.Element(r.width)
}

func (r row) sum() op.Element {
	if r.dtype.IsFloat() {
		return r.sumOf(func(x float64) float64 { return x })
	}
	var total int64
	for column := range r.width {
		total += r.integerAt(column)
	}
	return op.Wrapped(r.dtype, total)
}

// mean adds WGSL's 2.5 ulps for the quotient, and one rounding for the count.
func (r row) mean() op.Element {
	total, count := r.sum(), float64(max(r.width, 1))
	return op.Element{Value: total.Value / count, Slack: (total.Slack + 6*op.SingleRounding*math.Abs(total.Value)) / count}
}

// length halves the sum's relative error, and adds WGSL's 4.5 ulps for the root.
func (r row) length() op.Element {
	squares := r.sumOf(square)
	if squares.Value == 0 {
		return op.Element{}
	}
	root := math.Sqrt(squares.Value)
	return op.Element{Value: root, Slack: root * (squares.Slack/squares.Value/2 + 9*op.SingleRounding)}
}

// logarithm turns a relative error into an absolute one. WGSL allows log 3 ulps, or 2^-21 near 1.
func logarithm(x op.Element) op.Element {
	value := math.Log(x.Value)
	return op.Element{Value: value, Slack: x.Slack/x.Value + (8+6*math.Abs(value))*op.SingleRounding}
}

// logSumExp gives its terms the roundings that Softmax gives those of its sum.
func (r row) logSumExp() op.Element {
	top := r.extreme(1).Value
	if math.IsInf(top, 0) {
		return op.Element{Value: top}
	}
	total := r.sumOf(func(x float64) float64 { return math.Exp(x - top) })
	total.Slack += (48 + 5*math.Log(float64(r.width))) * op.SingleRounding * total.Value
	log := logarithm(total)
	return op.Element{Value: top + log.Value, Slack: log.Slack}
}

// product rounds once for each factor.
func (r row) product() op.Element {
	if !r.dtype.IsFloat() {
		whole := int64(1)
		for column := range r.width {
			whole *= r.integerAt(column)
		}
		return op.Wrapped(r.dtype, whole)
	}
	value := 1.0
	for column := range r.width {
		value *= r.at(column)
	}
	return op.Element{Value: value, Slack: float64(r.width) * op.SingleRounding * math.Abs(value)}
}

// index is the column of the greatest element for a sign of 1, and of the least for -1.
func (r row) index(sign int) op.Element {
	best := 0
	for column := 1; column < r.width; column++ {
		order := sign * r.compare(column, best)
		if order > 0 || order == 0 && r.lastIndex {
			best = column
		}
	}
	return op.Element{Value: float64(best), Exact: true}
}

func (r row) compare(a, b int) int {
	if r.dtype.IsFloat() {
		return cmp.Compare(r.at(a), r.at(b))
	}
	return cmp.Compare(r.integerAt(a), r.integerAt(b))
}

// extreme is the element that index finds. An empty row gives the other end of the type.
func (r row) extreme(sign int) op.Element {
	lowest, highest := r.dtype.Range()
	switch {
	case r.width > 0:
		return op.CopyOf(r.values, r.place(int(r.index(sign).Value)))
	case r.dtype.IsFloat():
		return op.Element{Value: math.Inf(-sign), Exact: true}
	case sign > 0:
		return op.Wrapped(r.dtype, int64(lowest))
	case r.dtype == tensor.Int64: // float64 does not hold it
		return op.Wrapped(r.dtype, math.MaxInt64)
	}
	return op.Wrapped(r.dtype, int64(highest))
}
