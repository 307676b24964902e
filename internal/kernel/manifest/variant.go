package manifest

import (
	"regexp"
	"strings"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/text/formula"
	"example.com/wgslbench/internal/text/jsondoc"
	"example.com/wgslbench/internal/text/spell"
)

var variantName = regexp.MustCompile(`^[A-Za-z0-9][\w.-]*$`)

func (v *Variant) read(node jsondoc.Node) {
	v.Name = node.Get("name").Required().Text()
	v.places, v.valueIndex, v.declared = map[*formula.Expr]jsondoc.Node{}, map[string]int{}, map[string]bool{}
	if node.Get("name").IsText() {
		if !variantName.MatchString(v.Name) || v.Name == "all" {
			node.Get("name").Errorf(`%q must have only letters, digits, ".", "_" and "-", and not be "all"`, v.Name)
		}
		node = node.About(`variant "` + v.Name + `"`)
	}
	node.OnlyKeys("name", "op", "summary", "include", "features", "requires", "prefer", "tunables", "defaults", "let", "scratch", "start", "prepare", "steps", "accuracy")
	v.Node, v.Prefer = node, node.Get("prefer").Expr()
	v.addFields(node)
	for _, item := range node.Get("include").AtMost(maxIncludes).Items() {
		v.include(item)
	}
	v.checkValues()
	if len(v.Scratch) > maxScratch {
		node.Errorf("has %d scratch buffers; the limit is %d", len(v.Scratch), maxScratch)
	}
	v.Prepare = v.steps(node.Get("prepare"), nil)
	v.Steps = v.steps(node.Get("steps").Required(), nil)
	if node.Get("steps").IsList() && len(v.Steps) == 0 {
		node.Get("steps").Errorf("a variant needs at least one step")
	}
	v.Start, v.Accuracy = starts(node.Get("start")), accuracy(node.Get("accuracy"))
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
	node.OnlyKeys("label", "boundScale", "tolerance", "relTolerance", "int8")
	a := &Accuracy{Label: node.Get("label").Required().Text(), BoundScale: node.Get("boundScale").Float(1), Int8: node.Get("int8").Bool()}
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
