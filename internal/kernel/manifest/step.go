package manifest

import (
	"slices"
	"strings"
	"unicode"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/text/formula"
	"example.com/wgslbench/internal/text/jsondoc"
)

// Step is one entry of a variant's host program. It has exactly one of Dispatch, Copy, Clear, Swap and Repeat.
type Step struct {
	// Name is what reports call it, and may be empty.
	Name string
	When *formula.Expr

	Dispatch *Dispatch
	Copy     *Copy
	Clear    *Clear
	Swap     *Swap
	Repeat   *Repeat

	Node jsondoc.Node
}

// Place is a tensor, and a byte within it. Offset may be nil.
type Place struct {
	Tensor string
	Offset *formula.Expr
	Node   jsondoc.Node
}

// Copy moves Size bytes, or if that is nil the rest of the source.
type Copy struct {
	From, To Place
	Size     *formula.Expr
}

// Clear sets Size bytes to zero, or if that is nil the rest of the tensor.
type Clear struct {
	Place
	Size *formula.Expr
}

// Swap makes two names trade buffers, for all steps after it.
type Swap [2]Place

// Repeat runs steps Count times.
type Repeat struct {
	Count *formula.Expr
	// Counter names the number of the turn, from 0. Let is worked out anew in each turn.
	Counter string
	Let     []formula.Definition
	// Names has the counter's and those of Let.
	Names []string
	Steps []Step
}

// Flatten lists steps together with all that they repeat.
func Flatten(steps []Step) (all []Step) {
	for _, s := range steps {
		all = append(all, s)
		if s.Repeat != nil {
			all = append(all, Flatten(s.Repeat.Steps)...)
		}
	}
	return all
}

// Dispatches lists every step of the variant that runs a shader.
func (v *Variant) Dispatches() (all []*Dispatch) {
	for _, s := range Flatten(slices.Concat(v.Prepare, v.Steps)) {
		if s.Dispatch != nil {
			all = append(all, s.Dispatch)
		}
	}
	return all
}

// steps reads a list of steps. Enclosing has the names that the repeats around it define.
func (v *Variant) steps(list jsondoc.Node, enclosing []string) []Step {
	return lists.Map(list.Items(), func(node jsondoc.Node) Step { return v.step(node.Required(), enclosing) })
}

func (v *Variant) step(node jsondoc.Node, enclosing []string) Step {
	s := Step{Name: stepName(node.Get("name")), When: node.Get("when").Expr(), Node: node}
	switch {
	case node.Get("copy").Present():
		node.OnlyKeys("copy", "to", "size", "name", "when")
		s.Copy = &Copy{From: place(node.Get("copy")), To: place(node.Get("to")), Size: node.Get("size").Expr()}
		if s.Copy.From.Tensor == s.Copy.To.Tensor && s.Copy.To.Tensor != "" {
			node.Get("to").Errorf("WebGPU cannot copy within one buffer")
		}
	case node.Get("clear").Present():
		node.OnlyKeys("clear", "size", "name", "when")
		s.Clear = &Clear{Place: place(node.Get("clear")), Size: node.Get("size").Expr()}
	case node.Get("repeat").Present() || node.Get("steps").Present():
		node.OnlyKeys("repeat", "counter", "let", "steps", "when")
		s.Repeat = v.repeat(node, enclosing)
	case node.Get("swap").Present() && !node.Get("shader").Present():
		node.OnlyKeys("swap", "when")
		s.Swap = swap(node.Get("swap"))
	default:
		s.Dispatch = v.dispatch(node)
	}
	return s
}

func stepName(node jsondoc.Node) string {
	const maxLength = 64
	name := node.Text()
	if len(name) > maxLength || strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) }) {
		node.Errorf("must be one line of up to %d bytes", maxLength)
	}
	return name
}

// place reads a tensor's name, or {"tensor": ..., "offset": ...}.
func place(node jsondoc.Node) Place {
	if !node.IsObject() {
		return Place{Tensor: node.Required().Text(), Node: node}
	}
	node.OnlyKeys("tensor", "offset")
	return Place{Tensor: node.Get("tensor").Required().Text(), Offset: node.Get("offset").Expr(), Node: node}
}

func swap(node jsondoc.Node) *Swap {
	names := node.Texts()
	if len(names) != 2 || names[0] == names[1] {
		node.Errorf("needs two different names")
		return &Swap{}
	}
	return &Swap{{Tensor: names[0], Node: node.Index(0)}, {Tensor: names[1], Node: node.Index(1)}}
}

func (v *Variant) repeat(node jsondoc.Node, enclosing []string) *Repeat {
	r := &Repeat{Count: node.Get("repeat").Required().Expr(), Counter: node.Get("counter").Text()}
	define := func(at jsondoc.Node, name string) {
		if slices.Contains(enclosing, name) || slices.Contains(r.Names, name) || v.valueIndex[name] > 0 {
			at.Errorf("another counter or value has the name %q", name)
		}
		r.Names = append(r.Names, identifier(at, name))
	}
	if node.Get("counter").IsText() {
		define(node.Get("counter"), r.Counter)
	}
	for _, m := range node.Get("let").AtMost(maxValues).Members() {
		define(m.Node, m.Name)
		r.Let = append(r.Let, formula.Definition{Name: m.Name, Rules: []formula.Rule{{Value: v.placedExpr(m.Required())}}})
	}
	enclosing = slices.Concat(enclosing, r.Names)
	if len(enclosing) > maxValues {
		node.Errorf("with the repeats around it, it has more than the limit of %d named values", maxValues)
		return r
	}
	r.Steps = v.steps(node.Get("steps").Required(), enclosing)
	return r
}

// Binds reports whether any step of the variant gives a tensor to a shader, or copies it.
func (v *Variant) Binds(tensor string) bool {
	return slices.ContainsFunc(Flatten(slices.Concat(v.Prepare, v.Steps)), func(s Step) bool {
		if s.Dispatch == nil {
			return s.Copy != nil && s.Copy.From.Tensor == tensor
		}
		return slices.ContainsFunc(s.Dispatch.Uses, func(u Use) bool { return u.Tensor == tensor }) ||
			slices.ContainsFunc(s.Dispatch.Bindings, func(b Binding) bool { return b.Tensor == tensor })
	})
}
