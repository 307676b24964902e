package op

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/cases/random"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/text/jsondoc"
)

// RandomCase draws a seed's case number n. It fails only on a mistake in a manifest.
func (o *Operator) RandomCase(seed uint64, n int) (random.Case, error) {
	return o.Finish(random.NewDrawer(o.Name, seed, n))
}

// Finish draws the case that a drawer has begun.
func (o *Operator) Finish(d *random.Drawer) (random.Case, error) {
	if reach := o.draw(d); reach != nil {
		o.reachEndOfRange(d, reach)
	}
	return d.Case, d.Err
}

// Sketch is Finish without the values at the ends of a type, which take long to fit. All else is the same.
func (o *Operator) Sketch(d *random.Drawer) (random.Case, error) {
	o.draw(d)
	return d.Case, d.Err
}

func (o *Operator) draw(d *random.Drawer) *random.Reach {
	if o.Draw == nil {
		d.Err = fmt.Errorf(`%s's manifest has no "random" under "define", so no cases of it can be drawn`, o.Name)
		return nil
	}
	o.Draw(d)
	return d.VaryActivations()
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

// reachEndOfRange makes inputs tiny, or else as large as the outputs allow. WGSL leaves the result of an overflow open.
func (o *Operator) reachEndOfRange(d *random.Drawer, reach *random.Reach) {
	call := o.BindDrawn(d.Case)
	if call == nil || call.Origin == InData {
		return
	}
	ordinary := maps.Clone(d.Inputs)
	half := slices.ContainsFunc(reach.Inputs, func(name string) bool { return ordinary[name].DType == tensor.Float16 })
	tiny, size := endsOfRange(call, half, len(reach.Inputs) > 1)
	if reach.Tiny {
		size = tiny
	}
	for range 4 {
		for i, name := range reach.Inputs {
			d.Inputs[name] = ordinary[name].Sized(size, reach.Signs[i])
		}
		excess := overflow(o.BindDrawn(d.Case))
		if excess <= 1 {
			d.Extreme = true
			return
		}
		if len(reach.Inputs) > 1 { // they may be multiplied
			excess = 2 * math.Sqrt(excess)
		}
		size = math.Exp2(math.Floor(math.Log2(size / min(excess, size))))
	}
	d.Inputs = ordinary
}

// endsOfRange gives the least and the greatest size of values with which a right kernel's steps stay in range.
// A sum may square float32 values, or the products of several. One in float16 may combine two before it rounds them.
func endsOfRange(call *Call, half, several bool) (tiny, huge float64) {
	switch {
	case half && call.Terms > 2:
		return 2e-4, 16000
	case half:
		return 2e-4, 65504
	case several:
		return 1e-7, 1e7
	case call.Terms <= 2 && len(call.LongSum.Factors) == 0: // not a sum that happens to be short
		return 1e-30, 1e37
	}
	return 1e-15, 1e15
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
