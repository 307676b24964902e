// Package types checks a parsed shader, and gives a tree in which every name is resolved, every conversion is written out,
// and every constant expression is a value. It also lays types out in memory.
//
// It checks only what is asked for and what that uses, and it covers what a compute shader on buffers can do.
// It refuses what has no meaning, but not all that a browser refuses: there is no analysis of uniformity or of aliasing.
package types

import (
	"fmt"

	"example.com/wgslbench/internal/wgsl/scalar"
)

// Class is the sort of a type.
type Class uint8

// The classes.
const (
	Scalar Class = iota
	Vector
	Matrix
	Array
	Struct
	Atomic
	SubgroupMatrix
	Pointer
	// Reference is the type of a variable's name, and of whatever else can be assigned to.
	Reference
)

// Space is an address space.
type Space string

// The address spaces.
const (
	InFunction  Space = "function"
	InPrivate   Space = "private"
	InWorkgroup Space = "workgroup"
	InUniform   Space = "uniform"
	InStorage   Space = "storage"
	InImmediate Space = "immediate"
)

// Type is a WGSL type.
type Type struct {
	Class Class
	// Name is its full spelling, which no other type of its class has.
	Name string
	// Kind is the scalar that it is made of. It means nothing for a struct.
	Kind scalar.Kind
	// Elem is a vector's component, a matrix's column, an array's element, or what is pointed to or held.
	Elem *Type
	// Len counts the Elems, or a subgroup matrix's columns. It is 0 for an array whose length the buffer gives.
	Len    int
	Fields []Field

	// Size and Align are in bytes. An array without a length counts as one element.
	Size, Align int
	// Scalars is the number of scalars in a value.
	Scalars int
	// Constructible says that there are values of the type, and not only variables.
	Constructible bool

	// Space and Writable belong to pointers and references.
	Space    Space
	Writable bool

	// Role, Rows and Packed belong to subgroup matrices. The role is "left", "right" or "result".
	// Packed says that an integer component is one byte in memory.
	Role   string
	Rows   int
	Packed bool
}

// Field is a member of a struct.
type Field struct {
	Name   string
	Type   *Type
	Offset int // in bytes
	// Builtin names the built-in value that an entry point gets in it.
	Builtin string
}

func (t *Type) String() string { return t.Name }

// Is reports whether two types are the same.
func (t *Type) Is(other *Type) bool { return t.Class == other.Class && t.Name == other.Name }

// Stride is the distance in bytes between the elements of an array, a matrix or a vector.
func (t *Type) Stride() int { return roundUp(t.Elem.Size, t.Elem.Align) }

// Leaves calls visit for each scalar, vector and atomic in a type, in order, with its offset in bytes.
func (t *Type) Leaves(offset int, visit func(leaf *Type, offset int)) {
	switch t.Class {
	case Matrix, Array:
		for i := range t.Len {
			t.Elem.Leaves(offset+i*t.Stride(), visit)
		}
	case Struct:
		for _, f := range t.Fields {
			f.Type.Leaves(offset+f.Offset, visit)
		}
	default:
		visit(t, offset)
	}
}

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }

// shapes has each kind's scalar type at 1, and its vectors at 2 to 4.
var shapes = func() (all [scalar.F16 + 1][5]*Type) {
	for k := range scalar.Kind(len(all)) {
		one := &Type{Class: Scalar, Name: k.String(), Kind: k, Size: k.Size(), Align: k.Size(), Scalars: 1, Constructible: true}
		all[k][1] = one
		for n := 2; n <= 4; n++ {
			all[k][n] = &Type{
				Class: Vector, Name: fmt.Sprintf("vec%d<%s>", n, k), Kind: k, Elem: one, Len: n,
				Size: n * one.Size, Align: roundUp(n, 2) * one.Size, Scalars: n, Constructible: true,
			}
		}
	}
	return all
}()

func scalarOf(k scalar.Kind) *Type { return shapes[k][1] }

// vectorOf gives a scalar if n is 1.
func vectorOf(k scalar.Kind, n int) *Type { return shapes[k][n] }

func matrixOf(k scalar.Kind, columns, rows int) *Type {
	t := arrayOf(vectorOf(k, rows), columns)
	t.Class, t.Name = Matrix, fmt.Sprintf("mat%dx%d<%s>", columns, rows, k)
	return t
}

func arrayOf(elem *Type, n int) *Type {
	t := &Type{
		Class: Array, Name: fmt.Sprintf("array<%s, %d>", elem, n), Kind: elem.Kind, Elem: elem, Len: n,
		Align: elem.Align, Scalars: n * elem.Scalars, Constructible: n > 0 && elem.Constructible,
	}
	if n == 0 {
		t.Name = fmt.Sprintf("array<%s>", elem)
	}
	t.Size = max(n, 1) * t.Stride()
	return t
}

// viewOf makes a pointer or a reference.
func viewOf(class Class, elem *Type, space Space, writable bool) *Type {
	name, access := "ptr<", ", read>"
	if class == Reference {
		name = "ref<"
	}
	if writable {
		access = ", read_write>"
	}
	return &Type{Class: class, Name: name + string(space) + ", " + elem.Name + access, Elem: elem, Space: space, Writable: writable}
}

// add puts a member at the end of a struct, with the alignment and the size that it is to have there.
func (t *Type) add(f Field, align, size int) {
	f.Offset = roundUp(t.Size, align)
	t.Fields = append(t.Fields, f)
	t.Size, t.Align = f.Offset+size, max(t.Align, align)
	t.Scalars += f.Type.Scalars
	t.Constructible = t.Constructible && f.Type.Constructible
}

// pairOf is the struct that a built-in function with two results gives.
func pairOf(function string, first, second Field) *Type {
	t := &Type{Class: Struct, Name: fmt.Sprintf("__%s_result<%s>", function, first.Type), Constructible: true}
	for _, f := range []Field{first, second} {
		t.add(f, f.Type.Align, f.Type.Size)
	}
	return t
}

// withKind is the type of the same shape that is made of another scalar.
func (t *Type) withKind(k scalar.Kind) *Type {
	switch {
	case t.Kind == k:
		return t
	case t.Class == Scalar || t.Class == Vector:
		return vectorOf(k, t.Scalars)
	case t.Class == Matrix:
		return matrixOf(k, t.Len, t.Elem.Len)
	case t.Class == Array:
		return arrayOf(t.Elem.withKind(k), t.Len)
	}
	return t
}

// convertsTo reports whether a value of the type may stand where another is wanted.
func (t *Type) convertsTo(wanted *Type) bool {
	return t.Is(wanted) || t.Kind.IsAbstract() && t.Kind.ConvertsTo(wanted.Kind) && t.withKind(wanted.Kind).Is(wanted)
}

// hasLength reports whether the type's size is known without a buffer.
func (t *Type) hasLength() bool {
	if t.Class == Struct {
		return t.Fields[len(t.Fields)-1].Type.hasLength()
	}
	return t.Class != Array || t.Len > 0
}
