package interp

import (
	"math"
	"slices"
	"sync"

	"github.com/x448/float16"

	"example.com/wgslbench/internal/wgsl/scalar"
)

// operation is a scalar.Op for one kind.
type operation struct {
	op     scalar.Op
	kind   scalar.Kind
	result scalar.Kind
	one    scalar.Function
	all    kernel
	// hidesNonFinite says that a NaN or an infinity can go in, and an ordinary value come out.
	hidesNonFinite bool
}

// kernel fills d from operands of the same length.
type kernel func(d, a, b, c []uint32)

type opAndKind struct {
	op   scalar.Op
	kind scalar.Kind
}

var operations sync.Map // of opAndKind to *operation

func operationOf(op scalar.Op, k scalar.Kind) *operation {
	if known, has := operations.Load(opAndKind{op, k}); has {
		return known.(*operation)
	}
	one := op.On(k)
	o := &operation{op: op, kind: k, result: op.Result(k), one: one, all: kernelOf(op, k)}
	if o.all == nil {
		o.all = func(d, a, b, c []uint32) {
			for i := range d {
				d[i] = uint32(one(uint64(a[i]), uint64(b[i]), uint64(c[i])))
			}
		}
	}
	passesOn := []scalar.Op{scalar.Add, scalar.Subtract, scalar.Multiply, scalar.FMA, scalar.Negate, scalar.Abs, scalar.Select, scalar.To(scalar.F16)}
	o.hidesNonFinite = k == scalar.F32 && !slices.Contains(passesOn, op)
	operations.Store(opAndKind{op, k}, o)
	return o
}

// arithmetic also fills the idle lanes between the active ones. That is quicker than a mask, and nothing reads them.
func arithmetic(m *Machine, in *instruction) {
	in.operation.all(m.span(in.dst), m.span(in.a), m.span(in.b), m.span(in.c))
	if m.anyDoubt {
		m.spreadDoubt(in)
	}
	if m.watch != nil && in.operation.hidesNonFinite {
		m.doubtNonFinite(in)
	}
}

func float(bits uint32) float32 { return math.Float32frombits(bits) }
func bitsOf(f float32) uint32   { return math.Float32bits(f) }
func truth(holds bool) uint32   { return uint32(scalar.FromBool(holds)) }

// widened has the float32 of each float16.
var widened = sync.OnceValue(func() *[1 << 16]uint32 {
	var all [1 << 16]uint32
	for i := range all {
		all[i] = bitsOf(float16.Frombits(uint16(i)).Float32())
	}
	return &all
})
