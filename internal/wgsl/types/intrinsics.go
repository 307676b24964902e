package types

import (
	"slices"

	"example.com/wgslbench/internal/wgsl/scalar"
	"example.com/wgslbench/internal/wgsl/syntax"
)

// FillMatrix is the Name of the intrinsic that a subgroup matrix's constructor is.
const FillMatrix = "subgroupMatrixFill"

func (c catalogue) addIntrinsics() {
	c.intrinsic("workgroupBarrier storageBarrier textureBarrier", booleans, "->")
	c.intrinsic(`subgroupAdd subgroupInclusiveAdd subgroupExclusiveAdd subgroupMul subgroupInclusiveMul subgroupExclusiveMul
		subgroupMin subgroupMax subgroupBroadcastFirst quadSwapX quadSwapY quadSwapDiagonal`, numbers, "T -> T")
	c.intrinsic("subgroupAnd subgroupOr subgroupXor", words, "T -> T")
	c.intrinsic("subgroupAll subgroupAny", booleans, "bool -> bool")
	c.intrinsic("subgroupBallot", booleans, "bool -> vec4u")
	c.intrinsic("subgroupElect", booleans, "-> bool")
	c.intrinsic("subgroupBroadcast subgroupShuffle quadBroadcast", numbers, "T n -> T")
	c.intrinsic("subgroupShuffleXor subgroupShuffleUp subgroupShuffleDown", numbers, "T u32 -> T")
}

// atomicOperands is how many values each atomic function takes after its pointer.
var atomicOperands = map[string]int{
	"atomicLoad": 0, "atomicStore": 1, "atomicAdd": 1, "atomicSub": 1, "atomicMax": 1, "atomicMin": 1,
	"atomicAnd": 1, "atomicOr": 1, "atomicXor": 1, "atomicExchange": 1, "atomicCompareExchangeWeak": 2,
}

// memoryIntrinsic checks a built-in function whose first argument is a pointer.
func (s *Scope) memoryIntrinsic(line int, name string, args []*Expr) *Expr {
	e := &Expr{Form: Intrinsic, Name: name, Line: line, Args: args}
	pointer := args[0].Type
	target := pointer.Elem
	operands, isAtomic := atomicOperands[name]
	switch {
	case len(args) != 1+operands:
		noOverload(line, name, args)
	case name == "arrayLength" && target.Class == Array && target.Len == 0 && pointer.Space == InStorage:
		e.Type = scalarOf(scalar.U32)
	case name == "workgroupUniformLoad" && pointer.Space == InWorkgroup && target.Class == Atomic:
		e.Type = target.Elem
	case name == "workgroupUniformLoad" && pointer.Space == InWorkgroup:
		e.Type = s.constructible(line, target)
	case !isAtomic || target.Class != Atomic || !pointer.Writable:
		noOverload(line, name, args)
	case name == "atomicCompareExchangeWeak":
		e.Type = pairOf(name, Field{Name: "old_value", Type: target.Elem}, Field{Name: "exchanged", Type: scalarOf(scalar.Bool)})
	case name != "atomicStore":
		e.Type = target.Elem
	}
	for i := 1; i < len(args); i++ {
		args[i] = s.convert(args[i], target.Elem)
	}
	return e
}

// matrixIntrinsic checks a function on subgroup matrices. The arguments of a load become (pointer, offset, byColumns, stride),
// and those of a store (pointer, offset, matrix, byColumns, stride), whether the layout was an argument or in the template list.
func (s *Scope) matrixIntrinsic(callee *syntax.Ident, args []*Expr) *Expr {
	line, name, template := callee.Line(), callee.Name, callee.Template
	s.need(line, matrixExtension)
	if len(template) > 0 && len(args) > 0 {
		if layout := syntax.Spell(template[len(template)-1]); layout == "row_major" || layout == "col_major" {
			args = slices.Insert(args, len(args)-1, Number(scalar.Bool, float64(scalar.FromBool(layout == "col_major"))))
			template = template[:len(template)-1]
		}
	}
	e := &Expr{Form: Intrinsic, Name: name, Line: line, Args: args}
	fits := false
	switch name {
	case "subgroupMatrixLoad":
		if len(template) == 1 && len(args) == 4 {
			e.Type = s.typeOf(template[0])
			fits = s.matrixTransfer(e.Type, args)
		}
	case "subgroupMatrixStore":
		fits = len(args) == 5 && args[0].Type.Writable && s.matrixTransfer(args[2].Type, args)
	case "subgroupMatrixMultiply":
		if len(template) == 1 && len(args) == 2 && args[0].Type.Role == "left" && args[1].Type.Role == "right" {
			e.Type = s.subgroupMatrix("result", template[0], args[1].Type.Len, args[0].Type.Rows)
			e.Name, e.Args = "subgroupMatrixMultiplyAccumulate", append(args, s.construct(line, e.Type, nil))
			fits = multipliable(args[0].Type, args[1].Type, e.Type)
		}
	case "subgroupMatrixMultiplyAccumulate":
		if len(args) == 3 {
			e.Type = args[2].Type
			fits = multipliable(args[0].Type, args[1].Type, e.Type)
		}
	case "subgroupMatrixScalarAdd", "subgroupMatrixScalarSubtract", "subgroupMatrixScalarMultiply":
		if len(args) == 2 && args[0].Type.Class == SubgroupMatrix {
			e.Type, fits = args[0].Type, true
			args[1] = s.convert(args[1], e.Type.Elem)
		}
	}
	if !fits {
		noOverload(line, syntax.Spell(callee), args)
	}
	return e
}

// matrixTransfer converts the offset and the stride of a load or a store, and reports whether the rest fits.
func (s *Scope) matrixTransfer(matrix *Type, args []*Expr) bool {
	pointer, byColumns := args[0].Type, args[len(args)-2]
	for _, i := range []int{1, len(args) - 1} {
		if !args[i].IsInteger() {
			return false
		}
		args[i] = s.cast(args[i], scalarOf(scalar.U32))
	}
	inArray := pointer.Class == Pointer && pointer.Elem.Class == Array && pointer.Elem.Elem.Class <= Vector
	return matrix.Class == SubgroupMatrix && inArray && (pointer.Space == InStorage || pointer.Space == InWorkgroup) &&
		byColumns.Form == Constant && byColumns.Type.Is(scalarOf(scalar.Bool))
}

func multipliable(left, right, result *Type) bool {
	return left.Role == "left" && right.Role == "right" && result.Role == "result" &&
		left.Kind == right.Kind && left.Kind.IsFloat() == result.Kind.IsFloat() &&
		left.Len == right.Rows && left.Rows == result.Rows && right.Len == result.Len
}
