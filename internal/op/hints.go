package op

import "example.com/wgslbench/internal/tensor/gen"

// Hints help the checker to make data on which a fault shows. A contract may leave them out.
type Hints struct {
	LongSum LongSum
	Int8    Int8 `json:",omitzero"`
	// AbsoluteError is what the bound allows however small the result is, as WGSL does for tanh.
	AbsoluteError float64 `json:",omitempty"`
	// Widest has the random contents of inputs that may take more values than
	// Valid gives them, such as indices that count from the end.
	Widest map[string]gen.Spec
	// Unused gives the parts of float tensors that hold nothing, such as a cache's free rows. No result may depend
	// on those of an input, and those of an output are not held to expected data, in which runtimes differ.
	Unused map[string]*gen.NaNTails `json:",omitempty"`
	// OptIn lists the call's rarely supported inputs. A variant that binds none of that name cannot take the call.
	OptIn []string `json:"-"`
	// DefaultTolerance says that nobody chose the call's Tolerance, so that it makes no claim about long sums.
	DefaultTolerance bool `json:",omitempty"`
}

// LongSum describes the sum behind an output element. Its bound grows with its length, and can hide lost precision.
type LongSum struct {
	Terms int
	// Factors are float inputs that give each term one factor, and may be mostly zero.
	Factors []string
	// Linear says that the output is only this sum of a factor times a weight, and perhaps a bias. All the
	// weights of a sum must be equal when each other input has one value, and that is 0 for those in Zeros.
	Linear bool
	Zeros  []string
}

// IndicesFromBothEnds point into n rows. The negative ones count from the end.
func IndicesFromBothEnds(n int) gen.Spec {
	return gen.Spec{Kind: gen.Uniform, Min: -float64(n), Max: float64(max(n-1, 0))}
}

// RowAt gives the row that an index points to, which counts from the end if it is negative. It is not ok if there is none.
func RowAt(index float64, rows int) (row int, ok bool) {
	if index < -float64(rows) || index >= float64(rows) {
		return 0, false
	}
	return (int(index) + rows) % rows, true
}
