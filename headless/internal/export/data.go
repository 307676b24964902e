package export

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor/gen"
)

const (
	// mostEmbedded keeps the page, which holds its data as base64, within what a browser will parse.
	mostEmbedded = 192 << 20
	// mostExpected elements of an output's expected data are embedded; beyond that they are sampled.
	mostExpected = 1 << 17
)

// dataSet is one set of inputs, and what is known of the outputs.
type dataSet struct {
	// On Sampled data the reference shader does not run.
	Sampled bool `json:"sampled"`
	// Inputs leaves out those that keep the case's own contents, unless these are the case's own.
	Inputs map[string]contents `json:"inputs"`
	Wanted []wanted            `json:"wanted"`
	// Scale, Abs and Rel are the check.Rule for the comparison with the reference.
	Scale float64 `json:"scale"`
	Abs   float64 `json:"abs"`
	Rel   float64 `json:"rel"`
	// Flushes and Nudges are the changes to inputs on which the reference runs again, if the kernel differs from it.
	Flushes []changes `json:"flushes"`
	Nudges  []changes `json:"nudges"`
	// OverflowsOpen lets any value pass where the reference is not finite.
	OverflowsOpen bool `json:"overflowsOpen"`

	// surveys has one for each output with wanted values.
	surveys map[string]check.Survey
}

// changes are by the input's name.
type changes map[string]gen.Change

func changesIn(original *op.Call, calls []*op.Call) []changes {
	list := []changes{}
	for _, call := range calls {
		changed := changes{}
		for i, input := range call.Case.Inputs {
			if input.Data != original.Case.Inputs[i].Data {
				changed[input.Name] = input.Data.Change
			}
		}
		list = append(list, changed)
	}
	return list
}

// contents fills an input: from a recipe on the GPU, or with bytes that are repeated to its end.
type contents struct {
	Recipe []uint32 `json:"recipe,omitempty"`
	Bytes  []byte   `json:"bytes,omitempty"`
	// Decoy is the recipe of other contents, if the input can have them.
	Decoy []uint32 `json:"decoy,omitempty"`
	// WholeWords counts those that hold nothing but elements.
	WholeWords int `json:"wholeWords"`
	// Ends has an item for each check.Guard, in their order.
	Ends []end `json:"ends"`
}

// end is what follows an input's last whole word: a word that may still hold some elements, and then guard words.
type end struct {
	First uint32 `json:"first"`
	Guard uint32 `json:"guard"`
}

func ends(t *casefile.Tensor, elements gen.Elements) (list []end) {
	inWholeWords := t.Count() - t.Count()%max(32/t.DType.Bits(), 1)
	for _, guard := range []check.Guard{check.NaNGuard, check.LeastGuard, check.GreatestGuard} {
		first := binary.LittleEndian.AppendUint32(nil, guard.Word(t.DType))
		for i := inWholeWords; i < t.Count(); i++ {
			t.DType.Put(first, i-inWholeWords, elements(i))
		}
		list = append(list, end{binary.LittleEndian.Uint32(first), guard.Word(t.DType)})
	}
	return list
}

// wanted lists elements of an output, each as three float64: its index, its value and its bound.
type wanted struct {
	Output   string `json:"output"`
	Source   string `json:"source"`
	Elements []byte `json:"elements"`
	// AddBounds widens each bound by the one that the reference writes.
	AddBounds bool `json:"addBounds,omitempty"`

	survey check.Survey
}

func (w *wanted) add(index int, e op.Element, bound float64) {
	w.survey.Add(e)
	for _, f := range []float64{float64(index), e.Value, bound} {
		w.Elements = binary.LittleEndian.AppendUint64(w.Elements, math.Float64bits(f))
	}
}

// dataFiles reads the contents of a page's tensors, and keeps the first failure.
type dataFiles struct {
	gen.Files
	// embedded counts the bytes of inputs that the page holds.
	embedded int
}

func (d *dataFiles) elements(t *casefile.Tensor) gen.Elements {
	return t.Data.Elements(t.DType, t.Count(), d.Read)
}

// contents gives an input as the page loads it.
func (d *dataFiles) contents(call *op.Call, input *casefile.Tensor) contents {
	c := contents{WholeWords: input.Count() * input.DType.Bits() / 32, Ends: ends(input, d.elements(input))}
	if decoy, ok := check.Decoy(call, input); ok {
		c.Decoy = decoy.Words()
	}
	if recipe, ok := input.Data.Recipe(input.DType); ok {
		c.Recipe = recipe.Words()
		return c
	}
	d.embedded += input.DType.Bytes(period(input))
	if d.embedded > mostEmbedded {
		d.Err = cmp.Or(d.Err, fmt.Errorf("%s cannot be generated on the GPU, and takes the page's data above the limit of %d MiB", input.Name, mostEmbedded>>20))
		return c
	}
	c.Bytes = d.elements(input).Pack(input.DType, 0, period(input))
	return c
}

func newDataSet(k Kernel, data check.DataSet, own bool, files *dataFiles) *dataSet {
	call := data.Call
	hasBounds := k.Reference != nil && slices.ContainsFunc(call.Case.Outputs, func(t casefile.Tensor) bool { return k.Reference.Reads(plan.BoundName(t.Name)) })
	set := &dataSet{
		Sampled: data.Sampled, Inputs: map[string]contents{}, Wanted: []wanted{}, OverflowsOpen: !own || call.Case.Extreme,
		Flushes: changesIn(call, check.FlushReruns(call)), Nudges: changesIn(call, check.NudgeReruns(call, hasBounds)),
		surveys: map[string]check.Survey{},
	}
	for i, input := range call.Case.Inputs {
		isRead := k.Plan.Reads(input.Name) || k.Reference != nil && k.Reference.Reads(input.Name)
		if isRead && (own || input.Data != k.Call.Case.Inputs[i].Data) {
			set.Inputs[input.Name] = files.contents(call, &input)
		}
	}
	readers := data.Readers(files.Read)
	for _, output := range call.Case.Outputs {
		rule := check.RuleFor(call, output.DType, k.Plan.Accuracy)
		set.Scale, set.Abs, set.Rel = rule.Twice().Scale, rule.Tolerance.Abs, rule.Tolerance.Rel // alike for every output
		var truth func(int) op.Element
		if call.Origin == op.InGo {
			truth = call.Reference(readers, output.Name)
			set.add(fromFloat64(data, &output, rule, truth, set.OverflowsOpen, files.Read))
		}
		if output.Data == nil {
			continue
		}
		if output.Tolerance != nil {
			truth = nil
		}
		set.add(fromExpected(call, &output, check.ExpectedRule(call, &output, k.Plan.Accuracy), truth, files.elements(&output)))
	}
	return set
}

// add keeps an output's first survey, unless that is weak.
func (s *dataSet) add(w wanted) {
	s.Wanted = append(s.Wanted, w)
	if earlier, ok := s.surveys[w.Output]; !ok || earlier.Weakness() != "" && w.survey.Weakness() == "" {
		s.surveys[w.Output] = w.survey
	}
}

// period is a number of elements after which an input's bytes repeat.
func period(t *casefile.Tensor) int {
	switch t.Data.Kind {
	case gen.Cycle:
		return min(t.Count(), 2*t.Data.Period) // twice, for whole bytes of a 4-bit type
	case gen.LinearMod:
		return min(t.Count(), 2*int(min(t.Data.Mod, uint64(t.Count()))))
	}
	return t.Count()
}

// fromFloat64 widens each bound by what flushing the inputs' subnormals does, as the engine would on demand.
func fromFloat64(data check.DataSet, output *casefile.Tensor, rule check.Rule, truth func(int) op.Element, overflowsOpen bool, read gen.ReadFile) wanted {
	sensitivity := check.OfFloat64(data.Call, output, truth, overflowsOpen, read)
	w := wanted{Output: output.Name, Source: "float64", survey: check.NewSurvey(rule, output.Count())}
	for _, i := range data.Indices(output) {
		e := truth(i)
		w.add(i, e, rule.Bound(e)+sensitivity(i, 0))
	}
	return w
}

// fromExpected takes each element's slack from truth, if there is one. Without,
// and without a tolerance in the file, the page adds the reference's bounds.
func fromExpected(call *op.Call, output *casefile.Tensor, rule check.Rule, truth func(int) op.Element, data gen.Elements) wanted {
	w, n := wanted{Output: output.Name, Source: "expected data", AddBounds: truth == nil && output.Tolerance == nil}, mostExpected
	w.survey = check.NewSurvey(rule, output.Count())
	if truth != nil && !check.Small(call) {
		n = check.Samples
	}
	for _, i := range check.Sample(output.Shape, n) {
		if call.Unused[output.Name].Covers(i) {
			continue
		}
		e := op.Element{Exact: true}
		if truth != nil {
			e = truth(i)
		}
		e.Value = output.DType.Decode(data(i))
		w.add(i, e, rule.Bound(e))
	}
	return w
}
