package types

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/wgsl/scalar"
	"example.com/wgslbench/internal/wgsl/syntax"
)

const matrixExtension = "chromium_experimental_subgroup_matrix"

// named has the predeclared types that take no template list. Generic has the vectors and matrices that do, with abstract components.
var named, generic = func() (named, generic map[string]*Type) {
	named, generic = map[string]*Type{"bool": scalarOf(scalar.Bool)}, map[string]*Type{}
	for suffix, k := range map[string]scalar.Kind{"i": scalar.I32, "u": scalar.U32, "f": scalar.F32, "h": scalar.F16} {
		named[k.String()] = scalarOf(k)
		for rows := 2; rows <= 4; rows++ {
			name := fmt.Sprintf("vec%d", rows)
			named[name+suffix], generic[name] = vectorOf(k, rows), vectorOf(scalar.AbstractInt, rows)
			for columns := 2; columns <= 4 && k.IsFloat(); columns++ {
				name := fmt.Sprintf("mat%dx%d", columns, rows)
				named[name+suffix], generic[name] = matrixOf(k, columns, rows), matrixOf(scalar.AbstractFloat, columns, rows)
			}
		}
	}
	return named, generic
}()

// IsPredeclared reports whether a name is that of a built-in function that gives a constant, or of a scalar type.
func IsPredeclared(name string) bool { return named[name] != nil || builtins()[name] != nil }

func (s *Scope) typeOf(e syntax.Expr) *Type {
	var t *Type
	if name, isName := e.(*syntax.Ident); isName {
		t = s.findType(name)
	}
	if t == nil {
		syntax.Fail(e.Line(), "'%s' is not a type that a compute shader on buffers can use", syntax.Spell(e))
	}
	return t
}

// findType gives nil for a name that is not a type's.
func (s *Scope) findType(name *syntax.Ident) *Type {
	o, t := s.lookup(name), named[name.Name]
	switch {
	case name.Template != nil && o == nil:
		return s.instantiate(name)
	case name.Template != nil:
		return nil
	case o != nil:
		return o.typ
	case t != nil:
		s.needKind(name.Line(), t.Kind)
	}
	return t
}

func (s *Scope) instantiate(name *syntax.Ident) *Type {
	args, shape := name.Template, generic[name.Name]
	role, isMatrix := strings.CutPrefix(name.Name, "subgroup_matrix_")
	switch {
	case shape != nil && len(args) == 1:
		if elem := s.typeOf(args[0]); elem.Class == Scalar && (shape.Class == Vector || elem.Kind.IsFloat()) {
			return shape.withKind(elem.Kind)
		}
	case name.Name == "array" && len(args) <= 2:
		return s.array(args)
	case name.Name == "atomic" && len(args) == 1:
		if elem := s.typeOf(args[0]); elem.Class == Scalar && elem.Kind.IsInteger() {
			return &Type{Class: Atomic, Name: "atomic<" + elem.Name + ">", Kind: elem.Kind, Elem: elem, Size: 4, Align: 4, Scalars: 1}
		}
	case name.Name == "ptr" && len(args) >= 2:
		spaceAndAccess := slices.Concat(args[:1], args[2:])
		return view(name.Line(), Pointer, s.typeOf(args[1]), lists.Map(spaceAndAccess, syntax.Spell))
	case isMatrix && len(args) == 3 && slices.Contains([]string{"left", "right", "result"}, role):
		s.need(name.Line(), matrixExtension)
		return s.subgroupMatrix(role, args[0], s.count(args[1], 1, 256), s.count(args[2], 1, 256))
	}
	return nil
}

func (s *Scope) array(args []syntax.Expr) *Type {
	elem, n := s.typeOf(args[0]), 0
	if elem.Class == Pointer || !elem.hasLength() {
		syntax.Fail(args[0].Line(), "an array cannot hold %s", elem)
	}
	if len(args) == 2 {
		n = s.count(args[1], 1, maxTypeBytes/roundUp(elem.Size, elem.Align))
	}
	return shallow(args[0].Line(), arrayOf(elem, n))
}

// shallow refuses arrays that nest so deep that their names, or a walk over them, would take long.
func shallow(line int, t *Type) *Type {
	if strings.Count(t.Name, "<") > maxNesting {
		syntax.Fail(line, "arrays nest deeper than %d", maxNesting)
	}
	return t
}

// view makes a pointer or a reference from an address space and perhaps an access mode.
func view(line int, class Class, elem *Type, words []string) *Type {
	switch spelling := strings.Join(words, ", "); spelling {
	case "function", "private", "workgroup", "function, read_write", "private, read_write", "workgroup, read_write", "storage, read_write":
		return viewOf(class, elem, Space(words[0]), true)
	case "uniform", "immediate", "storage", "storage, read":
		return viewOf(class, elem, Space(words[0]), false)
	default:
		syntax.Fail(line, "<%s> is not an address space with an access mode that it allows", spelling)
		return nil
	}
}

func (s *Scope) subgroupMatrix(role string, component syntax.Expr, columns, rows int) *Type {
	t := &Type{Class: SubgroupMatrix, Role: role, Len: columns, Rows: rows, Size: 4, Align: 4, Scalars: columns * rows, Constructible: true}
	spelling := syntax.Spell(component)
	t.Kind, t.Packed = map[string]scalar.Kind{"i8": scalar.I32, "u8": scalar.U32}[spelling], true
	if t.Kind == scalar.Bool {
		elem := s.typeOf(component)
		if elem.Class != Scalar || elem.Kind == scalar.Bool {
			syntax.Fail(component.Line(), "a subgroup matrix cannot hold %s", elem)
		}
		t.Kind, t.Packed, spelling = elem.Kind, false, elem.Name
	}
	t.Elem, t.Name = scalarOf(t.Kind), fmt.Sprintf("subgroup_matrix_%s<%s, %d, %d>", role, spelling, columns, rows)
	return t
}

func (s *Scope) structure(d *syntax.Struct) *Type {
	if len(d.Members) == 0 {
		syntax.Fail(d.Line(), "a struct needs a member")
	}
	t := &Type{Class: Struct, Name: d.Name, Constructible: true}
	for i, m := range d.Members {
		member := s.typeOf(m.Type)
		align, size := s.attribute(&m.Header, "align", member.Align), s.attribute(&m.Header, "size", member.Size)
		switch {
		case member.Class == Pointer || !member.hasLength() && (member.Class == Struct || i < len(d.Members)-1):
			syntax.Fail(m.Line(), "this member cannot have the type %s", member)
		case bits.OnesCount(uint(align)) != 1 || align < member.Align || size < member.Size:
			syntax.Fail(m.Line(), "%s cannot have the alignment %d and the size %d", member, align, size)
		}
		t.add(Field{Name: m.Name, Type: member, Builtin: builtinOf(m)}, align, size)
		if t.Size > maxTypeBytes {
			syntax.Fail(m.Line(), "%s is larger than %d bytes", d.Name, maxTypeBytes)
		}
	}
	t.Size = roundUp(t.Size, t.Align)
	return t
}

// constructible fails unless there can be values of a type.
func (s *Scope) constructible(line int, t *Type) *Type {
	if !t.Constructible {
		syntax.Fail(line, "there are no values of type %s", t)
	}
	return s.valueType(line, t)
}

func (s *Scope) valueType(line int, t *Type) *Type {
	if t.Scalars > maxScalars {
		syntax.Fail(line, "a value of type %s has over %d scalars", t, maxScalars)
	}
	return t
}
