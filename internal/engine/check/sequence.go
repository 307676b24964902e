package check

import (
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
)

// Round is one check of a kernel: its outputs are poisoned, it is called, and all that it left is verified.
// The engine and the exported page both carry out the rounds that Sequence lists.
type Round struct {
	Occasion result.Occasion `json:"occasion"`
	// Data, if set, is put into the inputs, and the kernel starts afresh: with new scratch, poisoned and then prepared.
	Data *DataSet `json:"-"`
	// Guard is what follows each input.
	Guard Guard `json:"guard"`

	// AfterTiming says that the kernel is timed first, if a time is wanted. One with scratch is
	// then called twice, since the next round's prepare steps may undo what a single call spoilt.
	AfterTiming bool `json:"afterTiming,omitempty"`
	// AfterDecoy says that a kernel with scratch is first started afresh on each input's Decoy. One that keeps results from
	// call to call, and so was timed for less than it must do, then keeps the wrong ones. The call that
	// follows runs the prepare steps again, and finds LaterPoison in its outputs.
	AfterDecoy bool `json:"afterDecoy,omitempty"`

	// ExactOnly spares a kernel that declares a looser accuracy, and OursOnly spares the peer.
	ExactOnly bool `json:"-"`
	OursOnly  bool `json:"-"`
	// NotFinite goes with result.StrongerData, which is tried only while the reference of the occasion's
	// tensor is weak. It says whether the data is meant for one that is not finite, or for one that is too even.
	NotFinite bool `json:"notFinite,omitempty"`
}

// Sequence lists the checks of a call, in order. The contract is nil for an operator that a manifest defines.
func Sequence(contract *op.Operator, call *op.Call) []Round {
	rounds := []Round{
		{Data: &DataSet{Call: call}},
		{Occasion: result.Occasion{Kind: result.RepeatedCalls}, Guard: LeastGuard, AfterTiming: true},
		{Occasion: result.Occasion{Kind: result.LaterCall}, Guard: GreatestGuard, AfterDecoy: true},
	}
	if random := OnRandomData(call); random != nil {
		kind := result.WholeRange
		if Patterned(call) {
			kind = result.RandomData
		}
		rounds = append(rounds, Round{Occasion: result.Occasion{Kind: kind}, Data: &DataSet{Call: random}})
	}
	for i := range call.Case.Outputs {
		output := &call.Case.Outputs[i]
		for _, notFinite := range []bool{true, false} {
			for _, data := range StrongerData(call, output, notFinite) {
				occasion := result.Occasion{Kind: result.StrongerData, Data: data.Name, Tensor: output.Name}
				rounds = append(rounds, Round{Occasion: occasion, Data: &data, NotFinite: notFinite})
			}
		}
	}
	if data := PrecisionData(contract, call); data != nil {
		rounds = append(rounds, Round{Occasion: data.occasion(), Data: data, ExactOnly: true, OursOnly: true})
	}
	if data := UnusedAsNaN(call); data != nil {
		rounds = append(rounds, Round{Occasion: data.occasion(), Data: data, OursOnly: true})
	}
	return rounds
}

func (d *DataSet) occasion() result.Occasion {
	return result.Occasion{Kind: result.SpecialData, Data: d.Name}
}

// Mends reports whether a round of stronger data is meant for a weakness.
func (r *Round) Mends(w result.Weakness) bool {
	return w != "" && r.NotFinite == (w == result.NotFinite)
}
