package wording

import (
	"fmt"
	"strings"

	"example.com/wgslbench/internal/result"
)

// loopsAreCut is the end of a message that begins with a kernel's name.
const loopsAreCut = "has a thread whose loops take over 65,535 turns, and this adapter (lavapipe) silently ends them there"

func failure(f *result.Failure) string {
	first := ""
	if len(f.Elements) > 0 {
		first = f.Elements[0].String()
	}
	line := strings.TrimSpace(fmt.Sprintf("%s%s; %d of %d elements %s %s", f.Tensor, first, f.Wrong, f.Compared, fault(f), Occasion(f.Occasion)))
	if f.Diagnosis != nil {
		line += ". " + diagnosis(f.Diagnosis)
	}
	return line
}

// fault completes "3 of 12 elements".
func fault(f *result.Failure) string {
	switch f.Kind {
	case result.WrongSamples:
		return "sampled are wrong"
	case result.UnlikeReference:
		return "are wrong, going by " + f.Reference
	case result.UnlikeExpected:
		return "differ from the expected data" + together(f)
	case result.ScaledUnlikeExpected:
		return fmt.Sprintf("differ from the expected data, and all are off by a common %s, where rounding explains %s", percent(f.RelativeError), percent(f.AllowedError))
	case result.UnlikeChecked:
		return "of the timed step differ from the checked one's"
	case result.UnlikeOurs:
		return "differ from wgslbench's own" + together(f)
	case result.UnlikeRecorded:
		return "differ from the recorded ones by more than rounding"
	case result.WrittenPastEnd:
		return "past the end were written"
	case result.InputChanged:
		return "of this input were changed"
	}
	return "are wrong"
}

func together(f *result.Failure) string {
	if f.RelativeError == 0 {
		return ""
	}
	return fmt.Sprintf(", by %s of their root mean square, where %s is allowed", percent(f.RelativeError), percent(f.AllowedError))
}

// Occasion says on which call something showed. It is "" for the first.
func Occasion(o result.Occasion) string {
	const readsPastEnd = " value of the type follows each input, so the kernel reads past an input's end"
	switch o.Kind {
	case result.RepeatedCalls:
		return "after repeated calls"
	case result.LaterCall:
		return "on a later call"
	case result.LeastAfterInputs:
		return "when the least" + readsPastEnd
	case result.GreatestAfterInputs:
		return "when the greatest" + readsPastEnd
	case result.RandomData:
		return "on random data, though the case's patterned data passes"
	case result.WholeRange:
		return "on the whole range of its inputs, though the case's own data passes"
	case result.StrongerData:
		return fmt.Sprintf("on %s, tried because on the case's own data %s", o.Data, weakReference(o.Tensor, o.Weakness))
	case result.SpecialData:
		return "on " + o.Data
	}
	return ""
}

func diagnosis(d *result.Diagnosis) string {
	switch d.Kind {
	case result.RoundingMiss:
		return roundingMiss(d)
	case result.TieOrder:
		return fmt.Sprintf(`Each wrong index points at the same value of %s as the wanted one, so the kernel breaks ties in another order. `+
			`If any order is right, give it distinct values: "values": ["ordinary"] under "random" draws the fewest ties`, d.Input)
	}
	return "The kernel " + loopsAreCut + "; it may be right on another"
}

func roundingMiss(d *result.Diagnosis) string {
	text := fmt.Sprintf("The errors are of the size of rounding, at most %.1e of the values", d.Size)
	if len(d.Functions) > 0 {
		text += fmt.Sprintf(", and WGSL lets %s err far more than a CPU does", strings.Join(d.Functions, " and "))
	}
	if d.HardValues && d.InDefinition {
		return text + `. No tolerance suits both these large values and ordinary ones. If that is exact enough, "values": ["ordinary"] under "random" leaves them out`
	}
	place := `the variant's "accuracy"`
	if d.InDefinition {
		place = `"define"`
	}
	return text + fmt.Sprintf(`. If that is exact enough, "tolerance": %g, "relTolerance": %g in %s would accept them`, d.Tolerance, d.RelTolerance, place)
}
