package manifest

import (
	"slices"
	"strings"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/text/jsondoc"
)

// maxTensors bounds the inputs, and the outputs, of a defined operator.
const maxTensors = 256

// byPosition lists an operator's inputs or outputs as an ONNX node has them.
// Those without a "position" fill the free places, in the order in which they are written.
func byPosition(tensors jsondoc.Node) []jsondoc.Member {
	members := tensors.AtMost(maxTensors).Members()
	ordered, taken := make([]jsondoc.Member, len(members)), make([]bool, len(members))
	var others []jsondoc.Member
	for _, m := range members {
		node := m.Get("position")
		position := node.Int(0)
		switch {
		case !node.Present():
		case position < 0 || position >= len(members):
			node.Errorf("must be from 0 to %d", len(members)-1)
		case taken[position]:
			node.Errorf("%s has this position too", ordered[position].Name)
		default:
			ordered[position], taken[position] = m, true
			continue
		}
		others = append(others, m)
	}
	for _, m := range others {
		free := slices.Index(taken, false)
		ordered[free], taken[free] = m, true
	}
	return ordered
}

// matchNames puts a model's tensors in the order of the operator's names, if it has them all.
func matchNames(tensors []casefile.Tensor, names []string) []casefile.Tensor {
	var matched []casefile.Tensor
	others := slices.Clone(tensors)
	for _, name := range names {
		i := slices.IndexFunc(others, func(t casefile.Tensor) bool { return strings.EqualFold(t.Name, name) })
		if i < 0 {
			return tensors
		}
		matched = append(matched, others[i])
		others = slices.Delete(others, i, i+1)
	}
	return append(matched, others...)
}

// warnOfLostOrder speaks up where a tool has sorted a manifest's keys, and their order decides what the reference computes.
func (m *Manifest) warnOfLostOrder() {
	define := m.Node.Get("define")
	if m.Define == nil || m.Define.ONNX == nil || !slices.IsSorted(keys(m.Node)) || !slices.IsSorted(keys(define)) {
		return
	}
	for side, modelTensors := range [][]casefile.Tensor{m.Define.ONNX.Inputs, m.Define.ONNX.Outputs} {
		node := define.Get([]string{"inputs", "outputs"}[side])
		unplaced := slices.DeleteFunc(keys(node), func(name string) bool {
			sameName := func(t casefile.Tensor) bool { return strings.EqualFold(t.Name, name) }
			return node.Get(name, "position").Present() || slices.ContainsFunc(modelTensors, sameName)
		})
		if len(unplaced) > 1 {
			node.Warnf(`the keys look sorted, and the reference takes these in the order %s; give each its "position"`, strings.Join(unplaced, ", "))
		}
	}
}

func keys(object jsondoc.Node) []string {
	return lists.Map(object.Members(), func(m jsondoc.Member) string { return m.Name })
}
