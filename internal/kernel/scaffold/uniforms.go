package scaffold

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/wgslbench/internal/text/spell"
	"example.com/wgslbench/internal/wgsl"
	"example.com/wgslbench/internal/wgsl/scalar"
)

var (
	indices    = regexp.MustCompile(`\[\d+\]`)
	separators = regexp.MustCompile(`\W+`)
)

// fields gives each word of a uniform. The words of an array or a matrix share one question.
func (g *guess) fields(b buffer) (fields []uniformField) {
	const vectorWords = 4
	words, sizes := g.shader.Layout(b.Name), map[string]int{}
	for _, w := range words {
		sizes[indices.ReplaceAllString(w.Name, "")]++
	}
	for _, w := range words {
		whole := indices.ReplaceAllString(w.Name, "")
		if sizes[whole] > vectorWords {
			w.Name = whole
		}
		member := spell.Fold(whole[strings.LastIndex(whole, ".")+1:])
		f := uniformField{Type: strings.Replace(w.Kind.String(), "f16", "u32", 1), Note: w.Name}
		if w.Name == "" || strings.HasPrefix(member, "pad") {
			f = uniformField{"u32", "0", "padding"}
		} else {
			f.Value = g.ask(w.Name+": "+w.Kind.String(), g.value(member, w))
		}
		if g.Outputs != nil && f.Note != "padding" {
			f.Value, f.Note = g.share(w.Name, f.Value), ""
		}
		fields = append(fields, f)
	}
	return fields
}

// share makes a value one of the operator's sizes, under a name that no function of an expression has.
func (g *guess) share(word, value string) string {
	name := strings.Trim(separators.ReplaceAllString(word, "_"), "_")
	if name == word {
		name += "_value"
	}
	if !slices.ContainsFunc(g.Sizes, func(s named) bool { return s.Name == name }) {
		g.Sizes = append(g.Sizes, named{name, value})
	}
	return name
}

var countNames = []string{"n", "count", "size", "len", "length", "total", "numel", "numelements", "elements"}

// value guesses at a uniform from its name. It gives no factor 0 or 1, which would hide the code that uses it.
func (g *guess) value(member string, w wgsl.Word) string {
	for _, name := range slices.Sorted(maps.Keys(g.known)) {
		if spell.Fold(name) == member {
			return g.known[name]
		}
	}
	switch {
	case w.Kind == scalar.F16:
		return "973093376" // 0.75 in both halves of the word
	case w.Kind.IsFloat() && strings.HasPrefix(member, "eps"):
		return "1e-5"
	case w.Kind.IsFloat():
		return strconv.FormatFloat(1.25+float64(len(g.questions))/2, 'f', -1, 64) // no two alike
	case strings.Contains(member, "offset") || strings.Contains(member, "start"):
		return "0"
	case strings.HasPrefix(member, "batch"):
		return "1"
	case slices.Contains(countNames, member) && !g.hasAxes():
		return "numel(shapes." + g.covered() + ")"
	}
	return side
}

// overrideValue guesses as for a uniform, unless the override sizes the workgroup.
func (g *guess) overrideValue(w wgsl.Word) string {
	switch {
	case g.shader.sizesWorkgroup(w.Name):
		return "64"
	case w.Kind.IsFloat():
		w.Kind = scalar.F32 // it is given as a number, and not as the bits of a word
	}
	return g.value(spell.Fold(w.Name), w)
}

var axisName = regexp.MustCompile(`(?i)(^|\.)(m|k|rows|cols|width|height)$`)

// hasAxes reports whether the uniforms or overrides give the sizes of axes, so that an N among them is one too.
func (g *guess) hasAxes() bool {
	isAxis := func(w wgsl.Word) bool { return axisName.MatchString(w.Name) }
	return slices.ContainsFunc(g.shader.Unset, isAxis) || slices.ContainsFunc(g.shader.buffers, func(b buffer) bool {
		return b.Uniform && slices.ContainsFunc(g.shader.Layout(b.Name), isAxis)
	})
}
