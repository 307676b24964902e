package attention

import (
	"example.com/wgslbench/internal/cases/random"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
)

// drawSizes draws a call's sizes. Its capacity is the most tokens of any batch.
func drawSizes(d *random.Drawer) call {
	for {
		c := call{B: random.Pick(d, 1, 1, 1, 2, 3), G: random.Pick(d, 1, 1, 2, 3), S: random.Pick(d, 1, 1, d.Size(8), d.Size(160), d.Size(160))}
		c.H = c.G * random.Pick(d, 1, 2, 3, 4, 4, 5, 7, 8)
		c.D = random.Pick(d, 8, 16, 16, 24, 32, 64, 64, 80, 96, 128, 256)
		if d.Rarely() {
			c.D = d.Size(150)
		}
		c.capacity = c.S + random.Pick(d, 0, d.Size(100), d.Size(1500), d.Size(1500))
		products := c.B * c.D * (c.S*c.H + 2*c.G*c.capacity) * c.capacity
		if !d.Large && products <= 3*random.SmallProducts || d.Large && products > random.LargeProducts/4 && products <= 6*random.LargeProducts {
			return c
		}
	}
}

func draw(d *random.Drawer) {
	c, dtype := drawSizes(d), d.FloatType()
	d.SometimesEmpty(&c.B, &c.S)
	total := c.capacity
	d.Attrs["num_heads"], d.Attrs["kv_num_heads"] = formula.Num(c.H), formula.Num(c.G)
	if d.OneIn(3) {
		d.Activations("queryT", dtype, c.B, c.S, (c.H+2*c.G)*c.D)
	} else {
		d.Activations("queryT", dtype, c.B, c.S, c.H*c.D)
		d.Activations("keyT", dtype, c.B, c.S, c.G*c.D)
		d.Activations("valueT", dtype, c.B, c.S, c.G*c.D)
	}
	if past := total - c.S; past > 0 || d.OneIn(2) {
		rows := random.Pick(d, total, total, total+d.Size(max(total/4, 1)), past, past+c.S/2)
		d.Activations("pastKeyT", dtype, c.B, c.G, rows, c.D)
		d.Activations("pastValueT", dtype, c.B, c.G, rows, c.D)
	}

	lengths := []int{total - 1}
	for len(lengths) < c.B {
		lengths = append(lengths, random.Pick(d, total, c.S, d.Between(c.S, total))-1)
	}
	d.Shuffle(len(lengths), func(i, j int) { lengths[i], lengths[j] = lengths[j], lengths[i] })
	d.Inputs["seqlensKT"] = integers(random.Pick(d, tensor.Shape{c.B}, tensor.Shape{c.B, 1}), lengths...)
	d.Inputs["totalSequenceLengthT"] = integers(random.Pick(d, tensor.Shape{1}, tensor.Shape{}), total)

	if c.D >= 2 && !d.OneIn(4) {
		pairs := random.Pick(d, c.D/2, c.D/2, c.D/2, min(c.D/2, 4*d.Size(c.D/8+1)))
		if d.Rarely() {
			pairs = d.Size(c.D / 2)
		}
		positions := total + random.Pick(d, 0, 1, 30)
		d.Attrs["do_rotary"] = formula.Num(1)
		d.Attr("rotary_interleaved", random.Pick(d, 0, 0, 1), 0)
		d.Input("cosCacheT", dtype, positions, pairs)
		d.Input("sinCacheT", dtype, positions, pairs)
	}
	if d.OneIn(3) {
		d.Attrs["qk_norm_epsilon"] = formula.Num(random.Pick(d, 1e-6, 1e-5, 0.25))
		d.Input("qNormWeightT", dtype, c.D)
		d.Input("kNormWeightT", dtype, c.D)
	}
	if d.OneIn(4) {
		drawBias(d, dtype, random.Pick(d, 1, c.B), random.Pick(d, 1, c.H), c.S, total)
	}
	d.Attr("local_window_size", random.Pick(d, -1, -1, d.Size(total+2)), -1)
	if d.OneIn(4) {
		d.Attrs["scale"] = formula.Num(random.Pick(d, 0, 0.0625, 0.3, 1, -0.2))
	}
	if d.OneIn(5) {
		d.Attrs["softcap"] = formula.Num(random.Pick(d, 1.5, 30, 50))
	}
	_, capped := d.Attrs["softcap"]
	_, normed := d.Inputs["qNormWeightT"]
	if d.OneIn(6) && dtype == tensor.Float16 && !capped && !normed && c.B*c.S > 0 && total > 1 {
		overflowScores(d)
	}
}

// overflowScores makes q.k too large for float16, as it is in some real models, though every tensor fits.
func overflowScores(d *random.Drawer) {
	const size = 1000
	d.Trait("scores that overflow float16")
	d.Extreme = true
	for _, name := range d.Unbounded {
		d.Inputs[name] = d.Inputs[name].Sized(size, 0)
	}
}

// drawBias draws any values, or a mask as models make it.
func drawBias(d *random.Drawer, dtype tensor.DType, shape ...int) {
	const masked = -65504
	d.Input("attentionBiasT", dtype, shape...)
	if d.OneIn(2) {
		d.Inputs["attentionBiasT"] = random.Input{DType: dtype, Shape: shape, Data: &random.Cycle{Kind: "cycle", Values: []int{0, masked, 0, 0, masked, masked, 0}}}
	}
}

func integers(shape tensor.Shape, values ...int) random.Input {
	return random.Input{DType: tensor.Int32, Shape: shape, Data: &random.Cycle{Kind: "cycle", Values: values}}
}
