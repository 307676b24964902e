package interp

import (
	"fmt"
	"slices"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/wgsl/scalar"
	"example.com/wgslbench/internal/wgsl/types"
)

// A subgroup matrix lies row by row in consecutive registers: element e is in lane e % size of register e / size.

// matrixTransfer is a load or a store of a subgroup matrix, whose offset and stride are in the registers b and c.
type matrixTransfer struct {
	*types.Type
	array     bound
	byColumns bool
}

func (t *matrixTransfer) width() uint32 {
	if t.Packed {
		return 1
	}
	return uint32(t.Kind.Size())
}

func (c *compiler) matrixFunction(e *types.Expr) []register {
	if e.Args[0].Type.Class == types.Pointer {
		return c.matrixTransfer(e)
	}
	args := lists.Map(e.Args, c.value)
	c.locate(e.Line)
	c.noteSubgroups()
	n := c.slots(e.Type)
	switch e.Name {
	case types.FillMatrix:
		return slices.Repeat(args[0], n)
	case "subgroupMatrixMultiplyAccumulate":
		in := instruction{run: multiply(e.Args[0].Type, e.Type), a: c.sideBySide(args[0]), b: c.sideBySide(args[1]), c: c.sideBySide(args[2])}
		in.dst = c.take(n)
		c.emit(in)
		return series(in.dst, n)
	}
	op := map[string]scalar.Op{"subgroupMatrixScalarAdd": scalar.Add, "subgroupMatrixScalarSubtract": scalar.Subtract, "subgroupMatrixScalarMultiply": scalar.Multiply}[e.Name]
	k, operand := e.Type.Kind, args[1][0]
	if e.Type.Packed {
		least := -(128 * truth(k == scalar.I32))
		operand = c.apply(scalar.Min, k, c.apply(scalar.Max, k, operand, c.constant(least)), c.constant(least+255))
	}
	results := make([]register, n)
	for i, r := range args[0] {
		results[i] = register(builder{c}.Apply(op, k, types.Operand(r), types.Operand(operand)))
		if e.Type.Packed {
			results[i] = c.apply(scalar.ExtractBits, k, results[i], zero, c.constant(8))
		}
	}
	return results
}

func (c *compiler) matrixTransfer(e *types.Expr) []register {
	p, array, last := c.place(e.Args[0]), e.Args[0].Type.Elem, len(e.Args)-1
	t := &matrixTransfer{e.Type, bound{p.name, array.Len, p.variable, p.offset, uint32(array.Stride()), false, false}, e.Args[last-1].Value[0] == 1}
	in := instruction{run: loadMatrix, a: p.dynamic, b: c.value(e.Args[1])[0], access: &access{variable: p.variable, matrix: t}}
	if e.Type == nil {
		t.Type = e.Args[2].Type
		in.run, in.dst = storeMatrix, c.sideBySide(c.value(e.Args[2]))
	} else {
		in.dst = c.take(c.slots(e.Type))
	}
	in.c = c.value(e.Args[last])[0]
	c.locate(e.Line)
	c.noteSubgroups()
	c.emit(in)
	return series(in.dst, c.slots(t.Type))
}

// isWhole reports whether a whole subgroup comes to a matrix function, with the same values in some registers. If not, that is a hazard.
func (m *Machine) isWhole(in *instruction, lanes []lane, same ...register) bool {
	whole := len(lanes) == m.subgroup
	for _, r := range same {
		row := m.row(r)
		whole = whole && !slices.ContainsFunc(lanes, func(l lane) bool { return row[l] != row[lanes[0]] })
	}
	if whole {
		return true
	}
	message := fmt.Sprintf("in subgroups of %d, not all lanes come to this matrix function with the same arguments", m.subgroup)
	if m.watch != nil {
		m.watch.Add(Hazard{Kind: Subgroup, At: m.sites[in.site], Message: message})
	} else {
		m.fail(in, message)
	}
	return false
}

// eachElement calls visit with the register's number, the lane and the address of each element that one subgroup loads or stores.
// An element that is out of bounds gets the array's first address, and a doubt if that is watched.
func (m *Machine) eachElement(in *instruction, first int, visit func(slot register, l lane, address uint32, inside bool, outside doubt)) {
	t := in.access.matrix
	_, valid := m.lengths(&t.array)
	start, unit, width := m.row(in.a)[first]+uint32(t.array.offset), uint64(t.array.stride), uint64(t.width())
	offset, down, across := uint64(m.row(in.b)[first])*unit, uint64(m.row(in.c)[first])*unit, width
	if t.byColumns {
		down, across = across, down
	}
	slot, l := register(0), first
	for row := range uint64(t.Rows) {
		for column := range uint64(t.Len) {
			at := offset + row*down + column*across
			inside, d := at+width <= uint64(valid)*unit, m.doubtAt(in.a, lane(first))
			if !inside && m.watch != nil {
				d = m.newDoubt(in, Bounds, func() string {
					return fmt.Sprintf("index %d of %s, which has %d elements, in %s", at/unit, t.array.name, valid, m.describe(m.matrixThread(first), m.group))
				})
			}
			visit(slot, lane(l), start+uint32(at)*truth(inside), inside, d)
			l++
			if l == first+m.subgroup {
				slot, l = slot+1, first
			}
		}
	}
}

// matrixThread stands for a subgroup in a race. No thread knows which elements it moves, so its own accesses need a barrier too.
func (m *Machine) matrixThread(first int) lane { return lane(maxThreads + first/m.subgroup) }

func (m *Machine) trustMatrix(first register, t *types.Type) {
	for slot := 0; m.anyDoubt && slot*m.subgroup < t.Scalars; slot++ {
		m.trust(first + register(slot))
	}
}

func loadMatrix(m *Machine, in *instruction) {
	t, mem := in.access.matrix, &m.memories[in.access.variable]
	width := t.width()
	m.trustMatrix(in.dst, t.Type)
	for first, lanes := range m.subgroups() {
		if !m.isWhole(in, lanes, in.a, in.b, in.c) {
			continue
		}
		now := visit{m.tick, m.matrixThread(first), in.site}
		m.eachElement(in, first, func(slot register, l lane, address uint32, inside bool, outside doubt) {
			value := mem.read(address, width)
			if t.Packed && t.Kind == scalar.I32 {
				value = uint32(int8(value))
			}
			m.row(in.dst + slot)[l] = value
			if m.anyDoubt || outside.bits != 0 {
				m.setDoubt(in.dst+slot, l, m.readThrough(outside, mem.doubtAt(address, width)))
			}
			if mem.shadow != nil && inside {
				m.watchRead(mem, address, now)
			}
		})
		m.work += 12 * int64(t.Scalars)
	}
}

func storeMatrix(m *Machine, in *instruction) {
	t, mem := in.access.matrix, &m.memories[in.access.variable]
	width := t.width()
	for first, lanes := range m.subgroups() {
		if !m.isWhole(in, lanes, in.a, in.b, in.c) || !m.mayWrite(in, lanes[0]) {
			continue
		}
		now := visit{m.tick, m.matrixThread(first), in.site}
		m.eachElement(in, first, func(slot register, l lane, address uint32, inside bool, outside doubt) {
			if !inside {
				if m.watch != nil {
					m.watch.outside(outside)
				}
				return
			}
			old := mem.read(address, width)
			mem.write(address, width, m.row(in.dst + slot)[l])
			if m.anyDoubt {
				m.storeDoubt(mem, address, width, m.doubtAt(in.dst+slot, l))
			}
			if mem.shadow != nil {
				m.watchWrite(mem, address, now, mem.read(address, width) != old)
			}
		})
		m.work += 16 * int64(t.Scalars)
	}
}

// collect gives the elements of one subgroup's matrix, with float16 widened.
func (m *Machine) collect(into *[]uint32, r register, first, n int, k scalar.Kind) []uint32 {
	elements := (*into)[:0]
	for ; len(elements) < n; r++ {
		elements = append(elements, m.row(r)[first:][:m.subgroup]...)
	}
	if k == scalar.F16 {
		operationOf(scalar.To(scalar.F32), k).all(elements, elements, elements, elements)
	}
	*into = elements
	return elements[:n]
}

// multiply makes dst = a * b + c. Floats are added up in float32.
func multiply(left, result *types.Type) func(*Machine, *instruction) {
	rows, inner, columns := left.Rows, left.Len, result.Len
	return func(m *Machine, in *instruction) {
		m.trustMatrix(in.dst, result)
		for first, lanes := range m.subgroups() {
			if !m.isWhole(in, lanes) {
				continue
			}
			a := m.collect(&m.matrices[0], in.a, first, rows*inner, left.Kind)
			b := m.collect(&m.matrices[1], in.b, first, inner*columns, left.Kind)
			sums := m.collect(&m.matrices[2], in.c, first, rows*columns, result.Kind)
			for i, factor := range a {
				addMultiple(sums[i/inner*columns:][:columns], factor, b[i%inner*columns:][:columns], left.Kind.IsFloat())
			}
			if result.Kind == scalar.F16 {
				operationOf(scalar.To(scalar.F16), scalar.F32).all(sums, sums, sums, sums)
			}
			for slot := 0; slot*m.subgroup < len(sums); slot++ {
				copy(m.row(in.dst + register(slot))[first:][:m.subgroup], sums[slot*m.subgroup:])
			}
			if m.anyDoubt {
				m.multiplyDoubts(in, first, rows, inner, columns)
			}
			m.work += int64(rows * inner * columns)
			if profile := m.dispatch.Profile; profile != nil {
				profile.at(m.sites[in.site]).FloatOperations += int64(2 * rows * inner * columns)
			}
		}
	}
}

func addMultiple(sums []uint32, factor uint32, row []uint32, isFloat bool) {
	if isFloat {
		lanewise(sums, sums, row, row, func(sum, x, _ uint32) uint32 { return bitsOf(float(sum) + float(factor)*float(x)) })
	} else {
		lanewise(sums, sums, row, row, func(sum, x, _ uint32) uint32 { return sum + factor*x })
	}
}

func (m *Machine) multiplyDoubts(in *instruction, first, rows, inner, columns int) {
	doubtOf := func(r register, e int) doubt { return m.doubtAt(r+register(e/m.subgroup), lane(first+e%m.subgroup)) }
	ofRow, ofColumn := make([]doubt, rows), make([]doubt, columns)
	for e := range rows * inner {
		ofRow[e/inner] = m.watch.graver(ofRow[e/inner], doubtOf(in.a, e))
	}
	for e := range inner * columns {
		ofColumn[e%columns] = m.watch.graver(ofColumn[e%columns], doubtOf(in.b, e))
	}
	for e := range rows * columns {
		d := m.watch.graver(m.watch.graver(ofRow[e/columns], ofColumn[e%columns]), doubtOf(in.c, e))
		m.setDoubt(in.dst+register(e/m.subgroup), lane(first+e%m.subgroup), d.whole())
	}
}
