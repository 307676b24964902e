package suite

import (
	"slices"
	"strings"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/text/jsondoc"
	"example.com/wgslbench/internal/text/spell"
)

// operatorOf finds the operator of a file's cases: from the file, the caller,
// the enclosing folders, or last from the names in it.
func (s *Suite) operatorOf(f File, root jsondoc.Node, drafts []casefile.Draft) *library.Operator {
	node := root.Get("op")
	if node.Present() {
		return s.named(node)
	}
	if !slices.ContainsFunc(drafts, func(d casefile.Draft) bool { return !d.Node.Get("op").Present() }) {
		return nil // every case names its own
	}
	if o := s.library.Find(s.op); o != nil {
		return o
	}
	for _, folder := range f.Folders {
		if o := s.library.Find(folder); o != nil {
			return o
		}
		if strings.HasPrefix(folder, "ai.onnx.") || strings.HasPrefix(folder, "com.microsoft.") {
			s.unknown(node, op.BareName(folder))
			return nil
		}
	}
	o := s.infer(drafts)
	if o == nil {
		node.Errorf(`cannot tell the operator; add "op" to the file, or pass --op with one of %s`, strings.Join(s.library.Names(), ", "))
	} else {
		root.Warnf("names no operator; taking it as %s, from the names of its tensors and cases", o.Name)
	}
	return o
}

func (s *Suite) named(node jsondoc.Node) *library.Operator {
	o := s.library.Find(node.Text())
	if o == nil && node.IsText() {
		s.unknown(node, op.BareName(node.Text()))
	}
	return o
}

func (s *Suite) unknown(node jsondoc.Node, name string) {
	node.Errorf("unknown operator %q (--kernels DIR can define more)%s", name, spell.Hint(name, s.library.Names()))
}

// infer picks the operator whose inputs the cases have. A lone input says
// little, since many operators call theirs "input", so then a case's name must
// point the same way; names also settle a tie.
func (s *Suite) infer(drafts []casefile.Draft) *library.Operator {
	var fitting, hinted []*library.Operator
	for _, o := range s.library.Operators {
		if !slices.ContainsFunc(drafts, func(d casefile.Draft) bool { return hasInputsOf(o, d.Case) }) {
			continue
		}
		if len(o.Inputs) > 1 || !o.IsBuiltin() {
			fitting = append(fitting, o)
		}
		if slices.ContainsFunc(drafts, func(d casefile.Draft) bool { return namedAfter(o, d.Case) }) {
			hinted = append(hinted, o)
		}
	}
	switch {
	case len(fitting) == 1 && len(hinted) == 0:
		return fitting[0]
	case len(hinted) == 1:
		return hinted[0]
	}
	return nil
}

func hasInputsOf(o *library.Operator, c *casefile.Case) bool {
	missing := 0
	for _, p := range o.Inputs {
		if !p.Optional {
			missing++
		}
	}
	for _, t := range c.Inputs {
		if p, known := op.Find(o.Inputs, t.Name); !known {
			return false
		} else if !p.Optional {
			missing--
		}
	}
	return missing == 0
}

func namedAfter(o *library.Operator, c *casefile.Case) bool {
	name := spell.Fold(c.Name)
	return strings.Contains(name, spell.Fold(o.Name)) || slices.ContainsFunc(o.Words, func(w string) bool { return strings.Contains(name, w) })
}
