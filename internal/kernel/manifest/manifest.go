// Package manifest reads manifest.json, which describes an operator's variants
// as data, and may define the operator too. Built-in kernels and users' own use
// this one format.
package manifest

import (
	"regexp"
	"slices"
	"strings"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/op/defined"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
	"example.com/wgslbench/internal/text/jsondoc"
)

const (
	// Format is the newest version of the manifest format.
	Format = 1
	// FileName is the name of every manifest.
	FileName = "manifest.json"
	// Plain names the variant that takes every valid case and serves as the reference on the GPU.
	Plain = "plain"

	maxVariants = 1024
)

// Manifest is one file.
type Manifest struct {
	// Ops names the operator, or each of a family that share the variants. Op is the first, without its domain.
	Ops      []jsondoc.Node
	Op       string
	Define   *defined.Declaration // nil if the operator is defined elsewhere
	Variants []*Variant
	Node     jsondoc.Node
}

// Variant is one way to compute an operator.
type Variant struct {
	// Index is its place in the manifest, and Ops the bare names of those of the manifest's operators that it serves.
	Index int
	Ops   []string

	Name     string
	Summary  string
	Features []string
	// Requires says where the variant is correct, and Prefer where it is fastest.
	Requires []*formula.Expr
	Prefer   *formula.Expr
	Tunables []Tunable
	// Values has the "let" values and the defaults of the tunables, each with its rows of "defaults" first.
	Values  []formula.Definition
	Scratch []Scratch
	Start   []Start
	// Prepare runs once, before the calls that are timed.
	Prepare, Steps []Step
	Accuracy       *Accuracy

	// Home is the manifest's folder.
	Home Folder
	Node jsondoc.Node

	includes []string       // the files that it takes more fields from
	sources  []jsondoc.Node // Node, and the roots of those files
	places   map[*formula.Expr]jsondoc.Node
	// valueIndex has the place in Values of each name, from 1. Declared has those that are a tunable or a "let".
	valueIndex map[string]int
	declared   map[string]bool
	reading    *reading
}

// reading is what the variants of a manifest share while it is read.
type reading struct {
	shaders       map[string]bool // those that were checked
	includedBytes int
}

// Scratch is a buffer that steps pass data through.
type Scratch struct {
	Name         string
	DType, Count *formula.Expr
}

// Accuracy is a variant's declaration that it is less accurate than the bound.
// It is then allowed BoundScale times the bound, plus the tolerance.
type Accuracy struct {
	Label      string             `json:"label"`
	BoundScale float64            `json:"boundScale"`
	Tolerance  casefile.Tolerance `json:"tolerance"`
	// Int8 says that it rounds activations to int8. It then runs only where op.Int8 gives leave, and is held to that bound.
	Int8 bool `json:"int8,omitempty"`
}

// Read reads a manifest from the folder that has its shaders. Problems are added to the document.
func Read(doc *jsondoc.Doc, home Folder) *Manifest {
	root := doc.Root()
	m := &Manifest{Node: root}
	if doc.Faults() > 0 {
		return m
	}
	root.OnlyKeys("format", "op", "define", "variants", "$schema")
	root.Get("format").Version(Format)
	m.Ops = operators(root.Get("op").Required())
	m.Op = op.BareName(m.Ops[0].Value().Str)
	if define := root.Get("define"); define.Present() {
		define.Get("attrs").AtMost(maxValues)
		m.Define = declaration(m.Op, define, home)
		m.warnOfLostOrder()
		if root.Get("op").IsList() {
			root.Get("op").Errorf(`must be one name in a manifest with "define"`)
		}
	}
	if root.Get("variants").IsList() && root.Get("variants").Len() == 0 {
		root.Get("variants").Errorf("a manifest needs at least one variant")
	}
	shared := &reading{shaders: map[string]bool{}}
	for i, node := range root.Get("variants").Required().AtMost(maxVariants).Items() {
		v := &Variant{Home: home, reading: shared}
		v.read(node)
		v.Index, v.Ops = i, m.served(v.Node.Get("op"))
		if slices.ContainsFunc(m.Variants, v.clashes) {
			v.Node.Get("name").Errorf("another variant has this name")
		}
		m.Variants = append(m.Variants, v)
	}
	return m
}

var wgslName = regexp.MustCompile(`^[A-Za-z]\w*$`)

// identifier checks a name that shaders will use.
func identifier(node jsondoc.Node, name string) string {
	if !wgslName.MatchString(name) {
		node.Errorf("%q must start with a letter and have only letters, digits and _", name)
	}
	return name
}

func named(node jsondoc.Node) []defined.Named {
	return lists.Map(node.AtMost(maxValues).Members(), func(m jsondoc.Member) defined.Named {
		return defined.Named{Name: identifier(m.Node, m.Name), Expr: m.Required().Expr()}
	})
}

// exprs reads one expression or a list of them.
func exprs(node jsondoc.Node) []*formula.Expr {
	nodes := []jsondoc.Node{node}
	if node.IsList() || !node.Present() {
		nodes = node.AtMost(maxValues).Items()
	}
	return lists.Map(nodes, func(n jsondoc.Node) *formula.Expr { return n.Required().Expr() })
}

// dtypeExpr reads a type's name, or an expression that gives one.
func dtypeExpr(node jsondoc.Node) *formula.Expr {
	if t, ok := tensor.ParseDType(node.Required().Value().Str); ok {
		e, _ := formula.Parse(formula.Str(t.String()).String()) // a quoted name always parses
		return e
	}
	return node.Expr()
}

// shapeExpr reads an expression that gives a shape, or a list with one for each dimension.
func shapeExpr(node jsondoc.Node) *formula.Expr {
	if !node.Required().IsList() {
		return node.Expr()
	}
	var sources []string
	for _, e := range exprs(node) {
		if e == nil {
			return nil
		}
		sources = append(sources, e.Source)
	}
	e, err := formula.Parse("[" + strings.Join(sources, ", ") + "]")
	if err != nil {
		node.Errorf("%v", err)
	}
	return e
}
