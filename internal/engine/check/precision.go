package check

import (
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
)

// PrecisionSamples is how many elements of each output are held to float64 on precision data.
const PrecisionSamples = 128

// Below these lengths of a sum, ordinary data shows as much.
const leastCancelling, leastSparse = 64, 256

// keptTerms is about how many terms of a sparse sum are not zero.
const keptTerms = 8

const fewTermsName = "sums with few terms that are not zero, which show lost precision"

// PrecisionData makes data on which a long sum shows lost precision. On ordinary data the sum's
// bound grows faster with its length than such errors do. It is nil if the call needs none.
func PrecisionData(contract *op.Operator, call *op.Call) *DataSet {
	sum := call.LongSum
	switch {
	case call.Origin == op.InData:
		return precisionDataForPlain(call)
	case !slices.ContainsFunc(sum.Factors, func(name string) bool { return call.Case.Tensor(name) != nil }):
		return nil
	case sum.Linear && sum.Terms >= leastCancelling && call.Case.Outputs[0].DType == tensor.Float16:
		return cancellingTerms(contract, call)
	case sum.Terms >= leastSparse:
		return fewTerms(call)
	}
	return nil
}

// fewTerms leaves about eight terms of each sum. The bound shrinks to theirs, and an operand
// rounded to 11 bits then errs by far more, at any length up to 2^17.
func fewTerms(call *op.Call) *DataSet {
	sparse := withInputs(call, func(t *casefile.Tensor) *gen.Spec {
		if !slices.Contains(call.LongSum.Factors, t.Name) {
			return nil
		}
		// They are large, so that a bias does not drown them, and their squares overflow a float16 sum.
		return &gen.Spec{Kind: gen.Normal, Scale: 256, Seed: gen.SeedFor(t.Name), Sparsity: uint32(call.LongSum.Terms / keptTerms)}
	})
	if sparse == nil {
		return nil
	}
	return &DataSet{Call: sparse, Name: fewTermsName, Sampled: true}
}

// precisionDataForPlain is PrecisionData for an operator with no float64 reference, which is fused or a user's.
func precisionDataForPlain(call *op.Call) *DataSet {
	// An integer result, such as an argmax, has no precision to lose, and zeros would bring ties.
	if slices.ContainsFunc(call.Case.Outputs, func(t casefile.Tensor) bool { return !t.DType.IsFloat() }) {
		return nil
	}
	sum := call.LongSum
	if sum.Terms == 0 {
		sum = guessLongSum(call)
	}
	sparse := withInputs(call, func(t *casefile.Tensor) *gen.Spec {
		if sum.Terms < leastSparse || !slices.Contains(sum.Factors, t.Name) || !isRandom(*t) {
			return nil
		}
		data := *t.Data // its range may be all that the operator takes
		data.Sparsity = uint32(sum.Terms / keptTerms)
		return &data
	})
	if sparse == nil {
		return nil
	}
	sparse.Case.Extreme = true
	return &DataSet{Call: sparse, Name: fewTermsName}
}

func isRandom(t casefile.Tensor) bool {
	return t.DType.IsFloat() && (t.Data.Kind == gen.Normal || t.Data.Kind == gen.Uniform)
}

// guessLongSum takes the values that are read or computed for each output element as its terms.
// Their factor is the first long and random float input that has no range in the manifest.
func guessLongSum(call *op.Call) op.LongSum {
	work := int(call.Flops / 2)
	for _, t := range call.Case.Inputs {
		work = max(work, t.Count())
	}
	for _, t := range call.Case.Inputs {
		if _, narrowed := call.Valid[t.Name]; !narrowed && isRandom(t) && t.Count() >= leastSparse {
			return op.LongSum{Terms: min(work/max(call.Case.Outputs[0].Count(), 1), t.Count()), Factors: []string{t.Name}}
		}
	}
	return op.LongSum{}
}

// cancellingTerms makes all weights equal, and the factors large powers of two that cancel, with small ones
// between them. A float16 sum drops each small term that meets a large one. Rounding the weight to float16,
// which a float16 case allows, now only scales the whole result. So the bound is that of the same call in
// float32, plus two such roundings of the result.
func cancellingTerms(contract *op.Operator, call *op.Call) *DataSet {
	// The fields of these bytes are all alike at 2, 4 and 8 bits. They differ so that no code equals its zero point.
	words := []uint64{0xffffffff, 0x55555555, 0xaaaaaaaa}
	cancelling := withInputs(call, func(t *casefile.Tensor) *gen.Spec {
		_, narrowed := call.Valid[t.Name]
		switch {
		case slices.Contains(call.LongSum.Factors, t.Name):
			return &gen.Spec{Kind: gen.Cancelling, Max: 16, Min: 0x1p-9}
		case slices.Contains(call.LongSum.Zeros, t.Name):
			return constant(t.DType, 0)
		case t.DType.IsFloat():
			return constant(t.DType, t.DType.Encode(0.5))
		case narrowed:
			return nil
		}
		word := words[0]
		words = append(words[1:], word)
		return constant(t.DType, word&t.DType.Mask())
	})
	if cancelling == nil {
		return nil
	}
	single := *cancelling.Case
	single.Inputs, single.Outputs = inFloat32(single.Inputs), inFloat32(single.Outputs)
	exact, _ := contract.Bind(&single)
	if exact == nil || exact.Case.Unsupported != "" {
		return nil
	}
	cancelling.Reference, cancelling.Tolerance.Rel = exact.Reference, 2*op.HalfRounding
	return &DataSet{Call: cancelling, Name: "large terms that cancel and small ones between them, which float16 sums lose", Sampled: true}
}

func constant(t tensor.DType, bits uint64) *gen.Spec {
	packed := make([]byte, t.Bytes(1))
	t.Put(packed, 0, bits)
	return &gen.Spec{Kind: gen.Cycle, Packed: packed, Period: 1}
}

func inFloat32(tensors []casefile.Tensor) []casefile.Tensor {
	tensors = slices.Clone(tensors)
	for i := range tensors {
		if tensors[i].DType == tensor.Float16 {
			tensors[i].DType = tensor.Float32
		}
	}
	return tensors
}
