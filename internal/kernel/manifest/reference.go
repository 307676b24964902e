package manifest

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/op/defined"
	"example.com/wgslbench/internal/tensor/datafile"
	"example.com/wgslbench/internal/text/jsondoc"
)

// mostModelBytes bounds a reference model with its data, which travel to the browser with every case.
const mostModelBytes = 32 << 20

// onnxReference reads a definition's "reference" and "opset".
func onnxReference(define jsondoc.Node, d *defined.Declaration, home Folder) *op.ONNXReference {
	node, opset := define.Get("reference"), define.Get("opset")
	r := &op.ONNXReference{Name: node.Text(), Opset: opset.Int(0)}
	isModel := strings.EqualFold(path.Ext(r.Name), ".onnx")
	if opset.Present() && (r.Opset < 1 || isModel || !node.Present()) {
		opset.Errorf(`must be a version from 1 up, beside a "reference" that names an operator`)
	}
	switch _, name := op.SplitName(r.Name); {
	case !node.IsText():
		return nil
	case isModel:
		if err := readModel(r, d, home); err != nil {
			node.Errorf("%s: %v", r.Name, err)
		}
	case !wgslName.MatchString(name) || strings.ContainsAny(r.Name, `/\`):
		node.Errorf(`%q is neither an operator, such as "ai.onnx.Relu", nor the path of an .onnx file`, r.Name)
	}
	return r
}

func readModel(r *op.ONNXReference, d *defined.Declaration, home Folder) (err error) {
	name, room := path.Clean(r.Name), mostModelBytes
	read := func(name string) ([]byte, error) {
		if !fs.ValidPath(name) {
			return nil, fmt.Errorf("%s is outside the manifest's folder", name)
		}
		data, err := readUpTo(home.Files, path.Join(home.within, name), room)
		room -= len(data)
		if room < 0 {
			err = fmt.Errorf("a reference and its data may have %d MiB; make large weights inputs of the operator", mostModelBytes>>20)
		} else if errors.Is(err, fs.ErrNotExist) {
			err = home.missing(name, "*.onnx*")
		}
		return data, err
	}
	if r.Graph, err = read(name); err != nil {
		return err
	}
	r.Files = map[string][]byte{}
	model, err := onnx.Read(datafile.InMemory(name, r.Graph), func(location string) (_ datafile.File, err error) {
		if r.Files[location] == nil {
			r.Files[location], err = read(path.Join(path.Dir(name), location))
		}
		return datafile.InMemory(location, r.Files[location]), err
	})
	if err != nil {
		return err
	}
	for _, v := range model.Inputs {
		if !slices.ContainsFunc(model.Initializers, func(t onnx.Tensor) bool { return t.Name == v.Name }) {
			r.Inputs = append(r.Inputs, casefile.Tensor{Name: v.Name, DType: v.DType})
		}
	}
	for _, v := range model.Outputs {
		r.Outputs = append(r.Outputs, casefile.Tensor{Name: v.Name, DType: v.DType})
	}
	operator := d.Operator()
	r.Inputs, r.Outputs = matchNames(r.Inputs, op.Names(operator.Inputs)), matchNames(r.Outputs, op.Names(operator.Outputs))
	if len(r.Inputs) != len(d.Inputs) || len(r.Outputs) < len(d.Outputs) {
		return fmt.Errorf("inputs and outputs map in order, but the model has %d and %d, and the operator %d and %d",
			len(r.Inputs), len(r.Outputs), len(d.Inputs), len(d.Outputs))
	}
	return nil
}

// floatAttrs are the names that ONNX's and ONNX Runtime's operators give to floats. JSON cannot tell 1.0 from 1.
var floatAttrs = []string{
	"alpha", "beta", "bias", "clip", "epsilon", "extrapolation_value", "gamma", "lambd", "max", "min", "momentum",
	"ratio", "scale", "softcap", "spatial_scale", "value_float",
}

// attrType is the type under which a defined operator's attribute reaches its reference. Text, lists and fractions show their own.
func attrType(m jsondoc.Member) op.AttrType {
	switch node := m.Get("type"); {
	case node.Text() == "float", !node.Present() && slices.Contains(floatAttrs, m.Name):
		return op.Float
	case node.Present() && node.Text() != "int":
		node.Errorf(`must be "float" or "int"`)
	}
	return op.Int
}
