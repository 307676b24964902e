package plan

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/spell"
)

// In these two views a tensor has load and store helpers that hide its storage type.
const (
	scalarView = "scalar"
	vec4View   = "vec4"
)

// rawViews declare the buffer as an array of that WGSL type, with no helpers.
var rawViews = []string{
	"u32", "vec2u", "vec4u", "i32", "vec2i", "vec4i", "f32", "vec2f", "vec4f", "f16", "vec2h", "vec4h", "atomic<u32>", "atomic<i32>",
}

// boundTensor is a tensor in one view. helpers.wgsl reads its fields.
type boundTensor struct {
	Name    string
	Count   int
	Bits    int
	Type    string // what a load gives: f32, i32 or u32
	Element string // the array's element type
	Write   bool
	Vec4    bool
	Pack    string // the function that makes a word of two float16
	raw     bool
}

func bindTensor(t *casefile.Tensor, view string, write bool, d device.Info) (boundTensor, error) {
	b := boundTensor{Name: t.Name, Count: t.Count(), Bits: t.DType.Bits(), Type: "u32", Write: write, Vec4: view == vec4View, Pack: "pack2x16float"}
	if d.Software && !d.Has(device.ShaderF16) { // SwiftShader's makes NaN of an infinity, such as a mask's
		b.Pack = carefulPack
	}
	if t.DType.IsFloat() {
		b.Type = "f32"
	} else if t.DType.IsSigned() {
		b.Type = "i32"
	}
	switch {
	case slices.Contains(rawViews, view):
		b.Element, b.raw = view, true
	case view != scalarView && view != vec4View:
		return b, fmt.Errorf("unknown view %q%s", view, spell.Hint(view, append([]string{scalarView, vec4View}, rawViews...)))
	case b.Vec4 && b.Bits == 32:
		b.Element = "vec4<" + b.Type + ">"
	case b.Vec4 && t.DType == tensor.Float16:
		b.Element = "vec2u"
	case b.Vec4:
		return b, fmt.Errorf("the vec4 view needs float16 or a 32-bit type, but %s is %s", t.Name, t.DType)
	case b.Bits == 64:
		b.Element, b.raw = "vec2u", t.DType == tensor.Float64
	case b.Bits == 32:
		b.Element = b.Type
	case write && t.DType == tensor.Float16 && d.Has(device.ShaderF16):
		b.Element = "f16"
	case write:
		b.Element = "atomic<u32>" // neighbours in a word may belong to other threads
	default:
		b.Element = "u32"
	}
	return b, nil
}

func (t boundTensor) access() program.Access {
	if t.Write {
		return program.ReadWrite
	}
	return program.Read
}

func (t boundTensor) needsF16() bool { return t.Element == "f16" || strings.HasSuffix(t.Element, "h") }

// offers says why the tensor lacks a helper, or returns nil.
func (t boundTensor) offers(accessor string) error {
	switch {
	case t.raw:
		return fmt.Errorf("%s is a plain array<%s> here, which has no helpers", t.Name, t.Element)
	case strings.HasPrefix(accessor, "store") && !t.Write:
		return errors.New(`the step does not list this tensor under "writes"`)
	case accessor == "store" && t.Vec4:
		return errors.New("the vec4 view stores four elements at a time; use store4")
	case accessor == "index" && t.Type == "f32":
		return errors.New("an index needs an integer type")
	}
	return nil
}

// Word is the WGSL for the 32-bit word that holds element i of a narrow type.
func (t boundTensor) Word() string {
	if t.Vec4 {
		return t.Name + "[i / 4][i / 2 % 2]"
	}
	word := fmt.Sprintf("%s[i / %d]", t.Name, t.PerWord())
	if t.Write {
		return "atomicLoad(&" + word + ")"
	}
	return word
}

// PerWord is the number of elements of a narrow type in 32 bits.
func (t boundTensor) PerWord() int { return 32 / t.Bits }

// Tail is the number of elements after the last whole group of four.
func (t boundTensor) Tail() int { return t.Count % 4 }

// Whole is the number of elements before the tail.
func (t boundTensor) Whole() int { return t.Count - t.Tail() }
