package manifest

import (
	"fmt"
	"io/fs"
	"path"
	"slices"

	"example.com/wgslbench/internal/text/jsondoc"
	"example.com/wgslbench/kernels"
)

// ReadFile reads a file from the variant's folder, or else from those that all
// kernels share. It also gives the file's name for messages.
func (v *Variant) ReadFile(name string) (data []byte, shown string, err error) {
	if data, err := fs.ReadFile(v.Files, name); err == nil {
		return data, path.Join(v.Dir, name), nil
	}
	data, err = fs.ReadFile(kernels.Files, path.Join("common", name))
	if err != nil || !fs.ValidPath(name) {
		return nil, "", fmt.Errorf("cannot read %s", path.Join(v.Dir, name))
	}
	return data, path.Join("kernels/common", name), nil
}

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
	name := path.Clean(node.Required().Text())
	if !node.IsText() {
		return
	}
	data, shown, err := v.ReadFile(name)
	if err != nil {
		node.Errorf("%v", err)
		return
	}
	doc := jsondoc.Parse(shown, data)
	if doc.Faults() == 0 {
		doc.Root().OnlyKeys("summary", "features", "requires", "tunables", "defaults", "let", "scratch")
		v.addFields(doc.Root())
	}
	for _, p := range doc.Problems {
		node.Errorf("%s", p)
	}
	v.Includes = append(v.Includes, name)
}

// addFields adds those fields that an included file can have too. A name keeps its first definition.
func (v *Variant) addFields(node jsondoc.Node) {
	v.sources = append(v.sources, node)
	if summary := node.Get("summary").Text(); v.Summary == "" {
		v.Summary = summary
	}
	v.Features = append(v.Features, features(node.Get("features"))...)
	v.Requires = append(v.Requires, exprs(node.Get("requires"))...)
	v.addValues(node)
	for _, m := range node.Get("scratch").Members() {
		m.OnlyKeys("dtype", "count")
		s := Scratch{Name: identifier(m.Node, m.Name), DType: dtypeExpr(m.Get("dtype")), Count: m.Get("count").Required().Expr()}
		if !slices.ContainsFunc(v.Scratch, func(other Scratch) bool { return other.Name == s.Name }) {
			v.Scratch = append(v.Scratch, s)
		}
	}
}
