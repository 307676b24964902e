package interp

import (
	"example.com/wgslbench/internal/wgsl/scalar"
	"example.com/wgslbench/internal/wgsl/types"
)

func (c *compiler) block(b types.Block) {
	top := c.top
	c.statements(b)
	c.top = top
}

func (c *compiler) statements(b types.Block) {
	c.nesting++
	for _, s := range b {
		c.spend(1)
		if v, isDeclaration := s.(*types.Variable); isDeclaration {
			c.declare(v)
			continue
		}
		top := c.top
		c.statement(s)
		c.top = top
	}
	c.nesting--
}

func (c *compiler) declare(v *types.Variable) {
	c.locate(v.Line)
	// A reference with one for its value is the target of a compound assignment.
	if v.Type.Class != types.Reference || v.Value != nil && v.Value.Type.Class == types.Reference {
		c.bind(v, v.Value)
		return
	}
	n := c.slots(v.Type.Elem)
	first := c.take(n)
	if v.Value == nil {
		c.emit(instruction{run: zeroRegisters, dst: first, n: int32(n)})
	} else {
		c.move(copyRegisters, first, c.value(v.Value))
	}
	c.top = first + register(n)
	c.places[v] = place{variable: inRegisters, offset: int(first), dynamic: zero, name: v.Name}
}

// bind makes a name stand for the value of an expression, or for the place that it points to.
func (c *compiler) bind(v *types.Variable, e *types.Expr) {
	if e.Type.Class >= types.Pointer {
		c.places[v] = c.place(e)
	} else {
		c.values[v] = c.value(e)
	}
}

// move copies a value to consecutive registers, as many at once as lie side by side.
func (c *compiler) move(how func(*Machine, *instruction), to register, value []register) {
	for len(value) > 0 {
		n := consecutive(value)
		c.emit(instruction{run: how, dst: to, a: value[0], n: int32(n)})
		to, value = to+register(n), value[n:]
	}
}

// consecutive counts the registers at the start of a value that lie side by side.
func consecutive(value []register) int {
	n := 1
	for n < len(value) && value[n] == value[0]+register(n) {
		n++
	}
	return n
}

func (c *compiler) statement(s types.Stmt) {
	switch s := s.(type) {
	case types.Block:
		c.block(s)
	case *types.Expr:
		if s.Type == nil || s.Type.Class < types.Pointer {
			c.value(s)
		}
	case *types.Assign:
		target, value := c.place(s.Target), c.value(s.Value)
		c.locate(s.Target.Line)
		c.store(target, s.Value.Type, value)
	case *types.If:
		c.choose(c.value(s.Condition)[0], func() { c.block(s.Then) }, s.Else)
	case *types.Switch:
		c.switchStatement(s)
	case *types.Loop:
		c.loop(s)
	case *types.Break:
		c.jumpTo(c.frame.breaks)
	case *types.Continue:
		c.jumpTo(c.frame.continues)
	case *types.Return:
		if s.Value != nil {
			c.move(assignRegisters, c.frame.result, c.value(s.Value))
		}
		c.jumpTo(c.frame.returns)
	}
}

func (c *compiler) choose(condition register, then func(), otherwise types.Block) {
	if condition == zero {
		c.block(otherwise)
		return
	}
	if condition < 0 {
		then()
		return
	}
	var second, end label
	c.unless(condition, &second)
	then()
	if len(otherwise) > 0 {
		c.jumpTo(&end)
	}
	c.arrive(&second)
	c.block(otherwise)
	c.arrive(&end)
}

func (c *compiler) switchStatement(s *types.Switch) {
	selector, outer := c.value(s.Selector)[0], c.frame
	c.frame.breaks = &label{}
	var last types.Block
	for _, clause := range s.Cases {
		if clause.IsDefault {
			last = clause.Body
			continue
		}
		c.locate(s.Selector.Line)
		matches := zero
		for _, value := range clause.Values {
			matches = c.apply(scalar.Or, scalar.Bool, matches, c.apply(scalar.Equal, scalar.U32, selector, c.constant(uint32(value))))
		}
		c.choose(matches, func() {
			c.block(clause.Body)
			c.jumpTo(c.frame.breaks)
		}, nil)
	}
	c.block(last)
	c.arrive(c.frame.breaks)
	c.frame = outer
}

func (c *compiler) loop(l *types.Loop) {
	start, outer := len(c.code), c.frame
	c.frame.breaks, c.frame.continues = &label{}, &label{}
	if l.Condition != nil {
		c.unless(c.value(l.Condition)[0], c.frame.breaks)
	}
	c.statements(l.Body)
	c.arrive(c.frame.continues)
	c.block(l.Continuing)
	c.locate(l.Line)
	c.emit(instruction{run: repeat, n: int32(start)})
	c.arrive(c.frame.breaks)
	c.frame = outer
}
