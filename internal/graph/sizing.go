package graph

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/text/formula"
)

// sizing gives values to a model's free sizes and scalar inputs.
type sizing struct {
	dims map[string]int
	// assumed marks those that neither a flag nor a step gave.
	assumed map[string]bool
}

func (s sizing) with(name string, size int) sizing {
	s = sizing{maps.Clone(s.dims), maps.Clone(s.assumed)}
	s.dims[name], s.assumed[name] = size, true
	return s
}

func (s sizing) scope() formula.Scope {
	scope := formula.Scope{}
	for name, size := range s.dims {
		scope[name] = formula.Num(size)
	}
	return scope
}

func (s sizing) assumedText() string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(s.assumed)) {
		parts = append(parts, fmt.Sprintf("%s=%d", name, s.dims[name]))
	}
	return strings.Join(parts, ", ")
}

// usualSize is a kind of size that goes by its name. Its values are tried in turn, since a model's weights may allow only one.
type usualSize struct {
	words  []string
	values []int
}

var usualSizes = []usualSize{
	{[]string{"batch"}, []int{1}},
	{[]string{"channels"}, []int{3, 1}},
	{[]string{"height", "width"}, []int{224, 256, 384, 448, 512, 518, 896, 1024}},
	{[]string{"sequence", "seq_len"}, []int{128, 64, 16, 3000}},
}

// kindOf finds a free size among usualSizes, or gives -1.
func kindOf(name string) int {
	if name == "N" || strings.HasSuffix(name, "[0]") { // a first axis with no name
		return 0
	}
	return slices.IndexFunc(usualSizes, func(kind usualSize) bool {
		return !isFormula(name) && slices.ContainsFunc(kind.words, func(word string) bool { return strings.Contains(strings.ToLower(name), word) })
	})
}

// HasUsualSizes reports whether a model can be sized with no flag.
func HasUsualSizes(f *onnx.File) bool {
	return IsDecoder(f) || !slices.ContainsFunc(freeSizes(f), func(name string) bool { return kindOf(name) < 0 && !isFormula(name) })
}

// sizings lists those to try in turn.
func (r Request) sizings() []sizing {
	given := sizing{map[string]int{}, map[string]bool{}}
	if r.Data != nil {
		return []sizing{given}
	}
	for _, name := range Settable(r.File) {
		if size, ok := r.Dims[name]; ok {
			given.dims[name] = size
		}
	}
	list := []sizing{given}
	if r.Step != nil {
		list = r.stepSizings(given)
	}
	for i := range list {
		list[i] = r.withScalars(list[i])
	}
	free := freeSizes(r.File)
	for k, kind := range usualSizes {
		names := lists.Except(free, func(name string) bool {
			_, set := list[0].dims[name]
			return set || kindOf(name) != k
		})
		if r.Step != nil { // a step that fails is halved instead
			kind.values = kind.values[:1]
		}
		list = withEach(list, names, kind.values)
	}
	return list
}

// withEach gives each sizing once for each value, which all the names get.
func withEach(list []sizing, names []string, values []int) (longer []sizing) {
	if len(names) == 0 {
		return list
	}
	for _, s := range list {
		for _, size := range values {
			for _, name := range names {
				s = s.with(name, size)
			}
			longer = append(longer, s)
		}
	}
	return longer
}

// stepSizings first gives a decoder's cache room for all tokens, to be updated in place.
// Where the graph appends to it instead, it has only the past ones.
func (r Request) stepSizings(given sizing) (list []sizing) {
	free := freeSizes(r.File)
	pasts := []int{r.Step.past()}
	if slices.Contains(free, totalTokens) && !declaresAppending(r.File) {
		pasts = []int{r.Step.Total, r.Step.past()}
	}
	for _, past := range pasts {
		dims := map[string]int{batchSize: 1, pastTokens: past}
		for _, name := range free {
			if slices.Contains(pastTokenNames, name) {
				dims[name] = past
			}
		}
		maps.Copy(dims, given.dims)
		dims[newTokens], dims[totalTokens] = r.Step.New, r.Step.Total
		for _, name := range free {
			if slices.Contains(newTokenNames, name) {
				dims[name] = r.Step.New
			} else if isPastPlusNew(name) {
				dims[name] = r.Step.Total
			}
		}
		list = append(list, sizing{dims, given.assumed})
	}
	return list
}

// isPastPlusNew knows the names of the sum of a step's past and new tokens. Optimum writes "+ 1" however many are new.
func isPastPlusNew(name string) bool {
	past, fresh, _ := strings.Cut(strings.ReplaceAll(name, " ", ""), "+")
	return slices.Contains(pastTokenNames, past) && (fresh == "1" || slices.Contains(newTokenNames, fresh))
}

func declaresAppending(f *onnx.File) bool {
	return slices.ContainsFunc(f.Outputs, func(v onnx.Value) bool {
		return slices.ContainsFunc(v.Dims, func(d onnx.Dim) bool { return isPastPlusNew(d.Name) })
	})
}

// withScalars gives 1 to the scalar inputs that have no value, such as num_logits_to_keep. A flag such as
// use_cache_branch says whether there is a past. Those that go straight into one of ONNX Runtime's own
// operators, such as attention's lengths, are left to its contract, which knows what is valid.
func (r Request) withScalars(s sizing) sizing {
	decided := map[string]bool{}
	for _, t := range r.File.Initializers {
		decided[t.Name] = true
	}
	for _, n := range r.File.Nodes {
		for _, name := range n.Inputs {
			decided[name] = decided[name] || n.Domain == op.MicrosoftDomain
		}
	}
	for i := range r.File.Inputs {
		v := &r.File.Inputs[i]
		switch _, set := s.dims[v.Name]; {
		case set || decided[v.Name] || !isScalar(v) || isMask(v) || isPositions(v):
		case strings.Contains(v.Name, "cache"):
			s = s.with(v.Name, min(r.Step.past(), 1))
		default:
			s = s.with(v.Name, 1)
		}
	}
	return s
}
