package types

import (
	"slices"

	"example.com/wgslbench/internal/wgsl/scalar"
	"example.com/wgslbench/internal/wgsl/syntax"
)

// place is what surrounds a statement.
type place struct {
	function              *Function
	mayBreak, mayContinue bool
	inContinuing          bool
}

func (s *Scope) body(fn *Function, body *syntax.Block) {
	inner := s.Inner()
	inner.place.function = fn
	for _, p := range fn.Parameters {
		inner.declareLocal(p.Line, p.Name, use(p))
	}
	fn.Body = inner.statements(body)
	if fn.Result != nil && goesOn(fn.Body) {
		syntax.Fail(fn.Line, "%s can reach its end without returning a value", fn.Name)
	}
}

// goesOn reports whether running can surely come out at the end of a block. Loops and switches get the benefit of the doubt.
func goesOn(b Block) bool {
	return !slices.ContainsFunc(b, func(s Stmt) bool {
		switch s := s.(type) {
		case *Return, *Switch:
			return true
		case *Loop:
			return s.Condition == nil
		case *If:
			return !goesOn(s.Then) && !goesOn(s.Else)
		case Block:
			return !goesOn(s)
		}
		return false
	})
}

func use(v *Variable) *Expr { return &Expr{Form: Use, Type: v.Type, Line: v.Line, Variable: v} }

func (s *Scope) declareLocal(line int, name string, meaning *Expr) {
	if s.names[name] != nil {
		syntax.Fail(line, "'%s' is declared twice", name)
	}
	s.Define(name, meaning)
}

// statements checks a block's statements in this scope.
func (s *Scope) statements(b *syntax.Block) (list Block) {
	for _, stmt := range b.List {
		list = append(list, s.statement(stmt)...)
	}
	return list
}

// statement gives no statement for one that is done with at compile time, and else one.
func (s *Scope) statement(stmt syntax.Stmt) Block {
	switch stmt := stmt.(type) {
	case *syntax.Block:
		return Block{s.Inner().statements(stmt)}
	case *syntax.Variable:
		return s.local(stmt)
	case *syntax.Call:
		return Block{s.call(stmt)}
	case *syntax.Assign:
		return Block{s.assign(stmt)}
	case *syntax.If:
		return Block{&If{s.condition(stmt.Condition), s.Inner().statements(stmt.Then), s.statement(stmt.Else)}}
	case *syntax.Switch:
		return Block{s.switchStatement(stmt)}
	case *syntax.Loop:
		return Block{s.Inner().loop(stmt)}
	case *syntax.Jump:
		return Block{s.jump(stmt)}
	case *syntax.Return:
		return Block{s.returnStatement(stmt)}
	case *syntax.Assert:
		s.assert(stmt)
	}
	return nil
}

func (s *Scope) assert(a *syntax.Assert) {
	if holds := s.condition(a.Condition); holds.Form != Constant || holds.Value[0] == 0 {
		syntax.Fail(a.Line(), "const_assert %s does not hold", syntax.Spell(a.Condition))
	}
}

func (s *Scope) local(d *syntax.Variable) Block {
	if d.Keyword == "const" {
		s.declareLocal(d.Line(), d.Name, s.constantOf(d))
		return nil
	}
	v := s.variable(d)
	if d.Keyword == "var" && v.Type.Space != InFunction {
		syntax.Fail(d.Line(), "a var in a function cannot be in the address space %s", v.Type.Space)
	}
	s.declareLocal(d.Line(), d.Name, use(v))
	return Block{v}
}

// variable checks a var or a let.
func (s *Scope) variable(d *syntax.Variable) *Variable {
	v := &Variable{Name: d.Name, Line: d.Line()}
	switch {
	case d.Value != nil && d.Type != nil:
		v.Type = s.typeOf(d.Type)
		v.Value = s.convert(s.value(d.Value), v.Type)
	case d.Value != nil:
		v.Value = s.concrete(s.value(d.Value))
		v.Type = v.Value.Type
	case d.Type != nil && d.Keyword == "var":
		v.Type = s.typeOf(d.Type)
	default:
		syntax.Fail(d.Line(), "%s needs a value", d.Name)
	}
	if d.Keyword == "let" {
		return v
	}
	words := d.Space
	if len(words) == 0 {
		words = []string{string(InFunction)}
	}
	content := v.Type
	v.Type = view(d.Line(), Reference, content, words)
	switch space := v.Type.Space; {
	case space == InFunction || space == InPrivate:
		s.constructible(d.Line(), content)
	case content.Class == Pointer || content.Role != "" || space != InStorage && !content.hasLength():
		syntax.Fail(d.Line(), "the address space %s cannot hold %s", space, content)
	}
	return v
}

func (s *Scope) assign(a *syntax.Assign) Stmt {
	if a.Target == nil {
		return s.value(a.Value)
	}
	target, picks := s.target(a.Target)
	if target.Type.Class != Reference || !target.Type.Writable {
		syntax.Fail(a.Line(), "%s cannot be assigned to", syntax.Spell(a.Target))
	}
	if a.Op == "" && picks == nil {
		return &Assign{target, s.convert(s.value(a.Value), s.constructible(a.Line(), target.Type.Elem))}
	}
	// The target is worked out once, however often it is used.
	place := &Variable{Line: a.Line(), Type: target.Type, Value: target}
	old, value := use(place), s.value(a.Value)
	if picks != nil {
		old = s.swizzle(a.Line(), old, picks)
	}
	if a.Op != "" {
		value = s.binary(a.Line(), a.Op, s.load(old), value)
	}
	value = s.convert(value, held(old))
	if picks == nil {
		return Block{place, &Assign{use(place), value}}
	}
	parts := &Variable{Line: a.Line(), Type: value.Type, Value: value}
	steps := Block{place, parts}
	for i, pick := range picks {
		steps = append(steps, &Assign{s.swizzle(a.Line(), use(place), []int{pick}), s.swizzle(a.Line(), use(parts), []int{i})})
	}
	return steps
}

// target checks the left side of an assignment. For a swizzle of several components, it gives the vector and those.
func (s *Scope) target(e syntax.Expr) (target *Expr, picks []int) {
	m, isMember := e.(*syntax.Member)
	if !isMember {
		return s.expr(e), nil
	}
	whole := follow(s.expr(m.X))
	if picks := components(held(whole), m.Name); len(picks) > 1 {
		return whole, picks
	}
	return s.member(m.Line(), whole, m.Name), nil
}

func (s *Scope) switchStatement(stmt *syntax.Switch) *Switch {
	all := []*Expr{s.value(stmt.Selector)}
	defaults := 0
	for _, c := range stmt.Cases {
		for _, e := range c.Values {
			all = append(all, s.constant(e))
		}
		defaults += int(scalar.FromBool(c.IsDefault))
	}
	t := scalarOf(commonKind(all).Concrete())
	if !t.Kind.IsInteger() || defaults != 1 {
		syntax.Fail(stmt.Line(), "a switch needs an integer, and one default")
	}
	checked, values := &Switch{Selector: s.convert(all[0], t)}, all[1:]
	for _, c := range stmt.Cases {
		inner := s.Inner()
		inner.place.mayBreak = true
		clause := Case{IsDefault: c.IsDefault, Body: inner.statements(c.Body)}
		for _, value := range values[:len(c.Values)] {
			clause.Values = append(clause.Values, s.convert(value, t).Value[0])
		}
		checked.Cases, values = append(checked.Cases, clause), values[len(c.Values):]
	}
	return checked
}

func (s *Scope) loop(stmt *syntax.Loop) Block {
	start := s.statement(stmt.Init)
	l := &Loop{Line: stmt.Line(), Continuing: s.Inner().statement(stmt.Update)}
	if stmt.Condition != nil {
		l.Condition = s.condition(stmt.Condition)
	}
	body := s.Inner()
	body.place.mayBreak, body.place.mayContinue, body.place.inContinuing = true, true, false
	l.Body = body.statements(stmt.Body)
	if stmt.Continuing != nil {
		end := body.Inner()
		end.place.mayBreak, end.place.mayContinue, end.place.inContinuing = false, false, true
		l.Continuing = end.statements(stmt.Continuing)
	}
	return append(start, l)
}

func (s *Scope) jump(j *syntax.Jump) Stmt {
	switch {
	case j.Condition != nil && s.place.inContinuing:
		return &If{Condition: s.condition(j.Condition), Then: Block{&Break{}}}
	case j.Keyword == "break" && j.Condition == nil && s.place.mayBreak:
		return &Break{}
	case j.Keyword == "continue" && s.place.mayContinue:
		return &Continue{}
	}
	syntax.Fail(j.Line(), "this %s cannot stand here", j.Keyword)
	return nil
}

func (s *Scope) returnStatement(r *syntax.Return) *Return {
	result := s.place.function.Result
	if (r.Value == nil) != (result == nil) {
		syntax.Fail(r.Line(), "this return does not fit the result of %s", s.place.function.Name)
	}
	if result == nil {
		return &Return{}
	}
	return &Return{s.convert(s.value(r.Value), result)}
}
