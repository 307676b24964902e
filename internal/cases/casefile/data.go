package casefile

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/datafile"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/text/jsondoc"
)

// fixtureUse keys the packed form of a shared array, so that many uses cost no more than one.
type fixtureUse struct {
	name  string
	dtype tensor.DType
}

var dataKeys = []string{
	"kind", "values", "value", "start", "end", "offset", "scale", "sinStep", "cosStep", "path", "tensor",
}

// kindKeys lists the keys that each kind of data reads.
var kindKeys = map[string][]string{
	"values": {"values"}, "cycle": {"values"}, "constant": {"value"}, "linspace": {"start", "end"},
	"fillFloat32": {"offset", "scale", "sinStep", "cosStep"},
	datafile.NPY:  {"path"}, datafile.Safetensors: {"path", "tensor"}, datafile.Raw: {"path", "offset"},
}

func (r *reader) data(t *Tensor, node jsondoc.Node) *gen.Spec {
	if !node.IsObject() || node.Get("$ref").Present() {
		return r.values(t, node)
	}
	checkKeys(node, dataKeys, nil)
	kind := node.Get("kind").Required().Choice("kind of data",
		"values", "constant", "cycle", "linspace", "fillFloat32", datafile.NPY, datafile.Safetensors, datafile.Raw)
	if kind == "" {
		return nil
	}
	checkUnused(node, kind+" data", dataKeys[1:], kindKeys[kind])
	switch kind {
	case "values":
		return r.values(t, node.Get("values").Required())
	case "constant":
		return constant(t.DType, node.Get("value").Required())
	case "cycle":
		list := node.Get("values").Required()
		packed, n := r.list(t.DType, list)
		if n == 0 && t.Count() > 0 {
			list.Errorf("a cycle needs at least one value")
		}
		return &gen.Spec{Kind: gen.Cycle, Packed: packed, Period: n}
	case "linspace":
		return &gen.Spec{Kind: gen.Linspace, Min: node.Get("start").Required().Float(0), Max: node.Get("end").Required().Float(0)}
	case "fillFloat32":
		if !node.Get("sinStep").Present() && !node.Get("cosStep").Present() {
			node.Errorf("fillFloat32 needs a sinStep or a cosStep")
		}
		return &gen.Spec{
			Kind: gen.Waves, Offset: node.Get("offset").Float(0), Scale: node.Get("scale").Float(1),
			SinStep: node.Get("sinStep").Float(0), CosStep: node.Get("cosStep").Float(0),
		}
	}
	return r.file(t, kind, node)
}

func (r *reader) file(t *Tensor, kind string, node jsondoc.Node) *gen.Spec {
	want := datafile.Want{Kind: kind, DType: t.DType, Shape: t.Shape, Offset: node.Get("offset").Int(0)}
	if kind == datafile.Safetensors {
		want.Tensor = node.Get("tensor").Required().Text()
	}
	path := node.Get("path").Required()
	if path.Text() == "" {
		return nil
	}
	resolved, at, err := datafile.Locate(r.open, path.Text(), want)
	if err != nil {
		path.Errorf("%v", err)
	}
	return &gen.Spec{Kind: gen.File, Path: resolved, At: at}
}

func (r *reader) values(t *Tensor, node jsondoc.Node) *gen.Spec {
	faults := r.doc.Faults()
	packed, n := r.list(t.DType, node)
	if n != t.Count() && node.Present() && r.doc.Faults() == faults {
		node.Errorf("has %d values, but shape %s needs %d", n, t.Shape, t.Count())
	}
	return &gen.Spec{Kind: gen.Values, Packed: packed}
}

// list packs a list of values, or the fixture array that it refers to.
func (r *reader) list(t tensor.DType, node jsondoc.Node) (packed []byte, n int) {
	ref := node.Get("$ref")
	if !ref.Present() {
		return pack(t, node), node.Len()
	}
	name := strings.NewReplacer("~1", "/", "~0", "~").Replace(strings.TrimPrefix(ref.Text(), "#/fixtureArrays/"))
	fixture, ok := r.fixtures[name]
	if !ok {
		ref.Errorf("%q is not one of this file's fixtureArrays", ref.Text())
		return nil, 0
	}
	use := fixtureUse{name, t}
	if r.packed[use] == nil {
		r.packed[use] = pack(t, fixture)
	}
	if !fixture.IsList() {
		ref.Errorf("%q is not a list", ref.Text())
		return nil, 0
	}
	return r.packed[use], fixture.Len()
}

func pack(t tensor.DType, list jsondoc.Node) []byte {
	packed := make([]byte, t.Bytes(list.Len()))
	for i := range list.Len() {
		item := list.Index(i)
		bits, err := element(t, item.Digits())
		if err != nil {
			item.Errorf("%v", err)
			break
		}
		t.Put(packed, i, bits)
	}
	return packed
}

func constant(t tensor.DType, node jsondoc.Node) *gen.Spec {
	bits, err := element(t, node.Digits())
	if err != nil && node.Present() {
		node.Errorf("%v", err)
	}
	packed := make([]byte, t.Bytes(1))
	t.Put(packed, 0, bits)
	return &gen.Spec{Kind: gen.Cycle, Packed: packed, Period: 1}
}

// element encodes a written number. An integer must fit its type exactly.
func element(t tensor.DType, digits string) (uint64, error) {
	if digits == "" {
		return 0, errors.New("expected a number; data is one flat list")
	}
	switch t {
	case tensor.Int64:
		if i, err := strconv.ParseInt(digits, 10, 64); err == nil {
			return uint64(i), nil
		}
	case tensor.Uint64:
		if u, err := strconv.ParseUint(digits, 10, 64); err == nil {
			return u, nil
		}
	}
	f, err := strconv.ParseFloat(digits, 64)
	if err != nil {
		return 0, fmt.Errorf("%.60q is not a number", digits)
	}
	if !t.IsFloat() && !t.Holds(f) {
		return 0, fmt.Errorf("%.60s is not a value of type %s", digits, t)
	}
	return t.Encode(f), nil
}
