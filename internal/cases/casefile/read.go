package casefile

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"example.com/wgslbench/internal/tensor/datafile"
	"example.com/wgslbench/internal/text/formula"
	"example.com/wgslbench/internal/text/jsondoc"
	"example.com/wgslbench/internal/text/spell"
)

// Presets are the groups that the format names.
var Presets = []string{"smoke", "model", "stress", "edge"}

// maxEntries limits a case's tensors, attributes, arguments, tunables and metrics, each of which is looked up among the others.
const maxEntries = 256

// Draft is a case as its file gives it, before an operator has checked it.
type Draft struct {
	Case *Case
	Node jsondoc.Node
	// Values holds the expression of each of Case.Metrics, to evaluate once attributes have their defaults.
	Values []Value
	// Sound is false if reading the case found a fault.
	Sound bool
}

// Value is a metric's expression and its place in the file.
type Value struct {
	Expr *formula.Expr
	Node jsondoc.Node
}

// reader holds what the cases of one file share.
type reader struct {
	doc      *jsondoc.Doc
	open     datafile.Open
	fixtures map[string]jsondoc.Node
	packed   map[fixtureUse][]byte
	space    map[string][]int
	swept    int // cases that sweeps have made
}

// Read returns a file's cases, and adds its problems to the document. Data
// files that the cases name are opened with open, which may be nil.
func Read(doc *jsondoc.Doc, open datafile.Open) []Draft {
	root := doc.Root()
	if !root.IsObject() {
		if doc.Faults() == 0 {
			root.Errorf(`a case file is an object with a "cases" list`)
		}
		return nil
	}
	meansCases := func(m jsondoc.Member) bool {
		_, isSlip := spell.Nearest(m.Name, []string{"cases"})
		return isSlip
	}
	if !slices.ContainsFunc(root.Members(), meansCases) {
		root.Errorf(`not a case file: it has no "cases"`)
		return nil
	}
	checkKeys(root, []string{"cases", "fixtureArrays"}, []string{"op", "format", "tunableSpace", "provenance", "$schema"})
	root.Get("format").Version(Format)
	r := reader{
		doc: doc, open: open, space: tunableSpace(root.Get("tunableSpace")),
		fixtures: map[string]jsondoc.Node{}, packed: map[fixtureUse][]byte{},
	}
	for _, m := range root.Get("fixtureArrays").Members() {
		r.fixtures[m.Name] = m.Node
	}
	var drafts []Draft
	for _, node := range root.Get("cases").Required().Items() {
		if !node.IsObject() {
			node.Errorf("a case is an object")
			continue
		}
		drafts = append(drafts, r.family(node)...)
	}
	return drafts
}

func (r *reader) draft(node jsondoc.Node, swept member) Draft {
	faults := r.doc.Faults()
	c := &Case{Name: name(node.Get("name"))}
	if c.Name != "" {
		c.Name += swept.suffix
		node = node.About(`case "` + c.Name + `"`)
	}
	checkKeys(node,
		[]string{"attrs", "inputs", "outputs", "tunables", "sweep"},
		[]string{"name", "op", "preset", "provenance", "vars", "args", "tunableSpace", "bench", "extreme", "attributes"})
	if attributes := node.Get("attributes"); attributes.Present() {
		attributes.Errorf(`attributes go under "attrs"`)
	}
	c.Preset = preset(node.Get("preset"))
	c.Extreme = node.Get("extreme").Bool()
	c.Notes = notes(node.Get("provenance"))
	c.Args = node.Get("vars").AtMost(maxEntries).Scope()
	maps.Copy(c.Args, node.Get("args").AtMost(maxEntries).Scope())
	maps.Copy(c.Args, swept.args)
	c.Attrs = formula.Scope{}
	for _, m := range node.Get("attrs").AtMost(maxEntries).Members() {
		if m.Present() {
			c.Attrs[m.Name] = resolve(c, m.Node)
		}
	}

	c.Tunables = map[string]int{}
	for _, m := range node.Get("tunables").AtMost(maxEntries).Members() {
		c.Tunables[m.Name] = m.Required().Int(0)
	}
	c.TunableSpace = tunableSpace(node.Get("tunableSpace"))
	for shared, values := range r.space {
		same := func(own string) bool { return spell.Fold(own) == spell.Fold(shared) }
		if !slices.ContainsFunc(slices.Collect(maps.Keys(c.TunableSpace)), same) {
			c.TunableSpace[shared] = values
		}
	}

	for _, m := range node.Get("inputs").Required().AtMost(maxEntries).Members() {
		if m.Present() {
			c.Inputs = append(c.Inputs, r.input(c, m))
		}
	}
	for _, m := range node.Get("outputs").AtMost(maxEntries).Members() {
		if m.Present() {
			c.Outputs = append(c.Outputs, r.output(c, m))
		}
	}
	sound := r.doc.Faults() == faults // a faulty metric does not hide the operator's findings
	return Draft{Case: c, Node: node, Values: bench(c, node.Get("bench")), Sound: sound}
}

func name(node jsondoc.Node) string {
	const longest = 256
	text := node.Required().Text()
	switch {
	case !node.IsText():
	case strings.TrimSpace(text) == "":
		node.Errorf("is empty")
	case len(text) > longest:
		node.Errorf("is longer than the limit of %d bytes", longest)
	case strings.ContainsFunc(text, unicode.IsControl):
		node.Errorf("%q has a control character", text)
	default:
		return text
	}
	return ""
}

func preset(node jsondoc.Node) string {
	text := strings.ToLower(strings.TrimSpace(node.Text()))
	if text != "" && !slices.Contains(Presets, text) {
		node.Warnf("%q is not one of the usual presets%s", text, spell.Hint(text, Presets))
	}
	return text
}

// notes joins the texts of a provenance, which may have any fields.
func notes(node jsondoc.Node) string {
	value := node.Value()
	parts := []string{value.Str, value.Fields["notes"].Str}
	for _, key := range value.Fields.Names() {
		if text := value.Fields[key].Str; key != "notes" && text != "" {
			parts = append(parts, "("+key+": "+text+")")
		}
	}
	return strings.TrimSpace(strings.Join(parts, " "))
}

func tunableSpace(node jsondoc.Node) map[string][]int {
	space := map[string][]int{}
	for _, m := range node.AtMost(maxEntries).Members() {
		space[m.Name] = m.Ints()
	}
	return space
}

func bench(c *Case, node jsondoc.Node) []Value {
	checkKeys(node, nil, []string{"primary", "metrics"})
	c.Primary = node.Get("primary").Bool()
	var values []Value
	for _, metric := range node.Get("metrics").AtMost(maxEntries).Items() {
		metric.Keys(nil, []string{"type", "value", "name"})
		kind := metric.Get("type").Required().Choice("metric type", Bandwidth, Gflops)
		value := metric.Get("value").Required()
		if e := value.Expr(); e != nil {
			c.Metrics = append(c.Metrics, Metric{Type: kind, Name: metric.Get("name").Text()})
			values = append(values, Value{e, value})
		}
	}
	return values
}
