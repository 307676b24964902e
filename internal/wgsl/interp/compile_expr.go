package interp

import (
	"fmt"
	"math/bits"
	"slices"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/wgsl/scalar"
	"example.com/wgslbench/internal/wgsl/types"
)

func (c *compiler) constant(bits uint32) register {
	r, has := c.known[bits]
	if !has {
		c.constants = append(c.constants, bits)
		r = register(-len(c.constants))
		c.known[bits] = r
	}
	return r
}

// constantOf is the value of a register below 0.
func (s *Shader) constantOf(r register) uint32 { return s.constants[-1-r] }

// value gives the registers of an expression's scalars. None of them is a variable's, so later assignments leave them alone.
func (c *compiler) value(e *types.Expr) []register {
	c.nesting++
	c.locate(e.Line)
	value := c.evaluate(e)
	c.spend(1 + len(value)/4)
	c.nesting--
	return value
}

func (c *compiler) evaluate(e *types.Expr) (value []register) {
	switch e.Form {
	case types.Constant:
		for _, bits := range e.Value[:c.slots(e.Type)] {
			value = append(value, c.constant(uint32(bits)))
		}
	case types.Use:
		return c.values[e.Variable]
	case types.Load:
		return c.load(c.place(e.Args[0]), e.Type)
	case types.Member:
		return c.value(e.Args[0])[c.slotsBefore(e.Args[0].Type, e.Picks[0]):][:c.slots(e.Type)]
	case types.Swizzle:
		vector := c.value(e.Args[0])
		for _, i := range e.Picks {
			value = append(value, vector[i])
		}
	case types.Element:
		return c.element(e)
	case types.Call:
		return c.call(e)
	case types.Computation:
		return c.computation(e)
	case types.LogicalAnd, types.LogicalOr:
		return []register{c.logical(e)}
	case types.Intrinsic:
		return c.intrinsic(e)
	}
	return value
}

func (c *compiler) element(e *types.Expr) []register {
	whole, index := c.value(e.Args[0]), c.value(e.Args[1])[0]
	c.locate(e.Line)
	t, n := e.Args[0].Type, c.slots(e.Type)
	if index < 0 && int64(c.constantOf(index)) < int64(t.Len) {
		return whole[int(c.constantOf(index))*n:][:n]
	}
	p := place{variable: inRegisters, offset: int(c.sideBySide(whole)), dynamic: zero, name: "a value of type " + t.Name}
	return c.load(c.index(p, t, index, e.Args[1].Type.Kind), e.Type)
}

// sideBySide gives the first of consecutive registers that hold a value.
func (c *compiler) sideBySide(value []register) register {
	if consecutive(value) == len(value) {
		return value[0]
	}
	if slices.Max(value) >= 0 {
		first := c.take(len(value))
		c.move(copyRegisters, first, value)
		return first
	}
	key := fmt.Sprint(value)
	if _, has := c.tables[key]; !has {
		for _, r := range slices.Backward(value) {
			c.constants = append(c.constants, c.constantOf(r))
		}
		c.tables[key] = register(-len(c.constants))
	}
	return c.tables[key]
}

func (c *compiler) call(e *types.Expr) []register {
	// An argument may call the same function, so no parameter is bound before all are worked out.
	args := make([]types.Variable, len(e.Args))
	for i, arg := range e.Args {
		c.bind(&args[i], arg)
	}
	for i, p := range e.Function.Parameters {
		c.values[p], c.places[p] = c.values[&args[i]], c.places[&args[i]]
		delete(c.values, &args[i])
		delete(c.places, &args[i])
	}
	c.locate(e.Line)
	return c.inline(e.Function)
}

// logical is a branch only for the sake of what its right side does. Its result is a choice, so that
// a doubtful left side raises no alarm where the right side decides.
func (c *compiler) logical(e *types.Expr) register {
	left := c.value(e.Args[0])[0]
	goesOn, decided := left, zero
	if e.Form == types.LogicalOr {
		decided = c.constant(1)
		goesOn = c.apply(scalar.Xor, scalar.Bool, left, decided)
	}
	if goesOn == zero {
		return decided
	}
	var end label
	c.leave(&end, instruction{run: branchUnlessDoubtful, a: goesOn})
	right := c.value(e.Args[1])[0]
	c.arrive(&end)
	return c.apply(scalar.Select, scalar.Bool, decided, right, goesOn)
}

func (c *compiler) computation(e *types.Expr) []register {
	args := make([][]types.Operand, len(e.Args))
	for i, arg := range e.Args {
		for _, r := range c.value(arg) {
			args[i] = append(args[i], types.Operand(r))
		}
	}
	c.locate(e.Line)
	return lists.Map(e.Expand(builder{c}, args), func(operand types.Operand) register { return register(operand) })
}

// builder turns the operations of a computation into instructions. Its operands are registers.
type builder struct{ *compiler }

func (b builder) Constant(bits uint64) types.Operand { return types.Operand(b.constant(uint32(bits))) }

func (b builder) Apply(op scalar.Op, k scalar.Kind, args ...types.Operand) types.Operand {
	registers := lists.Map(args, func(arg types.Operand) register { return register(arg) })
	if k != scalar.F16 || op == scalar.Select || op == scalar.To(scalar.F32) {
		return types.Operand(b.apply(op, k, registers...))
	}
	// float16 is worked out in float32 and then rounded, which for + - * and / gives the same.
	for i, r := range registers {
		registers[i] = b.apply(scalar.To(scalar.F32), scalar.F16, r)
	}
	result := b.apply(op, scalar.F32, registers...)
	if op.Result(k) == scalar.F16 {
		result = b.apply(scalar.To(scalar.F16), scalar.F32, result)
	}
	return types.Operand(result)
}

// apply gives a register that holds the result of an operation.
func (c *compiler) apply(op scalar.Op, k scalar.Kind, args ...register) register {
	r := [3]register{zero, zero, zero}
	copy(r[:], args)
	if result, known := c.simplify(op, k, r); known {
		return result
	}
	o := operationOf(op, k)
	if slices.Max(args) < 0 && !o.hidesNonFinite {
		return c.constant(uint32(o.one(uint64(c.constantOf(r[0])), uint64(c.constantOf(r[1])), uint64(c.constantOf(r[2])))))
	}
	dst := c.take(1)
	c.emit(instruction{run: arithmetic, dst: dst, a: r[0], b: r[1], c: r[2], operation: o})
	return dst
}

// simplify finds operations that do nothing, and divisions that are shifts, as any GPU's compiler does.
func (c *compiler) simplify(op scalar.Op, k scalar.Kind, r [3]register) (result register, known bool) {
	switch {
	case op == scalar.Select && r[2] < 0:
		return r[c.constantOf(r[2])], true
	case k.IsFloat():
		return 0, false
	case op == scalar.To(scalar.I32) || op == scalar.To(scalar.U32):
		return r[0], true
	case r[1] >= 0:
		return 0, false
	}
	right := c.constantOf(r[1])
	isShift := k == scalar.U32 && bits.OnesCount32(right) == 1
	switch {
	case right == 0 && (op == scalar.Add || op == scalar.Subtract || op == scalar.ShiftLeft || op == scalar.ShiftRight),
		right == 1 && (op == scalar.Multiply || op == scalar.Divide):
		return r[0], true
	case isShift && op == scalar.Divide:
		return c.apply(scalar.ShiftRight, k, r[0], c.constant(uint32(bits.TrailingZeros32(right)))), true
	case isShift && op == scalar.Remainder:
		return c.apply(scalar.And, k, r[0], c.constant(right-1)), true
	}
	return 0, false
}
