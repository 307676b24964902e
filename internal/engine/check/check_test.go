package check

import (
	"math"
	"slices"
	"testing"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
)

func TestWhatIsRight(t *testing.T) {
	single, half := NewRule(tensor.Float32, casefile.Tolerance{}, nil), NewRule(tensor.Float16, casefile.Tolerance{}, nil)
	loose := NewRule(tensor.Float32, casefile.Tolerance{}, &manifest.Accuracy{BoundScale: 4})
	tolerant := NewRule(tensor.Float32, casefile.Tolerance{Abs: 0.5, Rel: 0.1}, nil)
	nan, inf, near := math.NaN(), math.Inf(1), op.Element{Value: 1, Slack: 0.01}
	for name, c := range map[string]struct {
		rule  Rule
		got   float64
		want  op.Element
		right bool
	}{
		"within the slack":           {single, 1.0099, near, true},
		"past the slack":             {single, 0.9899, near, false},
		"twice the slack":            {single.Twice(), 1.0199, near, true},
		"past twice the slack":       {single.Twice(), 1.0201, near, false},
		"a declared accuracy":        {loose, 1.039, near, true},
		"past a declared accuracy":   {loose, 1.041, near, false},
		"one ulp":                    {half, 1 + 0x1p-10, op.Element{Value: 1}, true},
		"two ulps":                   {half, 1 + 0x1p-9, op.Element{Value: 1}, false},
		"one ulp of a copy":          {loose, 1 + 0x1p-23, op.Element{Value: 1, Exact: true}, false},
		"negative zero":              {single, math.Copysign(0, -1), op.Element{Exact: true}, true},
		"a tolerance":                {tolerant, 11.5, op.Element{Value: 10, Exact: true}, true},
		"past a tolerance":           {tolerant, 11.51, op.Element{Value: 10, Exact: true}, false},
		"NaN for a number":           {single, nan, op.Element{Value: 1, Slack: inf}, false},
		"NaN for NaN":                {single, nan, op.Element{Value: nan}, true},
		"a number for NaN":           {single, 0, op.Element{Value: nan, Slack: nan}, false},
		"infinity for a number":      {single, inf, near, false},
		"infinity of the wrong sign": {half, -inf, op.Element{Value: inf}, false},
		"a true overflow":            {half, inf, op.Element{Value: 1e6}, true},
		"an early overflow":          {half, inf, op.Element{Value: 60000, Slack: 10}, false},
		"an integer off by one":      {NewRule(tensor.Int32, casefile.Tolerance{Abs: 5}, nil), 8, op.Element{Value: 7, Slack: 5}, false},
	} {
		if share := c.rule.Share(c.rule.DType.Encode(c.got), c.want); (share <= 1) != c.right {
			t.Errorf("%s: the error is %v of the bound", name, share)
		}
	}
}

func TestOnlyWhollyPatternedSumsGetTheWorstCase(t *testing.T) {
	constant, random := &gen.Spec{Kind: gen.Cycle}, &gen.Spec{Kind: gen.Normal, Scale: 1}
	flat := &gen.Spec{Kind: gen.Linspace, Min: 1, Max: 1}
	for _, c := range []struct {
		scales *gen.Spec
		terms  int
		want   float64
	}{{constant, 4096, 4104. / 136}, {flat, 4096, 4104. / 136}, {random, 4096, 1}, {constant, 2, 1}} {
		call := &op.Call{Terms: c.terms, Case: &casefile.Case{Inputs: []casefile.Tensor{
			{DType: tensor.Float32, Data: constant}, {DType: tensor.Uint8, Data: constant}, {DType: tensor.Float32, Data: c.scales},
		}}}
		if r := RuleFor(call, tensor.Float32, nil); r.Scale != c.want || r.Twice().Scale != 2*c.want {
			t.Errorf("%d terms with %s scales: got %+v", c.terms, c.scales.Kind, r)
		}
	}
}

func TestPoisonIsWrongEvenWhereNaNIsRight(t *testing.T) {
	for _, dtype := range []tensor.DType{tensor.Float16, tensor.Float32, tensor.Float64} {
		bits := (uint64(Poison)<<32 | uint64(Poison)) & dtype.Mask()
		if !math.IsNaN(dtype.Decode(bits)) || (Rule{DType: dtype}).Share(bits, op.Element{Value: math.NaN()}) <= 1 {
			t.Errorf("%s poison %x passes", dtype, bits)
		}
	}
}

func TestTally(t *testing.T) {
	y := &casefile.Tensor{Name: "y", DType: tensor.Int64, Shape: tensor.Shape{64, 2}}
	tally := NewTally(y, Rule{DType: y.DType}, Poison, result.WrongElements)
	for i := range uint64(128) {
		tally.AddBits(int(i), 1<<60+i/101, 1<<60, 0) // a float64 could not tell these apart
	}
	f := tally.Failure()
	const want = "[50, 1]: got 1152921504606846977, wanted 1152921504606846976, bound 0"
	if f == nil || f.Elements[0].String() != want || f.Wrong != 27 || f.Compared != 128 || len(f.Elements) != ShownElements || slices.Max(f.Map.Counts[:50]) != 0 || f.Map.Counts[63] != 2 {
		t.Errorf("got %v", f)
	}
}

func TestSampleHasCornersAndEnoughElements(t *testing.T) {
	for _, shape := range []tensor.Shape{{}, {0, 5}, {1000}, {1025}, {1 << 30}, {1 << 20, 1}, {1 << 20, 3}, {2, 1 << 20}, {33, 33}, {8, 4096, 4096}} {
		got, count, cols := Sample(shape, Samples), shape.Count(), shape.Last()
		if len(got) < min(count, Samples) || len(got) > 3*Samples || !slices.IsSorted(got) || len(slices.Compact(slices.Clone(got))) != len(got) {
			t.Errorf("%s: %d elements, or not in order", shape, len(got))
		}
		for _, corner := range []int{0, cols - 1, count - cols, count - 1} {
			if count > 0 && (!slices.Contains(got, corner) || got[len(got)-1] >= count) {
				t.Errorf("%s: element %d is missing", shape, corner)
			}
		}
	}
}

func TestOnRandomData(t *testing.T) {
	pattern := &gen.Spec{Kind: gen.LinearMod, Step: 1, Mod: 10}
	call := &op.Call{Case: &casefile.Case{
		Inputs:  []casefile.Tensor{{Name: "indices", DType: tensor.Int32, Shape: tensor.Shape{100}, Data: pattern}},
		Outputs: []casefile.Tensor{{Name: "y", Data: pattern}},
	}}
	random := OnRandomData(call)
	if data := random.Case.Inputs[0].Data; data.Kind != gen.Uniform || data.Min != 0 || data.Max != 9 || random.Case.Outputs[0].Data != nil {
		t.Errorf("the random data has %+v, and expects %+v", data, random.Case.Outputs[0].Data)
	}
	if call.Case.Inputs[0].Data != pattern || call.Case.Outputs[0].Data != pattern || OnRandomData(random) != nil {
		t.Error("the case itself changed, or random data is replaced")
	}
}

func TestAConstantInDisguiseGetsRandomData(t *testing.T) {
	for _, c := range []struct {
		data gen.Spec
		want bool
	}{
		{gen.Spec{Kind: gen.Waves, Scale: 1}, true},
		{gen.Spec{Kind: gen.Waves, Scale: 1, CosStep: 0.3}, false},
		{gen.Spec{Kind: gen.Linspace, Min: 2, Max: 2}, true},
		{gen.Spec{Kind: gen.Uniform, Min: 2, Max: 2}, true},
		{gen.Spec{Kind: gen.Normal, Offset: 2}, true},
		{gen.Spec{Kind: gen.Normal, Scale: 1}, false},
	} {
		x := casefile.Tensor{Name: "x", DType: tensor.Float32, Shape: tensor.Shape{100}, Data: &c.data}
		random := OnRandomData(&op.Call{Case: &casefile.Case{Inputs: []casefile.Tensor{x}}})
		if (random != nil) != c.want || c.want && random.Case.Inputs[0].Data.Flat() {
			t.Errorf("%+v gets %+v", c.data, random)
		}
	}
}
