package manifest

import (
	"cmp"
	"slices"
	"strings"

	"example.com/wgslbench/internal/op/defined"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
	"example.com/wgslbench/internal/text/jsondoc"
)

// Dispatch runs a shader.
type Dispatch struct {
	Shader string
	Entry  string
	// Either Groups counts the workgroups, or the GPU reads three counts at Indirect.
	Groups     []*formula.Expr
	Indirect   *Place
	Constants  []defined.Named // values of `override` declarations
	Defines    []defined.Named // macros
	Immediates []Field

	// Uses are the tensors that the harness declares for a template.
	Uses []Use
	// Bounds names the outputs whose error bound the shader can write.
	Bounds []string
	// Bindings are given instead of Uses for a shader that declares its own.
	Bindings []Binding
	Node     jsondoc.Node
}

// Use is a tensor as a step sees it.
type Use struct {
	Tensor string
	View   string // a view's name, or the name of a value that holds one
	Write  bool
	Node   jsondoc.Node
}

// Binding fills one slot that a shader declares: with a tensor, or with values.
type Binding struct {
	Group, Index int
	Tensor       string
	// Offset and Size, in bytes, narrow a tensor's binding. They may be nil.
	Offset, Size *formula.Expr
	Uniform      []Field
	Node         jsondoc.Node
}

// Field is one 32-bit value of a uniform buffer or of immediates, or a list of them.
type Field struct {
	Type  tensor.DType
	Value *formula.Expr
}

// maxBindings is WebGPU's default maxBindingsPerBindGroup.
const maxBindings = 1000

func (v *Variant) dispatch(node jsondoc.Node) *Dispatch {
	node.OnlyKeys("shader", "entry", "name", "when", "groups", "indirect", "constants", "defines", "immediates", "reads", "writes", "bounds", "bindings",
		"copy", "clear", "repeat") // absent, but worth suggesting for a slip
	d := &Dispatch{
		Node: node, Shader: v.shader(node.Get("shader")), Entry: node.Get("entry").Text(),
		Defines: named(node.Get("defines")), Immediates: fields(node.Get("immediates")),
		Uses: uses(node), Bounds: node.Get("bounds").AtMost(maxBindings).Texts(), Bindings: bindings(node.Get("bindings")),
	}
	d.readGrid(node.Get("groups"), node.Get("indirect"))
	for _, m := range node.Get("constants").AtMost(maxValues).Members() { // a name, or the number of an @id
		d.Constants = append(d.Constants, defined.Named{Name: m.Name, Expr: m.Required().Expr()})
	}
	if len(d.Bindings) > 0 && len(d.Bounds) > 0 {
		node.Get("bounds").Errorf(`only a step with "reads" and "writes" can write bounds`)
	}
	if (len(d.Uses) == 0) == (len(d.Bindings) == 0) && node.IsObject() {
		node.Errorf(`needs either "reads" and "writes", or "bindings" for a shader that declares its own`)
	}
	return d
}

func (d *Dispatch) readGrid(groups, indirect jsondoc.Node) {
	if indirect.Present() {
		d.Indirect = new(place(indirect))
		if groups.Present() {
			groups.Errorf(`a step with "indirect" takes its workgroups from there`)
		}
		return
	}
	d.Groups = exprs(groups.Required())
	if groups.Present() && (len(d.Groups) == 0 || len(d.Groups) > 3) {
		groups.Errorf("needs one to three counts, not %d", len(d.Groups))
	}
}

func uses(step jsondoc.Node) (all []Use) {
	for _, key := range []string{"reads", "writes"} {
		for _, item := range step.Get(key).AtMost(maxBindings).Items() {
			name, view, _ := strings.Cut(item.Required().Text(), ":")
			all = append(all, Use{
				Tensor: strings.TrimSpace(name), View: cmp.Or(strings.TrimSpace(view), "scalar"), Write: key == "writes", Node: item,
			})
		}
	}
	return all
}

func bindings(list jsondoc.Node) (all []Binding) {
	for _, item := range list.AtMost(maxBindings).Items() {
		b := binding(item)
		if slices.ContainsFunc(all, func(other Binding) bool { return other.Group == b.Group && other.Index == b.Index }) {
			item.Errorf("@group(%d) @binding(%d) is given twice", b.Group, b.Index)
		}
		all = append(all, b)
	}
	return all
}

func binding(node jsondoc.Node) Binding {
	node.OnlyKeys("group", "binding", "tensor", "offset", "size", "uniform")
	b := Binding{
		Node: node, Group: node.Get("group").Int(0), Index: node.Get("binding").Required().Int(0), Tensor: node.Get("tensor").Text(),
		Offset: node.Get("offset").Expr(), Size: node.Get("size").Expr(),
	}
	if b.Tensor == "" && (b.Offset != nil || b.Size != nil) {
		node.Errorf(`only a "tensor" can have an "offset" or a "size"`)
	}
	if b.Group < 0 || b.Group > 7 || b.Index < 0 {
		node.Errorf("the group must be from 0 to 7, and the binding not negative")
	}
	b.Uniform = fields(node.Get("uniform"))
	if (b.Tensor == "") == (node.Get("uniform").Len() == 0) {
		node.Errorf(`needs either a "tensor" or a "uniform" list`)
	}
	return b
}

var fieldTypes = map[string]tensor.DType{"u32": tensor.Uint32, "i32": tensor.Int32, "f32": tensor.Float32}

func fields(list jsondoc.Node) (all []Field) {
	for _, item := range list.Items() {
		members := item.Members()
		if len(members) != 1 || fieldTypes[members[0].Name] == 0 {
			item.Errorf(`a field is {"u32": ...}, {"i32": ...} or {"f32": ...}`)
			continue
		}
		all = append(all, Field{fieldTypes[members[0].Name], members[0].Required().Expr()})
	}
	return all
}
