package report

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/result/compare"
)

// furtherElements are the wrong elements after the one that an entry's reason gives.
func furtherElements(e *result.Entry) []string {
	if e.Failure == nil || len(e.Failure.Elements) == 0 {
		return nil
	}
	return lists.Map(e.Failure.Elements[1:], func(element result.WrongElement) string { return e.Failure.Tensor + element.String() })
}

// entryName is its case, and its variant if it has one.
func entryName(e *result.Entry) string { return strings.TrimSpace(e.ID() + " " + e.Variant) }

// caveats are what must stand beside an entry's time.
func caveats(e *result.Entry) (lines []string) {
	if e.Unchecked {
		lines = append(lines, "unchecked: nothing vouches for the result")
	}
	return append(lines, otherCaveats(e)...)
}

// otherCaveats are those that the entry's reason does not give.
func otherCaveats(e *result.Entry) (lines []string) {
	if e.Plan != nil && e.Plan.Accuracy != nil {
		lines = append(lines, "declared accuracy: "+e.Plan.Accuracy.Label)
	}
	if steps := StepTimes(e); steps != "" {
		lines = append(lines, "steps: "+steps)
	}
	if e.PrepareUs > 0 {
		lines = append(lines, "prepare steps, not in the time: "+Duration(e.PrepareUs))
	}
	for _, warning := range e.Warnings {
		lines = append(lines, "warning: "+warning)
	}
	return lines
}

// rateAndShare leaves empty what a timed entry has no work or no floor for. The rate is in the unit of the ceiling that its work comes nearer to.
func rateAndShare(e *result.Entry, c result.Ceilings) (rate, share string) {
	if e.Work.Bytes > 0 && c.ComputeBound(e.Work) {
		rate = Digits(e.Gflops()) + " GFLOP/s"
	} else if e.Work.Bytes > 0 {
		rate = Digits(e.GBs()) + " GB/s"
	}
	if e.FloorUs > 0 {
		share = Share(e)
	}
	return rate, share
}

// peerRatios gives the peer's time over ours, for both entries of each case that the peer ran.
func peerRatios(f *result.File) map[*result.Entry]float64 {
	ratios := map[*result.Entry]float64{}
	for _, r := range f.PeerRatios() {
		ratios[r.Ours], ratios[r.Peer] = r.Ratio, r.Ratio
	}
	return ratios
}

// StepTimes spells the time of each step, after its name and entry point, or of the slowest among many. It is empty unless the entry has them.
func StepTimes(e *result.Entry) string {
	const mostShown = 12
	if !e.Timed() || e.Plan == nil || len(e.StepsUs) != len(e.Plan.Steps) {
		return ""
	}
	order, prefix := lists.Indices(len(e.StepsUs)), ""
	if len(order) > mostShown {
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(e.StepsUs[b], e.StepsUs[a]) })
		order, prefix = order[:mostShown], fmt.Sprintf("the slowest of %d: ", len(order))
	}
	var parts []string
	for _, i := range order {
		step := &e.Plan.Steps[i]
		parts = append(parts, cmp.Or(step.Name, path.Base(step.Label()))+" "+Duration(e.StepsUs[i]))
	}
	return Printable(prefix + strings.Join(parts, ", "))
}

const softwareCaveat = "This is a software adapter: a pass holds for it alone, and the times are those of a CPU."

// HasError tells an error of zero from one that the file does not give.
func HasError(e *result.Entry) bool {
	c := e.Check
	return c != nil && (c.WorstShare > 0 || c.Float64Elements+c.PlainElements+c.ExpectedElements > 0)
}

// MeasuredError is the size of an entry's errors as a share of its results, such as "2.1e-4". It is empty if that is not known.
func MeasuredError(e *result.Entry) string {
	if !HasError(e) || e.Check.RelativeError == 0 && e.Check.WorstShare > 0 {
		return ""
	}
	switch size := e.Check.RelativeError; {
	case size == 0:
		return "0"
	case size < 1e-9:
		return fmt.Sprintf("%.0e", size)
	default:
		return strings.NewReplacer("e-0", "e-", "e+0", "e").Replace(fmt.Sprintf("%.1e", size))
	}
}

// AgainstDefault spells a variant's verdict and its time over the default's.
func AgainstDefault(r compare.Change) string {
	return fmt.Sprintf("%s, %s× its time (%s to %s)", r.Verdict, Digits(r.Ratio), Digits(r.Low), Digits(r.High))
}
