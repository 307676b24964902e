package casefile

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/text/jsondoc"
)

// unsupportedType matches the ONNX types that a valid case may have but no kernel here can take.
var unsupportedType = regexp.MustCompile(`^(bfloat16|bf16|float8e\dm\d\w*|float4e2m1)$`)

var (
	parameterKeys = []string{"min", "max", "offset", "scale", "signed", "step", "mod", "value"}
	inputKeys     = append([]string{"shape", "dtype", "data", "dist", "seed", "rowScales"}, parameterKeys...)
	outputKeys    = []string{"shape", "dtype", "data", "dist", "tolerance", "relTolerance"}
)

// header reads a tensor's type and shape, and reports whether its data can be read.
func (r *reader) header(c *Case, m jsondoc.Member) (Tensor, bool) {
	faults := r.doc.Faults()
	t := Tensor{Name: m.Name}
	if !m.IsObject() {
		return t, false
	}
	dtype := m.Get("dtype").Required()
	typeName := resolve(c, dtype).Str
	if unsupportedType.MatchString(strings.ToLower(typeName)) {
		c.Unsupported = fmt.Sprintf("%s has type %s, which wgslbench does not support", m.Name, typeName)
		return t, false
	}
	if !readsArgs(dtype) {
		t.DType = dtype.DType()
	} else if r.doc.Faults() == faults {
		t.DType = dtype.DTypeNamed(typeName)
	}
	if shape := m.Get("shape").Required(); shape.Present() {
		var err error
		if t.Shape, err = resolve(c, shape).Shape(); err != nil {
			shape.Errorf("%v", err)
		}
	}
	return t, r.doc.Faults() == faults
}

func (r *reader) input(c *Case, m jsondoc.Member) Tensor {
	checkKeys(m.Node, inputKeys, []string{"notes", "provenance"})
	t, ok := r.header(c, m)
	if !ok {
		return t
	}
	dist := m.Get("dist").Choice("generator",
		"normal", "uniform", "randint", "distinct", "edges", "linearMod", "q4pair", "q4_0", "q8_0", "q4_k", "constant", "empty")
	if data := m.Get("data"); data.Present() {
		if dist != "" && dist != "empty" {
			m.Errorf(`has both "data" and a "dist"; keep one`)
		}
		checkUnused(m.Node, `"data"`, append([]string{"rowScales"}, parameterKeys...), nil)
		t.Data = r.data(&t, data)
		return t
	}
	if dist != "" || !m.Get("dist").Present() {
		checkUnused(m.Node, fmt.Sprintf("%s contents of type %s", cmp.Or(dist, "random"), t.DType), parameterKeys, parameters(dist, t.DType))
	}
	t.Hint = hint(c, m)
	t.Hint.Distinct = dist == "distinct"
	t.Data = generator(&t, dist, m.Node)
	scaleRows(&t, m.Get("rowScales"))
	return t
}

// scaleRows reads the factors by which the rows of a generated input are multiplied, in turn.
func scaleRows(t *Tensor, list jsondoc.Node) {
	if !list.Present() {
		return
	}
	factors := lists.Map(list.Items(), func(item jsondoc.Node) float64 { return item.Float(1) })
	if t.Data == nil || !t.DType.IsFloat() || len(factors) == 0 {
		list.Errorf(`needs a float input with a "dist", and at least one factor`)
		return
	}
	t.Data.RowScales = &gen.RowScales{Length: max(t.Shape.Last(), 1), Factors: factors}
}

// parameters lists the keys that a generator reads, apart from the seed.
func parameters(dist string, t tensor.DType) []string {
	switch {
	case dist == "normal":
		return []string{"offset", "scale"}
	case dist == "linearMod":
		return []string{"step", "mod"}
	case dist == "constant":
		return []string{"value"}
	case dist == "q4pair", dist == "edges", gen.Kind(dist).BlockBytes() > 0:
		return nil
	case t.IsFloat() && dist != "randint" && dist != "distinct":
		return []string{"min", "max", "offset", "scale", "signed"}
	}
	return []string{"min", "max"}
}

// checkUnused keeps a parameter of another generator from seeming to be in force.
func checkUnused(node jsondoc.Node, contents string, keys, used []string) {
	for _, key := range keys {
		switch {
		case slices.Contains(used, key) || !node.Get(key).Present():
		case key == "value" || key == "values" || key == "path" || key == "tensor":
			node.Get(key).Errorf("has no effect on %s, so these contents would be left out", contents)
		default:
			node.Get(key).Warnf("has no effect on %s", contents)
		}
	}
}

func (r *reader) output(c *Case, m jsondoc.Member) Tensor {
	checkKeys(m.Node, outputKeys, []string{"notes", "provenance"})
	t, ok := r.header(c, m)
	if !ok {
		return t
	}
	if dist := m.Get("dist"); dist.Present() && !strings.EqualFold(dist.Text(), "empty") {
		if strings.EqualFold(dist.Text(), "constant") {
			dist.Errorf(`expected values go under "data", as in {"kind": "constant", "value": 1}`)
		} else {
			dist.Warnf("ignored: an output starts out poisoned")
		}
	}
	t.Tolerance = ReadTolerance(m.Node)
	if data := m.Get("data"); data.Present() {
		t.Data = r.data(&t, data)
	}
	return t
}

// ReadTolerance reads an object's "tolerance" and "relTolerance". It is nil if there is neither.
func ReadTolerance(node jsondoc.Node) *Tolerance {
	abs, rel := node.Get("tolerance"), node.Get("relTolerance")
	if !abs.Present() && !rel.Present() {
		return nil
	}
	t := &Tolerance{Abs: abs.Float(0), Rel: rel.Float(0)}
	if t.Abs < 0 || t.Rel < 0 {
		node.Errorf("a tolerance cannot be negative")
	}
	return t
}

func hint(c *Case, m jsondoc.Member) Hint {
	h := Hint{
		Seed: uint64(m.Get("seed").Int(int(gen.SeedFor(m.Name)))),
		Min:  resolveNumber(c, m.Get("min")), Max: resolveNumber(c, m.Get("max")),
	}
	if h.Min != nil && h.Max != nil && *h.Min > *h.Max {
		m.Errorf("min %v is greater than max %v", *h.Min, *h.Max)
	}
	return h
}

// generator reads a dist. It is nil where the choice is left to the operator.
func generator(t *Tensor, dist string, node jsondoc.Node) *gen.Spec {
	offset, scale := node.Get("offset").Float(0), node.Get("scale").Float(1)
	spec := &gen.Spec{Seed: t.Hint.Seed}
	if dist == "" && t.DType.IsFloat() && (node.Get("scale").Present() || node.Get("offset").Present()) {
		dist = "uniform"
	}
	switch dist {
	case "normal":
		spec.Kind, spec.Offset, spec.Scale = gen.Normal, offset, scale
	case "uniform", "randint":
		if !t.DType.IsFloat() {
			return nil // Hint has the range
		}
		if dist == "randint" {
			spec.Kind = gen.Whole
			spec.Min, spec.Max = t.Hint.Narrow(0, 100)
			return spec
		}
		from := offset - scale
		if signed := node.Get("signed"); signed.Present() && !signed.Bool() {
			from = offset
		}
		spec.Kind = gen.Uniform
		spec.Min, spec.Max = t.Hint.Narrow(min(from, offset+scale), max(from, offset+scale))
	case "q4pair":
		if t.DType.Bits() != 8 || t.DType == tensor.Bool {
			node.Get("dist").Errorf("q4pair needs uint8 or int8, not %s", t.DType)
		}
		spec.Kind = gen.Uniform
		spec.Min, spec.Max = t.DType.Range()
	case "edges", "q4_0", "q8_0", "q4_k":
		spec.Kind = gen.Kind(dist)
		if err := spec.Suits(t.DType, t.Count()); err != nil {
			node.Get("dist").Errorf("%v", err)
		}
	case "linearMod":
		return linearMod(node)
	case "constant":
		return constant(t.DType, node.Get("value").Required())
	case "empty":
		if t.Count() > 0 {
			node.Get("dist").Warnf("an input that has elements cannot stay empty; it gets random ones")
		}
		return nil
	default:
		return nil
	}
	return spec
}

func linearMod(node jsondoc.Node) *gen.Spec {
	mod, step := node.Get("mod").Required().Int(1), node.Get("step").Int(1)
	if mod < 1 {
		node.Get("mod").Errorf("must be at least 1, not %d", mod)
		mod = 1
	}
	return &gen.Spec{Kind: gen.LinearMod, Mod: uint64(mod), Step: uint64((step%mod + mod) % mod)}
}

// Narrow replaces the ends of a default range by those that the file gave. If
// the one given lies past the other default, that one moves to keep the width.
func (h Hint) Narrow(lo, hi float64) (least, most float64) {
	least, most = lo, hi
	if h.Min != nil {
		least = *h.Min
	}
	if h.Max != nil {
		most = *h.Max
	}
	switch {
	case least > most && h.Max == nil:
		most = least + (hi - lo)
	case least > most:
		least = most - (hi - lo)
	}
	return least, most
}
