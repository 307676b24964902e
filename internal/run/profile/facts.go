package profile

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/wgslbench/internal/engine/sanitize"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/wgsl"
)

// Fact is something that stands out in a variant's counts. Its kind says what Value and Of are.
type Fact struct {
	Kind FactKind
	// At has no Line if the fact is about a whole shader, and no File if it is about the whole call.
	At        wgsl.Origin
	Value, Of float64
}

// FactKind is a reason for a kernel to be slow.
type FactKind int

// The kinds.
const (
	Scattered      FactKind = iota // a line moves Value bytes of storage to use Of
	BankConflicts                  // a line takes Value turns of workgroup memory where Of would do
	IdleLanes                      // Value of a line's Of lanes are idle
	FewWorkgroups                  // a dispatch has Value workgroups for Of units
	SmallWorkgroup                 // a workgroup has Value threads, and a warp Of
	ExtraBytes                     // the call moves Value bytes, and the operator needs Of
	ExtraFlops                     // the call does Value float operations, and the operator needs Of
	ManyBarriers                   // a barrier comes after every Value operations of a thread
)

// Facts lists what stands out. Of the lines with one fault it names the two that weigh most, if they are a tenth of the call's whole.
func (p *Profile) Facts(v *Variant) (facts []Fact) {
	const warp, muchWorse = 32, 2
	t := v.Total
	facts = slices.Concat(
		worstLines(v, Scattered, t.BytesMoved, func(l Line) (int64, int64) { return l.BytesMoved, l.BytesUsed }),
		worstLines(v, BankConflicts, t.WorkgroupAccesses+t.BankConflicts, func(l Line) (int64, int64) {
			return l.WorkgroupAccesses + l.BankConflicts, l.WorkgroupAccesses
		}),
	)
	var threadBarriers int64
	for _, turns := range lists.GroupBy(v.Dispatches, grid) {
		d := turns[0]
		var lanes int64
		for _, turn := range turns {
			for _, counts := range turn.Lines {
				lanes += counts.Lanes
				threadBarriers += counts.Barriers * int64(d.Threads)
			}
		}
		at := wgsl.Origin{File: d.Label()}
		if len(turns) > 1 {
			at.File = (&program.Command{Shader: d.Shader, Entry: d.Entry}).Label()
		}
		if 10*lanes >= t.Lanes && d.Workgroups < p.Device.Units {
			facts = append(facts, Fact{FewWorkgroups, at, float64(d.Workgroups), float64(p.Device.Units)})
		}
		if 10*lanes >= t.Lanes && d.Threads < warp {
			facts = append(facts, Fact{SmallWorkgroup, at, float64(d.Threads), warp})
		}
	}
	if !slices.ContainsFunc(facts, func(f Fact) bool { return f.Kind == SmallWorkgroup }) { // which idles lanes on every line
		for _, f := range worstLines(v, IdleLanes, t.Lanes, func(l Line) (int64, int64) { return l.Lanes, l.Lanes - l.IdleLanes }) {
			facts = append(facts, Fact{IdleLanes, f.At, f.Value - f.Of, f.Value})
		}
	}
	if least := p.Call.Bytes; least > 0 && float64(t.BytesMoved) >= muchWorse*least {
		facts = append(facts, Fact{Kind: ExtraBytes, Value: float64(t.BytesMoved), Of: least})
	}
	if least := p.Call.Flops; least > 0 && float64(t.FloatOperations) >= muchWorse*least {
		facts = append(facts, Fact{Kind: ExtraFlops, Value: float64(t.FloatOperations), Of: least})
	}
	const fewOperations = 8
	if operations := t.FloatOperations + t.IntegerOperations; operations < fewOperations*threadBarriers {
		facts = append(facts, Fact{Kind: ManyBarriers, Value: float64(operations) / float64(threadBarriers)})
	}
	return facts
}

// grid is equal for the turns of a repeat, which weigh together what none does alone.
func grid(d sanitize.Counted) string { return fmt.Sprintln(d.Shader, d.Entry, d.Workgroups, d.Threads) }

// worstLines finds the lines whose cost is at least twice their least.
func worstLines(v *Variant, kind FactKind, whole int64, measure func(Line) (cost, least int64)) (facts []Fact) {
	for _, line := range v.Lines {
		if cost, least := measure(line); least > 0 && cost >= 2*least && 10*cost >= whole {
			facts = append(facts, Fact{kind, line.Origin, float64(cost), float64(least)})
		}
	}
	slices.SortStableFunc(facts, func(a, b Fact) int { return cmp.Compare(b.Value, a.Value) })
	return facts[:min(len(facts), 2)]
}
