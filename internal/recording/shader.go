package recording

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/wgsl/scalar"
	"example.com/wgslbench/internal/wgsl/syntax"
	"example.com/wgslbench/internal/wgsl/types"
)

// Variable is what a dispatch's shader says of one of its bindings. A buffer has no type but this.
type Variable struct {
	// Name is "" if the shader does not use the binding, or cannot be read.
	Name string
	// Unused says that the shader was read, and does not use the binding. A layout that several shaders share has such.
	Unused bool
	// MayRead and MayWrite are false only where the shader's text rules that out.
	MayRead, MayWrite bool

	typ *types.Type
	// wordsAre is what the shader seems to keep in a u32 or an i32.
	wordsAre tensor.DType
	// coarse says that the shader has float16 values or inexact functions.
	coarse bool
}

// Shaders reads each distinct shader once.
type Shaders map[string]*types.Entry

// Variables has one for each of a dispatch's bindings.
func (s Shaders) Variables(c *program.Command) []Variable {
	key := fmt.Sprint(c.Code, c.Entry, c.Constants)
	entry, known := s[key]
	if !known {
		entry, _ = types.Check(c.Code, c.Entry, c.Constants) // one that cannot be read may do anything
		s[key] = entry
	}
	words := slices.Collect(syntax.Words(c.Code))
	mentions := func(names ...string) bool {
		return slices.ContainsFunc(words, func(w syntax.Token) bool { return slices.Contains(names, w.Text) })
	}
	unknown := Variable{MayRead: true, wordsAre: tensor.Uint32, coarse: mentions("f16", "pack2x16float", "sin", "cos", "tan", "atan", "atan2", "asin", "acos")}
	if mentions("pack2x16float") {
		unknown.wordsAre = tensor.Float16
	} else if mentions("atomicCompareExchangeWeak") && mentions("bitcast") { // the usual way to add floats atomically
		unknown.wordsAre = tensor.Float32
	}
	variables := make([]Variable, len(c.Bindings))
	for i, b := range c.Bindings {
		v := unknown
		v.MayWrite = b.Access == program.ReadWrite
		if g := bufferAt(entry, b); g != nil {
			reads, writes := usesOf(g.Name, words)
			v.Name, v.typ, v.MayRead, v.MayWrite = g.Name, g.Type.Elem, reads, v.MayWrite && writes
		} else if entry != nil {
			v.Unused, v.MayRead, v.MayWrite = true, false, false
		}
		variables[i] = v
	}
	return variables
}

// bufferAt is the variable in a binding's slot, or nil. So may the entry point be.
func bufferAt(entry *types.Entry, b program.Binding) *types.Variable {
	if entry == nil {
		return nil
	}
	g, _ := lists.Find(entry.Globals, func(g *types.Variable) bool {
		return (g.Type.Space == types.InStorage || g.Type.Space == types.InUniform) && g.Group == b.Group && g.Binding == b.Index
	})
	return g
}

// usesOf goes by what follows each mention of a variable. Whatever takes its address may do both.
func usesOf(name string, words []syntax.Token) (reads, writes bool) {
	at := func(i int) string {
		if i < 0 || i >= len(words) {
			return ""
		}
		return words[i].Text
	}
	for i := range words {
		if at(i) != name || at(i-1) == "." || at(i+1) == ":" || at(i-1) == "&" && at(i-3) == "arrayLength" {
			continue
		}
		end := i + 1
		for depth := 0; end < len(words) && (depth > 0 || at(end) == "[" || at(end) == "." || at(end-1) == "."); end++ {
			depth += strings.Count(at(end), "[") - strings.Count(at(end), "]")
		}
		next := at(end)
		startsStatement := slices.Contains([]string{";", "{", "}", "(", "&"}, at(i-1))
		isComparison := slices.Contains([]string{"==", "!=", "<=", ">="}, next)
		changes := next == "++" || next == "--" || strings.HasSuffix(next, "=") && !isComparison
		reads = reads || next != "="
		writes = writes || startsStatement && changes || at(i-1) == "&" || at(i-1) == "(" && slices.Contains([]string{";", "{", "}", "&"}, at(i-2))
	}
	return reads, writes
}

// TypeAt gives the type of the element at a byte of the binding. It is Uint32 for integers, for padding and where nothing is known.
func (v *Variable) TypeAt(offset int) tensor.DType {
	t := v.typ
	for t != nil && (t.Class == types.Array || t.Class == types.Struct) {
		if t.Class == types.Array {
			t, offset = t.Elem, offset%t.Stride()
			continue
		}
		field := t.Fields[sort.Search(len(t.Fields), func(i int) bool { return t.Fields[i].Offset > offset })-1]
		t, offset = field.Type, offset-field.Offset
	}
	switch {
	case t == nil:
		return tensor.Uint32
	case t.Kind == scalar.F32:
		return tensor.Float32
	case t.Kind == scalar.F16:
		return tensor.Float16
	case v.MayWrite:
		return v.wordsAre
	}
	return tensor.Uint32
}

// UniformType is the type of all of the first bytes of a binding, or Uint32 if they are mixed.
func (v *Variable) UniformType(bytes int) (t tensor.DType, mixed bool) {
	const looked = 4096 // a struct is seldom longer
	for offset := 0; offset < min(bytes, looked); offset += 2 {
		if v.TypeAt(offset) != v.TypeAt(0) {
			return tensor.Uint32, true
		}
	}
	return v.TypeAt(0), false
}

// Rounding is how far another right shader's element may be off, as a share of its size plus the root mean square of those around it.
// In float32, a sum of a million terms in another order stays below it.
func (v *Variable) Rounding() float64 {
	if v.coarse {
		return 0x1p-7
	}
	return 0x1p-13
}
