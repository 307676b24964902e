package manifest

import (
	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/cases/random"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/op/defined"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/text/jsondoc"
)

func declaration(name string, node jsondoc.Node, home Folder) *defined.Declaration {
	if node.Get("graph").Present() {
		return fusedDeclaration(name, node)
	}
	node.OnlyKeys("inputs", "attrs", "checks", "outputs", "sizes", "bytes", "flops", "tolerance", "relTolerance", "random", "reference", "opset")
	d := &defined.Declaration{
		Name: name, Sizes: named(node.Get("sizes")), Bytes: node.Get("bytes").Expr(), Flops: node.Get("flops").Expr(),
	}
	for _, m := range byPosition(node.Get("inputs").Required()) {
		m.OnlyKeys("position", "dtypes", "optional", "weight", "min", "max", "dist")
		in := defined.Input{
			Param: op.Param{Name: identifier(m.Node, m.Name), Optional: m.Get("optional").Bool(), Weight: m.Get("weight").Bool()},
			Min:   m.Get("min").Expr(), Max: m.Get("max").Expr(),
			Dist: gen.Kind(m.Get("dist").Choice("generator", "distinct", "q4_0", "q8_0", "q4_k")),
		}
		if in.Min != nil {
			m.Get("max").Required()
		}
		in.DTypes = lists.Map(m.Get("dtypes").Items(), jsondoc.Node.DType)
		d.Inputs = append(d.Inputs, in)
	}
	for _, m := range node.Get("attrs").Members() {
		m.OnlyKeys("default", "type")
		d.Attrs = append(d.Attrs, op.Attr{Name: m.Name, Type: attrType(m), Default: m.Get("default").Value()})
	}
	d.Checks = checks(node.Get("checks"))
	for _, m := range byPosition(node.Get("outputs").Required()) {
		m.OnlyKeys("position", "dtype", "shape")
		if node.Get("inputs", m.Name).Present() {
			m.Errorf("an input has this name too")
		}
		d.Outputs = append(d.Outputs, defined.Output{
			Name: identifier(m.Node, m.Name), DType: dtypeExpr(m.Get("dtype")), Shape: shapeExpr(m.Get("shape")),
		})
	}
	if node.Get("outputs").IsObject() && len(d.Outputs) == 0 {
		node.Get("outputs").Errorf("an operator needs at least one output")
	}
	readTolerance(d, node)
	d.Random = declaredRandom(node.Get("random"), node.Get("inputs"))
	d.ONNX = onnxReference(node, d, home)
	return d
}

// readTolerance takes numbers, or "rounding", which is also what a reference on the CPU gets by default.
func readTolerance(d *defined.Declaration, node jsondoc.Node) {
	if word := node.Get("tolerance"); word.IsText() && word.Text() == "rounding" {
		d.AllowsRounding = true
		if node.Get("relTolerance").Present() {
			node.Get("relTolerance").Errorf(`cannot stand beside a "tolerance" of "rounding"`)
		}
	} else if t := casefile.ReadTolerance(node); t != nil {
		d.Tolerance = *t
	} else {
		d.AllowsRounding = node.Get("reference").Present()
	}
}

func checks(list jsondoc.Node) (checks []defined.Check) {
	for _, item := range list.Items() {
		item.OnlyKeys("that", "else")
		checks = append(checks, defined.Check{That: item.Get("that").Required().Expr(), Message: item.Get("else").Required().Text()})
	}
	return checks
}

func declaredRandom(node, inputs jsondoc.Node) *defined.Random {
	if !node.Present() {
		return nil
	}
	node.OnlyKeys("vars", "attrs", "inputs", "values")
	r := &defined.Random{Attrs: named(node.Get("attrs"))}
	kinds := lists.Map(random.AllValues, func(kind random.Values) string { return string(kind) })
	for _, item := range node.Get("values").Items() {
		r.Values = append(r.Values, random.Values(item.Choice("kind of values", kinds...)))
	}
	for _, m := range node.Get("vars").Members() {
		m.OnlyKeys("min", "max", "choices")
		v := defined.RandomVar{Name: identifier(m.Node, m.Name), Min: m.Get("min").Int(0), Max: m.Get("max").Int(-1)}
		v.Choices = lists.Map(m.Get("choices").Items(), jsondoc.Node.Value)
		if len(v.Choices) == 0 && v.Max < v.Min {
			m.Errorf(`needs "choices", or a "max" that is at least its "min"`)
		}
		r.Vars = append(r.Vars, v)
	}
	for _, m := range node.Get("inputs").Required().Members() {
		m.OnlyKeys("dtype", "shape", "when")
		if !inputs.Get(m.Name).Present() {
			m.Errorf("the operator has no such input")
		}
		r.Inputs = append(r.Inputs, defined.RandomInput{
			Name: m.Name, DType: dtypeExpr(m.Get("dtype")), Shape: shapeExpr(m.Get("shape")), When: m.Get("when").Expr(),
		})
	}
	return r
}
