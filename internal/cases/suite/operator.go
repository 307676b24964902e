package suite

import (
	"slices"
	"strings"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/text/jsondoc"
)

// operatorOf finds the operator of a file's cases: from the file, the caller,
// the enclosing folders, or last from the names in it.
func (s *Suite) operatorOf(f File, root jsondoc.Node, drafts []casefile.Draft) *library.Operator {
	node := root.Get("op")
	if node.Present() {
		return s.find(f, node, node.Text())
	}
	if !slices.ContainsFunc(drafts, func(d casefile.Draft) bool { return !d.Node.Get("op").Present() }) {
		return nil // every case names its own
	}
	if o := s.library.Find(s.op); o != nil {
		return o
	}
	name, guessed := implied(s.library, f.Folders, drafts)
	if name == "" {
		node.Errorf(`cannot tell the operator; add "op" to the file, or pass --op with one of %s`, strings.Join(s.library.Names(), ", "))
		s.noteForeign(f)
		return nil
	}
	if guessed {
		root.Warnf("names no operator; taking it as %s, from the names of its tensors and cases", name)
	}
	return s.find(f, node, name)
}

// implied gives the name of the nearest enclosing folder that is an operator's, or else a guess, or else "".
// Many a folder is called conv or sub for other reasons, so such a name yields to a guess.
func implied(lib *library.Library, folders []string, drafts []casefile.Draft) (name string, guessed bool) {
	likely := guess(lib.Operators, drafts)
	for _, folder := range folders {
		domain, _ := op.SplitName(folder)
		switch o := lib.Find(folder); {
		case strings.HasPrefix(domain, op.ONNXDomain) || strings.HasPrefix(domain, op.MicrosoftDomain):
			return folder, false
		case o == nil:
		case o == likely || countCases(hasTensorsOf, o, drafts) > 0 && (likely == nil || folder == o.Name || !o.IsBuiltin()):
			return o.Name, false
		case name == "":
			name = o.Name // if nothing better comes, its contract will say what is wrong with the cases
		}
	}
	if likely != nil {
		return likely.Name, true
	}
	return name, false
}

func (s *Suite) find(f File, place jsondoc.Node, name string) *library.Operator {
	if place.Present() && !place.IsText() {
		return nil // reading it has said so
	}
	o := s.library.FindAt(place, name)
	if o == nil {
		s.noteForeign(f)
	}
	return o
}

func (s *Suite) noteForeign(f File) {
	if f.Optional && !slices.Contains(s.Foreign, f.Name) {
		s.Foreign = append(s.Foreign, f.Name)
	}
}
