package suite

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/graph"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/op/defined"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/text/formula"
)

// Import gives the distinct calls of models' steps as case files, by their names. Users' fused operators
// get the calls that they would make too, since nothing else tells their authors a model's shapes.
func Import(lib *library.Library, steps []*op.Call) map[string][]byte {
	fusions, _ := lib.Fusions()
	cases := map[*op.Operator][]string{}
	for _, step := range steps {
		fused := graph.Fuse(step.Graph, [][]*defined.Fusion{fusions}, func(op.Node, []op.Node) bool { return true }).Nodes
		fused = slices.DeleteFunc(fused, func(n op.Node) bool { return n.Replaces == nil })
		for _, use := range graph.Distinct(step.Case.Name, slices.Concat(step.Graph.Nodes, fused)) {
			cases[use.Operator] = append(cases[use.Operator], importedCase(step, use))
		}
	}
	files := map[string][]byte{}
	for o, list := range cases {
		files[o.Name+".json"] = fmt.Appendf(nil, "{\n  \"format\": %d,\n  \"op\": %s,\n  \"cases\": [\n%s\n  ]\n}\n",
			casefile.Format, formula.Str(o.FullName()), strings.Join(list, ",\n"))
	}
	return files
}

// importedCase is laid out by hand, so that each tensor has one line.
func importedCase(step *op.Call, use graph.Use) string {
	c := use.Call.Case
	notes := fmt.Sprintf("Occurrences in %s: %d. The first is the node %s.", step.Case.ID(), use.Count, use.Name)
	fields := []string{
		`"name": ` + formula.Str(c.Name).String(), `"preset": "model"`, `"provenance": {"notes": ` + formula.Str(notes).String() + "}",
		fmt.Sprintf(`"args": {"occurrences": %d}`, use.Count), `"attrs": ` + formula.Nested(c.Attrs).String(),
		`"inputs": ` + importedTensors(c.Inputs), `"outputs": ` + importedTensors(c.Outputs),
	}
	return "    {\n      " + strings.Join(fields, ",\n      ") + "\n    }"
}

// importedTensors keeps the listed values, such as a step's lengths, and leaves the rest to the operator.
func importedTensors(tensors []casefile.Tensor) string {
	var lines []string
	for _, t := range tensors {
		line := fmt.Sprintf(`        %q: {"dtype": %q, "shape": %s`, t.Name, t.DType, t.Shape)
		if t.Data != nil && t.Data.Kind == gen.Values {
			values := make([]float64, t.Count())
			for i := range values {
				values[i] = t.DType.Decode(t.DType.Get(t.Data.Packed, i))
			}
			list, _ := json.Marshal(values) // they are integers
			line += fmt.Sprintf(`, "data": {"kind": "values", "values": %s}`, list)
		}
		lines = append(lines, line+"}")
	}
	return "{\n" + strings.Join(lines, ",\n") + "\n      }"
}
