package scaffold

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/text/spell"
	"example.com/wgslbench/internal/wgsl/scalar"
)

// guess is what the templates in pasted/ are filled with.
type guess struct {
	Op, Entry, Requires string
	Features, Groups    []string
	Slots               []slot
	// Reads and Writes are the operator's tensors.
	Reads, Writes []string
	// Inputs and Outputs define a new operator.
	Inputs, Outputs []newTensor
	// Sizes are a new operator's uniform values, which its variants share.
	Sizes, Starts, Constants []named
	Variants                 []variant

	shader *declared
	// known are the names that a uniform's field may stand for, with their expressions.
	known     map[string]string
	answers   map[string]string
	questions []Question
}

type newTensor struct{ Name, DType, Shape, Min, Max string }

type named struct{ Name, Value string }

type variant struct{ Name, Shader string }

type slot struct {
	Group, Binding int
	Tensor         string
	Fields         []uniformField
}

type uniformField struct{ Type, Value, Note string }

// ask gives the answer to a question, or else the guess.
func (g *guess) ask(text, guessed string, choices ...string) string {
	q := Question{Text: text, Value: cmp.Or(strings.TrimSpace(g.answers[text]), guessed), Choices: choices}
	if !slices.ContainsFunc(g.questions, func(other Question) bool { return other.Text == text }) {
		g.questions = append(g.questions, q)
	}
	return q.Value
}

// side is the length of both axes of a tensor whose shape is not known. With equal sides, most sizes are right whatever they mean.
// All its elements are few enough for a workgroup each. Atomics are likelier to be the bins of a histogram.
const side, bins = "128", "256"

var dtypes = map[scalar.Kind]string{scalar.F32: "float32", scalar.I32: "int32", scalar.U32: "uint32", scalar.F16: "float16"}

// define makes an input of each buffer that is only read, and an output of each other.
func (g *guess) define(name string) error {
	g.Op, g.Variants = name, append(g.Variants, variant{manifest.Plain, UnchangedShader})
	written := lists.Filter(g.shader.buffers, func(b buffer) bool { return b.Writable })
	if len(written) == 0 {
		return g.shader.withMistake("the shader writes no storage buffer of its own, so its operator must be chosen")
	}
	scatters := slices.ContainsFunc(written, func(b buffer) bool { return b.atomic })
	usual, seen := side+", "+side, false // the shape of the first input whose length is open
	for _, b := range g.shader.buffers {
		if b.Writable || b.Uniform {
			continue
		}
		t := g.tensor(b, usual)
		if b.count == 0 && !seen {
			usual, seen = t.Shape, true
		}
		if b.kind.IsInteger() {
			t.Min, t.Max = g.valueRange(t.Name, scatters)
		}
		g.Inputs, g.Reads = append(g.Inputs, t), append(g.Reads, t.Name)
	}
	for _, b := range written {
		shape := usual
		if b.atomic {
			shape = bins
		}
		t := g.tensor(b, shape)
		g.Outputs, g.Writes = append(g.Outputs, t), append(g.Writes, t.Name)
		g.start(b, t)
	}
	return nil
}

func (g *guess) tensor(b buffer, shape string) newTensor {
	name := strings.TrimLeft(b.Name, "_")
	if b.count > 0 {
		shape = strconv.Itoa(b.count)
	}
	return newTensor{Name: name, DType: dtypes[b.kind], Shape: strings.Trim(g.ask("Shape of "+name, shape), "[]")}
}

var (
	indexName = regexp.MustCompile(`(?i)ind|idx|ids?$|token|label|col|row`)
	sizesName = regexp.MustCompile(`(?i)(dim|dimension|size|shape|length|param|meta|metadata|uniform|info)s?$`)
)

// valueRange keeps what may be an index within an axis, and what may be sizes from making a loop of billions. The largest is "" for any value.
func (g *guess) valueRange(name string, scatters bool) (least, largest string) {
	const anyValue = "any"
	if sizesName.MatchString(name) {
		every := strings.TrimPrefix(g.ask("Every value in "+name, side), anyValue)
		return every, every
	}
	guessed := anyValue
	if scatters || indexName.MatchString(name) {
		guessed = "127"
	}
	return "0", strings.TrimPrefix(g.ask("Largest value in "+name, guessed), anyValue)
}

// What an output holds when a call begins.
const (
	startUnset  = "nothing: all of it is written"
	startZeros  = "zeros"
	startRandom = "random data"
)

// start guesses zeros for atomics, and data for a buffer that is read too, or that is the only one.
func (g *guess) start(b buffer, t newTensor) {
	guessed := startUnset
	switch {
	case len(g.Inputs) == 0 || b.loaded && !b.atomic:
		guessed = startRandom
	case b.atomic:
		guessed = startZeros
	}
	switch g.ask(t.Name+" begins with", guessed, startUnset, startZeros, startRandom) {
	case startZeros:
		g.Starts = append(g.Starts, named{t.Name, "0"})
	case startRandom:
		before := newTensor{Name: t.Name + "_before", DType: t.DType, Shape: t.Shape}
		g.Inputs, g.Starts = append(g.Inputs, before), append(g.Starts, named{t.Name, before.Name})
	}
}

// ShapeOf is the expression of an output's shape. It follows an input of the same shape, so that other cases can be added.
func (g *guess) ShapeOf(output newTensor) string {
	if i := slices.IndexFunc(g.Inputs, func(t newTensor) bool { return t.Shape == output.Shape }); i >= 0 {
		return "shapes." + g.Inputs[i].Name
	}
	return "[" + output.Shape + "]"
}

// HasFloats reports whether an output of a new operator may be rounded.
func (g *guess) HasFloats() bool {
	return slices.ContainsFunc(g.Outputs, func(t newTensor) bool { return strings.HasPrefix(t.DType, "float") })
}

// fillSlots gives a buffer the tensor of its name, or else the next input or output that is left.
func (g *guess) fillSlots() {
	sameName := func(b buffer, tensor string) bool {
		return !b.Uniform && (spell.Fold(b.Name) == spell.Fold(tensor) || spell.Fold(b.Name)+"t" == spell.Fold(tensor))
	}
	unnamed := func(tensors []string) []string {
		return lists.Except(tensors, func(t string) bool {
			return slices.ContainsFunc(g.shader.buffers, func(b buffer) bool { return sameName(b, t) })
		})
	}
	all, left := slices.Concat(g.Reads, g.Writes), map[bool][]string{false: unnamed(g.Reads), true: unnamed(g.Writes)}
	for _, b := range g.shader.buffers {
		s := slot{Group: b.Group, Binding: b.Binding}
		i := slices.IndexFunc(all, func(t string) bool { return sameName(b, t) })
		switch next := left[b.Writable]; {
		case b.Uniform:
			s.Fields = g.fields(b)
		case slices.Contains(all, b.Name):
			s.Tensor = b.Name
		case i >= 0:
			s.Tensor = all[i]
		case len(next) > 0:
			s.Tensor, left[b.Writable] = g.ask(b.Name+" is", next[0], all...), next[1:]
		default:
			s.Tensor = g.ask(b.Name+" is", all[len(all)-1], all...)
		}
		if g.Outputs == nil && s.Tensor == g.Writes[0] && b.kind.IsFloat() {
			g.Requires = fmt.Sprintf("dtypes.%s == '%s'", s.Tensor, dtypes[b.kind])
		}
		if g.Outputs == nil && b.atomic {
			g.Starts = append(g.Starts, named{s.Tensor, "0"})
		}
		g.Slots = append(g.Slots, s)
	}
}

// covered is the tensor that seems to have a thread for each element: the first output, unless threads add to that.
func (g *guess) covered() string {
	if len(g.Reads) > 0 && slices.ContainsFunc(g.shader.buffers, func(b buffer) bool { return b.atomic }) {
		return g.Reads[0]
	}
	return g.Writes[0]
}

// dispatch guesses the constants and the workgroups, and asks for the features that the shader enables.
func (g *guess) dispatch() {
	overrides := map[string]float64{}
	for _, w := range g.shader.Unset {
		value := g.ask("override "+w.Name, g.overrideValue(w))
		overrides[w.Name], _ = strconv.ParseFloat(value, 64) // an expression leaves the workgroup's size unknown
		g.Constants = append(g.Constants, named{w.Name, value})
	}
	sizes, width := g.shader.Workgroup(g.shader.entry, overrides).Size, 1
	for i, b := range g.shader.buffers {
		if g.Slots[i].Tensor == g.covered() {
			width = b.width
		}
	}
	x, shape := max(sizes[0], 1)*width, "shapes."+g.covered()
	axes := []string{fmt.Sprintf("ceilDiv(numel(%s), %d)", shape, x), "1"}
	if sizes[1] > 1 {
		axes = []string{fmt.Sprintf("ceilDiv(dim(%s, -1), %d)", shape, x), fmt.Sprintf("ceilDiv(numel(%s) / dim(%[1]s, -1), %d)", shape, sizes[1])}
	}
	g.Groups = []string{g.ask("Workgroups along x", axes[0]), g.ask("Workgroups along y", axes[1])}

	for _, name := range g.shader.Enables {
		if feature, ok := device.FeatureOf[name]; ok {
			g.Features = append(g.Features, feature)
		}
	}
}
