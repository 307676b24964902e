package interp

import (
	"math/bits"
	"slices"

	"example.com/wgslbench/internal/wgsl"
	"example.com/wgslbench/internal/wgsl/syntax"
	"example.com/wgslbench/internal/wgsl/types"
)

// compiler hands out registers as a stack. Each statement gives back what it took, but for a declaration, whose block does.
type compiler struct {
	*Shader
	source   Source
	subgroup int

	top    register
	known  map[uint32]register
	tables map[string]register
	values map[*types.Variable][]register
	places map[*types.Variable]place

	frame           frame
	calling         []*types.Function
	line            int
	site            site
	inHelper        bool
	siteOf          map[wgsl.Origin]site
	effort, nesting int
}

// frame is where the jumps of a statement lead.
type frame struct {
	breaks, continues, returns *label
	result                     register
}

// label collects the jumps to a place that is yet to come.
type label []int

func (c *compiler) spend(effort int) {
	c.effort += effort
	if c.effort > maxEffort || c.nesting > maxNesting {
		syntax.Fail(c.line, "the shader is too large or too deeply nested, once its calls are written out")
	}
}

func (c *compiler) emit(in instruction) {
	c.spend(1)
	in.site = c.site
	c.code = append(c.code, in)
}

func (c *compiler) jumpTo(l *label) { c.leave(l, instruction{run: jump}) }

// unless sends the threads for which a condition is false to a label.
func (c *compiler) unless(condition register, l *label) {
	c.leave(l, instruction{run: branch, a: condition})
}

func (c *compiler) leave(l *label, in instruction) {
	*l = append(*l, len(c.code))
	c.emit(in)
}

func (c *compiler) arrive(l *label) {
	for _, pc := range *l {
		c.code[pc].n = int32(len(c.code))
	}
}

// take gives the first of n new registers.
func (c *compiler) take(n int) register {
	c.spend(n / 16)
	first := c.top
	c.top += register(n)
	c.registers = max(c.registers, int(c.top))
	return first
}

func series(first register, n int) []register {
	all := make([]register, n)
	for i := range all {
		all[i] = first + register(i)
	}
	return all
}

// slots is the number of registers that a value takes. A subgroup matrix is spread over the threads of a subgroup.
func (c *compiler) slots(t *types.Type) (n int) {
	switch t.Class {
	case types.SubgroupMatrix:
		return (t.Scalars + c.subgroup - 1) / c.subgroup
	case types.Array:
		return t.Len * c.slots(t.Elem)
	case types.Struct:
		return c.slotsBefore(t, len(t.Fields))
	}
	return t.Scalars
}

func (c *compiler) slotsBefore(t *types.Type, field int) (n int) {
	c.spend(field)
	for _, f := range t.Fields[:field] {
		n += c.slots(f.Type)
	}
	return n
}

func (c *compiler) entry(e *types.Entry) {
	c.constant(0)
	c.locate(e.Line)
	for _, p := range e.Parameters {
		if p.Type.Class != types.Struct {
			c.values[p] = c.input(p.Builtin, p.Type)
		}
		for _, f := range p.Type.Fields {
			c.values[p] = append(c.values[p], c.input(f.Builtin, f.Type)...)
		}
	}
	for _, v := range e.Globals {
		if v.Type.Space == types.InPrivate {
			c.declare(v)
			continue
		}
		c.places[v] = place{variable: len(c.variables), dynamic: zero, name: v.Name}
		c.variables = append(c.variables, &variable{Variable: v, cellShift: bits.TrailingZeros(uint(c.leastAlignment(v.Type.Elem)))})
		if v.Type.Space == types.InWorkgroup {
			c.WorkgroupBytes += (v.Type.Elem.Size + 15) &^ 15
		}
	}
	if c.WorkgroupBytes > maxWorkgroupBytes {
		syntax.Fail(e.Line, "a workgroup may have %d bytes of memory, not %d", maxWorkgroupBytes, c.WorkgroupBytes)
	}
	c.inline(e.Function)
}

// leastAlignment is that of the scalars and vectors in a type.
func (c *compiler) leastAlignment(t *types.Type) int {
	if t.Class == types.Array {
		return c.leastAlignment(t.Elem)
	}
	c.spend(len(t.Fields))
	least := min(t.Align, 16)
	for _, f := range t.Fields {
		least = min(least, c.leastAlignment(f.Type))
	}
	return least
}

// inputTypes has the built-in values of a compute shader.
var inputTypes = map[string]string{
	"local_invocation_id": "vec3<u32>", "global_invocation_id": "vec3<u32>", "workgroup_id": "vec3<u32>", "num_workgroups": "vec3<u32>",
	"local_invocation_index": "u32", "global_invocation_index": "u32", "workgroup_index": "u32",
	"subgroup_invocation_id": "u32", "subgroup_size": "u32", "subgroup_id": "u32", "num_subgroups": "u32",
}

func (c *compiler) input(builtin string, t *types.Type) []register {
	if _, twice := c.inputs[builtin]; twice || inputTypes[builtin] != t.Name {
		syntax.Fail(c.line, "a compute shader has no input @builtin(%s) of type %s, or has it twice", builtin, t)
	}
	switch builtin {
	case "subgroup_invocation_id", "subgroup_size", "subgroup_id", "num_subgroups":
		c.UsesSubgroups = true
	}
	c.inputs[builtin] = c.take(t.Scalars)
	return series(c.inputs[builtin], t.Scalars)
}

// inline writes out a function whose parameters have their values, and gives its result.
func (c *compiler) inline(fn *types.Function) (result []register) {
	if slices.Contains(c.calling, fn) {
		syntax.Fail(c.line, "%s calls itself", fn.Name)
	}
	outer, line := c.frame, c.line
	c.frame, c.calling = frame{returns: &label{}, result: c.top}, append(c.calling, fn)
	if fn.Result != nil {
		result = series(c.take(c.slots(fn.Result)), c.slots(fn.Result))
	}
	c.block(fn.Body)
	c.arrive(c.frame.returns)
	c.frame, c.calling = outer, c.calling[:len(c.calling)-1]
	c.locate(line)
	return result
}
