package manifest

import (
	"cmp"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
	"example.com/wgslbench/internal/text/jsondoc"
	"example.com/wgslbench/internal/text/spell"
)

var variantName = regexp.MustCompile(`^[A-Za-z0-9][\w.-]*$`)

func variant(node jsondoc.Node, files fs.FS, dir string) *Variant {
	v := &Variant{Name: node.Get("name").Required().Text(), Files: files, Dir: dir}
	v.places, v.declared = map[*formula.Expr]jsondoc.Node{}, map[string]bool{}
	if node.Get("name").IsText() {
		if !variantName.MatchString(v.Name) || v.Name == "all" {
			node.Get("name").Errorf(`%q must have only letters, digits, ".", "_" and "-", and not be "all"`, v.Name)
		}
		node = node.About(`variant "` + v.Name + `"`)
	}
	node.OnlyKeys("name", "op", "summary", "include", "features", "requires", "prefer", "tunables", "defaults", "let", "scratch", "start", "prepare", "steps", "accuracy")
	v.Node, v.Prefer = node, node.Get("prefer").Expr()
	v.addFields(node)
	for _, item := range node.Get("include").Items() {
		v.include(item)
	}
	v.checkValues()
	for _, item := range node.Get("prepare").Items() {
		v.Prepare = append(v.Prepare, v.step(item))
	}
	for _, item := range node.Get("steps").Required().Items() {
		v.Steps = append(v.Steps, v.step(item))
	}
	if node.Get("steps").IsList() && len(v.Steps) == 0 {
		node.Get("steps").Errorf("a variant needs at least one step")
	}
	v.Start, v.Accuracy = starts(node.Get("start")), accuracy(node.Get("accuracy"))
	return v
}

// features refuses a slip of a known name, with which the variant would quietly never run.
// Other names pass, since browsers keep adding features.
func features(node jsondoc.Node) []string {
	names := node.Texts()
	for _, name := range names {
		nearest, slip := spell.Nearest(name, device.Features)
		if name == "f16" { // its name in WGSL
			nearest, slip = device.ShaderF16, true
		}
		if slip && nearest != name && !strings.HasPrefix(name, nearest+"-") {
			node.Errorf("unknown feature %q; did you mean %q?", name, nearest)
		}
	}
	return names
}

func accuracy(node jsondoc.Node) *Accuracy {
	if !node.Present() {
		return nil
	}
	node.OnlyKeys("label", "boundScale", "tolerance", "relTolerance")
	a := &Accuracy{Label: node.Get("label").Required().Text(), BoundScale: node.Get("boundScale").Float(1)}
	if node.Get("label").IsText() && strings.TrimSpace(a.Label) == "" {
		node.Get("label").Errorf("must say what is less accurate, since it is shown beside the time")
	}
	if a.BoundScale < 1 {
		node.Get("boundScale").Errorf("must be at least 1")
	}
	if t := casefile.ReadTolerance(node); t != nil {
		a.Tolerance = *t
	}
	return a
}

func (v *Variant) step(node jsondoc.Node) Step {
	node.OnlyKeys("shader", "entry", "when", "groups", "constants", "defines", "reads", "writes", "bounds", "bindings")
	s := Step{
		Node: node, Shader: v.shader(node.Get("shader")), Entry: node.Get("entry").Text(),
		When: node.Get("when").Expr(), Groups: exprs(node.Get("groups").Required()),
		Bounds: node.Get("bounds").Texts(), Defines: named(node.Get("defines")),
	}
	for _, m := range node.Get("constants").Members() { // a name, or the number of an @id
		s.Constants = append(s.Constants, op.Named{Name: m.Name, Expr: m.Required().Expr()})
	}
	if node.Get("groups").Present() && (len(s.Groups) == 0 || len(s.Groups) > 3) {
		node.Get("groups").Errorf("needs one to three counts, not %d", len(s.Groups))
	}
	for _, key := range []string{"reads", "writes"} {
		for _, item := range node.Get(key).Items() {
			name, view, _ := strings.Cut(item.Required().Text(), ":")
			s.Uses = append(s.Uses, Use{
				Tensor: strings.TrimSpace(name), View: cmp.Or(strings.TrimSpace(view), "scalar"), Write: key == "writes", Node: item,
			})
		}
	}
	for _, item := range node.Get("bindings").Items() {
		b := binding(item)
		if slices.ContainsFunc(s.Bindings, func(other Binding) bool { return other.Group == b.Group && other.Index == b.Index }) {
			item.Errorf("@group(%d) @binding(%d) is given twice", b.Group, b.Index)
		}
		s.Bindings = append(s.Bindings, b)
	}
	if len(s.Bindings) > 0 && len(s.Bounds) > 0 {
		node.Get("bounds").Errorf(`only a step with "reads" and "writes" can write bounds`)
	}
	if (len(s.Uses) == 0) == (len(s.Bindings) == 0) && node.IsObject() {
		node.Errorf(`needs either "reads" and "writes", or "bindings" for a shader that declares its own`)
	}
	return s
}

func (v *Variant) shader(node jsondoc.Node) string {
	name := path.Clean(node.Required().Text())
	if !node.IsText() {
		return ""
	}
	if !fs.ValidPath(name) {
		node.Errorf("%q is outside the manifest's folder", node.Text())
	} else if _, _, err := v.ReadFile(name); err != nil {
		present, _ := fs.Glob(v.Files, "*.wgsl") // the pattern is valid
		node.Errorf("cannot read %q beside the manifest%s", name, spell.Hint(name, present))
	}
	return name
}

func binding(node jsondoc.Node) Binding {
	node.OnlyKeys("group", "binding", "tensor", "offset", "size", "uniform")
	b := Binding{
		Node: node, Group: node.Get("group").Int(0), Index: node.Get("binding").Required().Int(0), Tensor: node.Get("tensor").Text(),
		Offset: node.Get("offset").Expr(), Size: node.Get("size").Expr(),
	}
	if b.Tensor == "" && (b.Offset != nil || b.Size != nil) {
		node.Errorf(`only a "tensor" can have an "offset" or a "size"`)
	}
	if b.Group < 0 || b.Group > 7 || b.Index < 0 {
		node.Errorf("the group must be from 0 to 7, and the binding not negative")
	}
	types := map[string]tensor.DType{"u32": tensor.Uint32, "i32": tensor.Int32, "f32": tensor.Float32}
	for _, item := range node.Get("uniform").Items() {
		members := item.Members()
		if len(members) != 1 || types[members[0].Name] == 0 {
			item.Errorf(`a field is {"u32": ...}, {"i32": ...} or {"f32": ...}`)
			continue
		}
		b.Uniform = append(b.Uniform, Field{types[members[0].Name], members[0].Required().Expr()})
	}
	if (b.Tensor == "") == (node.Get("uniform").Len() == 0) {
		node.Errorf(`needs either a "tensor" or a "uniform" list`)
	}
	return b
}
