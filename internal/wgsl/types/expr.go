package types

import (
	"slices"
	"strconv"
	"strings"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/wgsl/scalar"
	"example.com/wgslbench/internal/wgsl/syntax"
)

// value checks an expression, and loads it if it is a reference.
func (s *Scope) value(e syntax.Expr) *Expr { return s.load(s.expr(e)) }

func (s *Scope) values(list []syntax.Expr) []*Expr {
	return lists.Map(list, s.value)
}

func (s *Scope) load(e *Expr) *Expr {
	if e.Type.Class != Reference {
		return e
	}
	if e.Type.Space == InStorage {
		s.storageLoads = append(s.storageLoads, e)
	}
	return &Expr{Form: Load, Type: s.constructible(e.Line, e.Type.Elem), Line: e.Line, Args: []*Expr{e}}
}

func (s *Scope) expr(e syntax.Expr) *Expr {
	switch e := e.(type) {
	case *syntax.Literal:
		return s.literal(e)
	case *syntax.Unary:
		return s.unary(e)
	case *syntax.Binary:
		if e.Op == "&&" || e.Op == "||" {
			return s.logical(e)
		}
		return s.binary(e.Line(), e.Op, s.value(e.X), s.value(e.Y))
	case *syntax.Index:
		return s.element(e.Line(), follow(s.expr(e.X)), s.value(e.Index))
	case *syntax.Member:
		return s.member(e.Line(), follow(s.expr(e.X)), e.Name)
	case *syntax.Call:
		call := s.call(e)
		if call.Type == nil {
			syntax.Fail(e.Line(), "%s gives no value", e.Callee.Name)
		}
		return call
	}
	name := e.(*syntax.Ident)
	o := s.lookup(name)
	if o == nil || o.expr == nil || name.Template != nil {
		syntax.Fail(e.Line(), "no value is called '%s'", syntax.Spell(e))
	}
	use := *o.expr
	use.Line = e.Line()
	return &use
}

func (s *Scope) literal(e *syntax.Literal) *Expr {
	k, bits, ok := readLiteral(e.Text)
	if !ok {
		syntax.Fail(e.Line(), "%s is not a number that its type can hold", e.Text)
	}
	s.needKind(e.Line(), k)
	return &Expr{Type: scalarOf(k), Line: e.Line(), Value: []uint64{bits}}
}

var suffixes = map[byte]scalar.Kind{'i': scalar.I32, 'u': scalar.U32, 'f': scalar.F32, 'h': scalar.F16}

func readLiteral(text string) (k scalar.Kind, bits uint64, ok bool) {
	if text == "true" || text == "false" {
		return scalar.Bool, scalar.FromBool(text == "true"), true
	}
	text = strings.ToLower(text)
	isHex := strings.HasPrefix(text, "0x")
	hasExponent := strings.Contains(text, "p") || !isHex && strings.Contains(text, "e")
	k = scalar.AbstractInt
	if hasExponent || strings.Contains(text, ".") {
		k = scalar.AbstractFloat
	}
	endsInDigitF := isHex && !hasExponent && strings.HasSuffix(text, "f")
	if wanted, has := suffixes[text[len(text)-1]]; has && !endsInDigitF {
		k, text = wanted, text[:len(text)-1]
	}
	if k.IsInteger() {
		n, err := strconv.ParseInt(text, 0, 64)
		return k, k.FromInt(n), err == nil && (k == scalar.AbstractInt || k.Holds(float64(n)))
	}
	if isHex && !hasExponent {
		text += "p0"
	}
	f, err := strconv.ParseFloat(text, 64)
	return k, k.FromFloat(f), err == nil && k.Holds(f)
}

// asView gives the same place as a pointer or as a reference.
func asView(e *Expr, class Class) *Expr {
	view := *e
	view.Type = viewOf(class, e.Type.Elem, e.Type.Space, e.Type.Writable)
	return &view
}

// follow turns a pointer into a reference, as indexing does.
func follow(e *Expr) *Expr {
	if e.Type.Class == Pointer {
		return asView(e, Reference)
	}
	return e
}

func (s *Scope) unary(e *syntax.Unary) *Expr {
	switch x := s.expr(e.X); {
	case e.Op == "&" && x.Type.Class == Reference:
		return asView(x, Pointer)
	case e.Op == "*" && x.Type.Class == Pointer:
		return follow(x)
	case e.Op == "!" && s.Loose:
		return s.apply(e.Line(), "unary !", s.loosely(s.load(x), scalar.Bool))
	default:
		return s.apply(e.Line(), "unary "+e.Op, s.load(x))
	}
}

func (s *Scope) binary(line int, op string, x, y *Expr) *Expr {
	a, b := x.Type.Kind, y.Type.Kind
	switch isShift := op == "<<" || op == ">>"; {
	case op == "*" && (x.Type.Class == Matrix || y.Type.Class == Matrix) && x.Type.Class != Scalar && y.Type.Class != Scalar:
		return s.matrixProduct(line, x, y)
	case s.Loose && isShift:
		y = s.loosely(y, scalar.U32)
	case s.Loose && !a.ConvertsTo(b) && !b.ConvertsTo(a):
		k := max(a, b, scalar.I32)
		if a.IsFloat() || b.IsFloat() {
			k = scalar.F32
		}
		x, y = s.loosely(x, k), s.loosely(y, k)
	}
	return s.apply(line, op, x, y)
}

// loosely converts a scalar to any kind.
func (s *Scope) loosely(e *Expr, k scalar.Kind) *Expr {
	if e.Type.Class != Scalar {
		return e
	}
	return s.cast(e, scalarOf(k))
}

func (s *Scope) condition(e syntax.Expr) *Expr {
	value := s.value(e)
	if s.Loose {
		value = s.loosely(value, scalar.Bool)
	}
	return s.convert(value, scalarOf(scalar.Bool))
}

// logical does not look at a right side that a constant left side rules out, since that may index past an end or divide by zero.
func (s *Scope) logical(e *syntax.Binary) *Expr {
	x := s.condition(e.X)
	if x.Form == Constant && (x.Value[0] == 1) == (e.Op == "||") {
		return x
	}
	y := s.condition(e.Y)
	if x.Form == Constant {
		return y
	}
	form := LogicalAnd
	if e.Op == "||" {
		form = LogicalOr
	}
	return &Expr{Form: form, Type: x.Type, Line: e.Line(), Args: []*Expr{x, y}}
}

// held is the type of a value, or of what a reference refers to.
func held(e *Expr) *Type {
	if e.Type.Class == Reference {
		return e.Type.Elem
	}
	return e.Type
}

// partOf is the type of a part of e: a reference if e is one.
func partOf(e *Expr, part *Type) *Type {
	if e.Type.Class == Reference {
		return viewOf(Reference, part, e.Type.Space, e.Type.Writable)
	}
	return part
}

func (s *Scope) element(line int, x, index *Expr) *Expr {
	whole := held(x)
	switch {
	case whole.Class != Vector && whole.Class != Matrix && whole.Class != Array:
		syntax.Fail(line, "%s cannot be indexed", whole)
	case !index.IsInteger():
		syntax.Fail(line, "an index must be an integer, not %s", index.Type)
	case index.Form != Constant:
		x = s.concrete(x)
	case index.Float() < 0 || whole.Len > 0 && index.Float() >= float64(whole.Len):
		syntax.Fail(line, "the index %v is outside %s", index.Float(), whole)
	case x.Form == Constant:
		n := whole.Elem.Scalars
		return &Expr{Type: whole.Elem, Line: line, Value: x.Value[int(index.Float())*n:][:n]}
	}
	return &Expr{Form: Element, Type: partOf(x, held(x).Elem), Line: line, Args: []*Expr{x, s.concrete(index)}}
}

func (s *Scope) member(line int, x *Expr, name string) *Expr {
	whole := held(x)
	if picks := components(whole, name); picks != nil {
		return s.swizzle(line, x, picks)
	}
	i := slices.IndexFunc(whole.Fields, func(f Field) bool { return f.Name == name })
	if i < 0 {
		syntax.Fail(line, "%s has no member '%s'", whole, name)
	}
	t := whole.Fields[i].Type
	if x.Form != Constant {
		return &Expr{Form: Member, Type: partOf(x, t), Line: line, Args: []*Expr{x}, Picks: []int{i}}
	}
	rest := x.Value
	for _, before := range whole.Fields[:i] {
		rest = rest[before.Type.Scalars:]
	}
	return &Expr{Type: t, Line: line, Value: rest[:t.Scalars]}
}

// components reads a swizzle, or gives nil if the name is none for the type.
func components(t *Type, name string) (picks []int) {
	for _, letters := range []string{"xyzw", "rgba"} {
		if t.Class == Vector && len(name) <= 4 && strings.Trim(name, letters[:t.Len]) == "" {
			for _, letter := range name {
				picks = append(picks, strings.IndexRune(letters, letter))
			}
		}
	}
	return picks
}

func (s *Scope) swizzle(line int, x *Expr, picks []int) *Expr {
	if len(picks) == 1 {
		return s.element(line, x, Number(scalar.U32, float64(picks[0])))
	}
	x = s.load(x)
	e := &Expr{Type: vectorOf(x.Type.Kind, len(picks)), Line: line}
	if x.Form != Constant {
		e.Form, e.Args, e.Picks = Swizzle, []*Expr{x}, picks
		return e
	}
	for _, i := range picks {
		e.Value = append(e.Value, x.Value[i])
	}
	return e
}
