package manifest

import (
	"cmp"
	"slices"

	"example.com/wgslbench/internal/text/jsondoc"
)

// Limits on a variant.
const (
	maxIncludes = 64
	maxScratch  = 256
)

// Field finds where the variant has a field: in its manifest, or else in a file that it includes.
func (v *Variant) Field(names ...string) jsondoc.Node {
	for _, source := range v.sources {
		if field := source.Get(names...); field.Present() {
			return field
		}
	}
	return v.Node.Get(names...)
}

// include adds the fields of the file that the node names.
func (v *Variant) include(node jsondoc.Node) {
	name := node.Required().Text()
	if !node.IsText() || v.reading.includedBytes > MaxBytes {
		return
	}
	file, err := v.Home.ReadFile(name)
	if err != nil {
		node.Errorf("%v", err)
		return
	}
	v.reading.includedBytes += len(file.Data)
	if v.reading.includedBytes > MaxBytes {
		node.Errorf("the variants include more than the limit of %d MiB in all", MaxBytes>>20)
		return
	}
	doc := jsondoc.Parse(file.Path, file.Data)
	if doc.Faults() == 0 {
		doc.Root().OnlyKeys("summary", "features", "requires", "tunables", "defaults", "let", "scratch")
		v.addFields(doc.Root())
	}
	for _, p := range doc.Problems {
		node.Errorf("%s", p)
	}
	v.includes = append(v.includes, name)
}

// addFields adds those fields that an included file can have too. A name keeps its first definition.
func (v *Variant) addFields(node jsondoc.Node) {
	v.sources = append(v.sources, node)
	v.Summary = cmp.Or(v.Summary, node.Get("summary").Text())
	v.Features = append(v.Features, features(node.Get("features"))...)
	v.Requires = append(v.Requires, exprs(node.Get("requires"))...)
	v.addValues(node)
	for _, m := range node.Get("scratch").AtMost(maxScratch).Members() {
		m.OnlyKeys("dtype", "count")
		s := Scratch{Name: identifier(m.Node, m.Name), DType: dtypeExpr(m.Get("dtype")), Count: m.Get("count").Required().Expr()}
		if !slices.ContainsFunc(v.Scratch, func(other Scratch) bool { return other.Name == s.Name }) {
			v.Scratch = append(v.Scratch, s)
		}
	}
}
