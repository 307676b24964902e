package op

import (
	"fmt"
	"math"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/cases/random"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/text/jsondoc"
)

// RandomCase draws a seed's case number n, within the limits of random.Drawer if there are any.
// It fails only on a mistake in a manifest.
func (o *Operator) RandomCase(seed uint64, n int, limits ...int) (random.Case, error) {
	if o.Draw == nil {
		return random.Case{}, fmt.Errorf(`%s's manifest has no "random" under "define", so no cases of it can be drawn`, o.Name)
	}
	d := random.NewDrawer(o.Name, seed, n)
	d.Limits = limits
	o.Draw(d)
	if d.Err == nil && len(d.Unbounded) > 0 && !d.Large && d.OneIn(6) {
		o.reachEndOfRange(d, random.Pick(d, d.Unbounded...))
	}
	return d.Case, d.Err
}

// BindDrawn binds a drawn case as it would be read from a file. It is nil if the case is not valid.
func (o *Operator) BindDrawn(c random.Case) *Call {
	drafts := casefile.Read(jsondoc.Parse(c.Name, random.File([]random.Case{c})), nil)
	if len(drafts) != 1 || !drafts[0].Sound {
		return nil
	}
	call, _ := o.Bind(drafts[0].Case)
	return call
}

// reachEndOfRange makes an input tiny, or else as large as the outputs allow. WGSL leaves the result of an overflow open.
func (o *Operator) reachEndOfRange(d *random.Drawer, name string) {
	ordinary := d.Inputs[name]
	call := o.BindDrawn(d.Case)
	if call == nil || call.Origin == InData {
		return
	}
	in := random.Input{DType: ordinary.DType, Shape: ordinary.Shape, Seed: ordinary.Seed, Dist: "uniform"}
	// A sum may square float32 values. One in float16 may combine two before it rounds them.
	tiny, huge := 1e-15, 1e15
	switch half := in.DType == tensor.Float16; {
	case half && call.Terms > 2:
		tiny, huge = 2e-4, 16000
	case half:
		tiny, huge = 2e-4, 65504
	case call.Terms <= 2 && len(call.LongSum.Factors) == 0: // not a sum that happens to be short
		tiny, huge = 1e-30, 1e37
	}
	in.Scale = random.Pick(d, tiny, huge, huge)
	for range 4 {
		d.Inputs[name] = in
		excess := overflow(o.BindDrawn(d.Case))
		if excess <= 1 {
			d.Extreme = true
			return
		}
		in.Scale = math.Exp2(math.Floor(math.Log2(in.Scale / min(excess, in.Scale))))
	}
	d.Inputs[name] = ordinary
}

// overflow is the largest output element, with its bound, as a share of the greatest value of its type.
// Long sums are alike in size, so a few of them stand for all, with a margin.
func overflow(call *Call) (share float64) {
	const sampledSums, margin = 32, 8
	inputs := call.Readers(nil)
	for _, output := range call.Case.Outputs {
		_, greatest := output.DType.Range()
		element := call.Reference(inputs, output.Name)
		step := 1
		if call.Terms > 16 && output.Count() > sampledSums {
			step, greatest = output.Count()/sampledSums|1, greatest/margin
		}
		for i := 0; i < output.Count(); i += step {
			e := element(i)
			size := (math.Abs(e.Value) + e.Slack) / greatest
			if math.IsNaN(size) {
				return math.Inf(1)
			}
			share = max(share, size)
		}
	}
	return share
}

// Readers gives the call's inputs to its Reference. Only an input from a data file needs read.
func (c *Call) Readers(read gen.ReadFile) Inputs {
	readers := map[string]*gen.Reader{}
	for _, input := range c.Case.Inputs {
		readers[input.Name] = gen.NewReader(input.DType, input.Count(), input.Data.Elements(input.DType, input.Count(), read))
	}
	return func(name string) *gen.Reader { return readers[name] }
}
