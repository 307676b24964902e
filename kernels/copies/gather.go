package copies

import (
	"slices"

	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/text/formula"
)

var gather = &op.Operator{
	Name: "Gather", Domain: op.ONNXDomain,
	Inputs:   []op.Param{{Name: "data", Weight: true}, {Name: "indices", Index: true}},
	Outputs:  []op.Param{{Name: "output"}},
	Attrs:    []op.Attr{{Name: "axis", Default: formula.Num(0)}},
	Contract: bindGather,
	Draw:     drawGather,
}

func bindGather(b *op.Binder) {
	data, indices := moved(b, "data"), b.Input("indices", op.IndexTypes...)
	axis := b.Axis("axis", data)
	if !b.OK() {
		return
	}
	b.Output("output", data.DType, slices.Concat(data.Shape[:axis], indices.Shape, data.Shape[axis+1:]))
	rows, inner, indexCount := data.Shape[axis], data.Shape[axis+1:].Count(), indices.Count()
	defineCopy(b, data, inner)
	b.Define(map[string]int{"outer": data.Shape[:axis].Count(), "rows": rows, "inner": inner, "indexCount": indexCount}, nil)
	b.Bytes += b.SizeOf("indices")
	b.Valid["indices"] = op.IndicesBelow(rows)
	b.Widest["indices"] = op.IndicesFromBothEnds(rows)
	b.Reference = func(in op.Inputs, _ string) func(int) op.Element {
		data, indices := in("data"), in("indices")
		return func(i int) op.Element {
			index := indices.At(i / inner % indexCount)
			if index < -float64(rows) || index >= float64(rows) {
				return exactly(0)
			}
			return exactly(data.At((i/inner/indexCount*rows+(int(index)+rows)%rows)*inner + i%inner))
		}
	}
}
