package interp

import (
	"slices"
	"strings"

	"example.com/wgslbench/internal/wgsl/scalar"
	"example.com/wgslbench/internal/wgsl/syntax"
	"example.com/wgslbench/internal/wgsl/types"
)

// inRegisters stands for the variable of a place that each thread has for itself.
const inRegisters = -1

// place is what a pointer or a reference stands for. With all calls written out, only part of its address is unknown.
type place struct {
	variable int
	// The address is offset plus dynamic, in bytes or in registers.
	offset  int
	dynamic register
	// vector is the type that this is a component of, if it is one.
	vector *types.Type
	name   string
}

// bound is what an index must stay within.
type bound struct {
	name string
	// length is 0 for an array that begins at offset in the variable, and goes on to its end.
	length, variable, offset int
	stride                   uint32
	signed                   bool
	// inHelper says that wgslbench wrote the access. A helper may be asked for any element, so a read that is dropped gets no warning.
	inHelper bool
}

// access is what an instruction touches in memory, from the address in its register a.
type access struct {
	variable int
	leaves   []leaf
	// cellMask leads from the address of a component to that of its vector.
	cellMask uint32
	// scalars are the registers that a store takes its values from.
	scalars []register

	// These belong to atomic functions and to subgroup matrices.
	update scalar.Op
	kind   scalar.Kind
	matrix *matrixTransfer
}

// leaf is a scalar or a vector.
type leaf struct{ offset, width, count uint32 }

func (c *compiler) place(e *types.Expr) place {
	if e.Form == types.Use {
		return c.places[e.Variable]
	}
	c.nesting++
	defer func() { c.nesting-- }()
	p, whole := c.place(e.Args[0]), e.Args[0].Type.Elem
	if e.Form == types.Element {
		index := c.value(e.Args[1])[0]
		c.locate(e.Line)
		return c.index(p, whole, index, e.Args[1].Type.Kind)
	}
	field := whole.Fields[e.Picks[0]]
	p.name += "." + field.Name
	if p.variable == inRegisters {
		p.offset += c.slotsBefore(whole, e.Picks[0])
	} else {
		p.offset += field.Offset
	}
	return p
}

func (c *compiler) index(p place, whole *types.Type, index register, k scalar.Kind) place {
	stride := whole.Stride()
	if p.variable == inRegisters {
		stride = c.slots(whole.Elem)
	}
	if index < 0 && int64(c.constantOf(index)) < int64(whole.Len) {
		p.offset += int(c.constantOf(index)) * stride
	} else {
		b := &bound{p.name, whole.Len, p.variable, p.offset, uint32(stride), k == scalar.I32, c.inHelper}
		address := c.take(1)
		c.emit(instruction{run: indexInto, dst: address, a: p.dynamic, b: index, bound: b})
		p.dynamic = address
	}
	if whole.Class == types.Vector {
		p.vector = whole
	}
	p.name += "[…]"
	return p
}

func (c *compiler) accessOf(p place, t *types.Type) *access {
	a := &access{variable: p.variable, cellMask: ^uint32(0)}
	if p.vector != nil {
		a.cellMask = -uint32(p.vector.Align)
	}
	t.Leaves(p.offset, func(l *types.Type, offset int) {
		c.spend(1)
		a.leaves = append(a.leaves, leaf{uint32(offset), uint32(l.Kind.Size()), uint32(l.Scalars)})
	})
	return a
}

func (c *compiler) load(p place, t *types.Type) []register {
	n := c.slots(t)
	in := instruction{dst: c.take(n), a: p.dynamic, n: int32(n)}
	switch {
	case p.variable != inRegisters:
		in.run, in.access = load, c.accessOf(p, t)
	case p.dynamic == zero:
		in.run, in.a = copyRegisters, register(p.offset)
	default:
		in.run, in.b = gather, register(p.offset)
	}
	c.emit(in)
	return series(in.dst, n)
}

func (c *compiler) store(p place, t *types.Type, value []register) {
	switch {
	case p.variable != inRegisters:
		a := c.accessOf(p, t)
		a.scalars = value
		isHalf := func(l leaf) bool { return l.width == 2 }
		c.WritesHalves = c.WritesHalves || c.variables[p.variable].Type.Space == types.InStorage && slices.ContainsFunc(a.leaves, isHalf)
		c.emit(instruction{run: store, a: p.dynamic, access: a})
	case p.dynamic == zero:
		c.move(assignRegisters, register(p.offset), value)
	default:
		c.emit(instruction{run: scatter, dst: register(p.offset), a: p.dynamic, b: c.sideBySide(value), n: int32(len(value))})
	}
}

func (c *compiler) intrinsic(e *types.Expr) []register {
	switch {
	case strings.HasPrefix(e.Name, "subgroupMatrix"):
		return c.matrixFunction(e)
	case strings.HasPrefix(e.Name, "atomic"):
		return c.atomic(e)
	}
	switch e.Name {
	case "workgroupBarrier":
		c.emit(instruction{run: barrier, n: ordersWorkgroup})
	case "storageBarrier":
		c.emit(instruction{run: barrier, n: ordersStorage})
	case "textureBarrier":
		c.emit(instruction{run: barrier, n: ordersTextures})
	case "workgroupUniformLoad":
		p := c.place(e.Args[0])
		c.emit(instruction{run: barrier, n: ordersWorkgroup})
		value := c.load(p, e.Type)
		c.emit(instruction{run: barrier, n: ordersWorkgroup})
		return value
	case "arrayLength":
		p := c.place(e.Args[0])
		c.variables[p.variable].measured = true
		dst := c.take(1)
		c.emit(instruction{run: arrayLength, dst: dst, bound: &bound{variable: p.variable, offset: p.offset, stride: uint32(e.Args[0].Type.Elem.Stride())}})
		return []register{dst}
	default:
		return c.subgroupFunction(e)
	}
	return nil
}

// The updates of atomic functions that are no arithmetic.
const (
	keep     scalar.Op = "keep"
	exchange scalar.Op = "exchange"
	compare  scalar.Op = "compare"
)

var updates = map[string]scalar.Op{
	"atomicLoad": keep, "atomicStore": exchange, "atomicExchange": exchange, "atomicCompareExchangeWeak": compare,
	"atomicAdd": scalar.Add, "atomicSub": scalar.Subtract, "atomicMin": scalar.Min, "atomicMax": scalar.Max,
	"atomicAnd": scalar.And, "atomicOr": scalar.Or, "atomicXor": scalar.Xor,
}

func (c *compiler) atomic(e *types.Expr) []register {
	p, pointer := c.place(e.Args[0]), e.Args[0].Type
	if p.variable == inRegisters {
		syntax.Fail(e.Line, "an atomic must lie in storage or workgroup memory")
	}
	operands := [2]register{zero, zero}
	for i, arg := range e.Args[1:] {
		operands[i] = c.value(arg)[0]
	}
	c.locate(e.Line)
	c.UsesAtomics = true
	c.UsesStorageAtomics = c.UsesStorageAtomics || pointer.Space == types.InStorage
	a := c.accessOf(p, pointer.Elem)
	a.update, a.kind = updates[e.Name], pointer.Elem.Kind
	old := c.take(1)
	c.emit(instruction{run: atomically, dst: old, a: p.dynamic, b: operands[0], c: operands[1], access: a})
	if a.update == compare {
		return []register{old, c.apply(scalar.Equal, scalar.U32, old, operands[0])}
	}
	return []register{old}
}
