package linearattention

import (
	"example.com/wgslbench/internal/cases/random"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
)

func draw(d *random.Drawer) {
	s := d.Sizes(random.SmallElements, random.LargeElements, 2, 3, 130, 130, 130)
	B, keyHeads, T, D, Dv := s[0], s[1], s[2], s[3], s[4]
	if d.Common {
		D = tensor.CeilDiv(D, 8) * 8
	}
	d.SometimesEmpty(&B, &T)
	G := keyHeads * random.Pick(d, 1, 1, 2)
	H := random.Pick(d, G, G, keyHeads, 2*G)
	rule, dtype := random.Pick(d, "gated_delta", random.Pick(d, rules...)), d.FloatType()
	d.Attrs["q_num_heads"], d.Attrs["kv_num_heads"], d.Attrs["update_rule"] = formula.Num(H), formula.Num(G), formula.Str(rule)
	if d.OneIn(2) {
		d.Attrs["scale"] = formula.Num(random.Pick(d, 1, 0.3))
	}
	if d.OneIn(4) { // a hint, which must change nothing
		d.Attrs["chunk_size"] = formula.Num(random.Pick(d, 16, 64))
	}
	d.Input("query", dtype, B, T, H*D)
	d.Input("key", dtype, B, T, keyHeads*D)
	d.Input("value", dtype, B, T, G*Dv)
	if !d.OneIn(4) {
		d.Input("pastState", random.Pick(d, dtype, dtype, tensor.Float32), B, G, D, Dv)
	}
	if rule == "gated" || rule == "gated_delta" {
		d.Input("decay", dtype, B, T, random.Pick(d, G, G, G*D))
	}
	if rule == "delta" || rule == "gated_delta" {
		d.Input("beta", dtype, B, T, random.Pick(d, G, G, 1))
	}
}
