package manifest

import (
	"example.com/wgslbench/internal/text/formula"
	"example.com/wgslbench/internal/text/jsondoc"
)

// Start is what an output or a scratch buffer holds when a call begins.
type Start struct {
	Tensor string
	// From is the name of an input to copy, or else gives a number to fill with.
	From, When *formula.Expr
	// Input is the input that From names, if it does. Only the library knows the operator, and sets it.
	Input string
	Node  jsondoc.Node
}

func starts(node jsondoc.Node) []Start {
	var list []Start
	for _, m := range node.AtMost(maxTensors + maxScratch).Members() {
		s, from := Start{Tensor: m.Name, Node: m.Node}, m.Node
		if m.IsObject() {
			m.OnlyKeys("from", "when")
			from, s.When = m.Get("from"), m.Get("when").Expr()
		}
		s.From = from.Required().Expr()
		list = append(list, s)
	}
	return list
}
