package view

import (
	"cmp"
	"reflect"
	"slices"

	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/report/wording"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/result/compare"
)

// Attempt sums up how a user's kernel did in a run.
type Attempt struct {
	// Status is the worst of its entries', and Word says that to a person.
	Status       result.Status
	Word, Reason string
	// TimeUs is a geometric mean if there are several cases, and 0 if any has no time.
	TimeUs float64
	Time   string
	// Speed sets it against the variant that was timed in turn with it, which Rival describes. Class is the style of Speed.
	Speed, Class, Rival string
}

// Passed reports whether it is right, and has a time.
func (a Attempt) Passed() bool { return a.Status == result.Pass && a.TimeUs > 0 }

// Attempt takes a function that names the user's variants of an operator. The first of those
// that ran on a case is set against the default or, if it is the default, against the last other.
func (r *Results) Attempt(own func(op string) []string) Attempt {
	var mine, rivals []*result.Entry
	var worst *result.Entry
	severity := func(e *result.Entry) int {
		return slices.Index([]result.Status{result.Pass, result.Skip, result.Error, result.Fail}, e.Status)
	}
	for _, lead := range r.leads {
		var subject, rival *result.Entry
		for _, e := range r.byCase[lead.ID()] {
			isOwn := e.Variant == "" || slices.Contains(own(e.Op), e.Variant)
			if isOwn && subject == nil {
				subject = e
			} else if rival == nil || !rival.Default {
				rival = e
			}
			// The user's plain is skipped for want of anything to check it with, which is no verdict on the rest.
			if isOwn && (e == subject || e.Broken()) && (worst == nil || severity(e) > severity(worst)) {
				worst = e
			}
		}
		if subject != nil && (subject.Status != result.Skip || subject.Timed()) {
			mine, rivals = append(mine, subject), append(rivals, rival)
		}
	}
	if worst == nil {
		return Attempt{Status: result.Skip, Word: "Not run", Reason: `Its "prefer" leaves this case to other variants.`}
	}
	a := Attempt{Status: worst.Status, Word: word(worst), Reason: report.Printable(worst.Reason)}
	if notCompiled(worst) { // the word says the rest
		a.Reason = report.Printable(wording.CompilerMessages(worst.Cause.Messages))
	}
	if !r.File.Complete && !worst.Broken() {
		return Attempt{Status: result.Skip, Word: "Stopped"}
	}
	if worst.Status == result.Skip && !worst.Unchecked && len(mine) > 0 {
		a.Status, a.Word, a.Reason = result.Pass, "Right", "It skipped a case: "+a.Reason
	}
	if !worst.Broken() {
		a.race(r.versus, mine, rivals)
	}
	return a
}

func notCompiled(e *result.Entry) bool {
	return e.Cause.OfKind(result.NotCompiled) || e.Cause.OfKind(result.ReferenceNotCompiled)
}

func word(e *result.Entry) string {
	switch {
	case e.Unchecked:
		return "Unchecked"
	case e.Status == result.Pass && e.Check != nil && e.Check.Float64Elements+e.Check.ExpectedElements == 0:
		return "Agrees with plain" // which nothing has checked
	case e.Status == result.Pass:
		return "Right"
	case e.Status == result.Fail && result.Grave(e.Hazards) >= 0:
		return "A hazard"
	case e.Status == result.Fail:
		return "Wrong"
	case e.Status == result.Skip:
		return "Skipped"
	case notCompiled(e):
		return "Does not compile"
	}
	return "Error"
}

// race takes the user's entry and its rival for each case. A rival may be nil.
func (a *Attempt) race(versus map[*result.Entry]compare.Change, mine, rivals []*result.Entry) {
	a.TimeUs = meanTime(mine)
	if a.TimeUs == 0 {
		return
	}
	a.Time = report.Duration(a.TimeUs)
	theirs := meanTime(rivals)
	if theirs == 0 {
		return
	}
	name := report.Printable(rivals[0].Variant)
	if slices.ContainsFunc(rivals, func(e *result.Entry) bool { return e.Variant != rivals[0].Variant }) {
		name = "the default"
	} else if rivals[0].Default {
		name = "the default, " + name + ","
	}
	a.Rival = name + " took " + report.Duration(theirs)
	opposite := map[compare.Verdict]compare.Verdict{compare.Faster: compare.Slower, compare.Slower: compare.Faster}
	var verdicts []compare.Verdict
	for i, e := range mine {
		verdict := versus[rivals[i]].Verdict // if the user's is the default
		verdicts = append(verdicts, cmp.Or(versus[e].Verdict, opposite[verdict], verdict, compare.Noisy))
	}
	has := func(v compare.Verdict) bool { return slices.Contains(verdicts, v) }
	switch ratio := a.TimeUs / theirs; {
	case slices.EqualFunc(mine, rivals, sameSteps):
		a.Speed, a.Class = "the same shader", "same"
	case has(compare.Faster) && !has(compare.Slower) && ratio < 1:
		a.Speed, a.Class = times(1/ratio)+" faster", "faster"
	case has(compare.Slower) && !has(compare.Faster) && ratio > 1:
		a.Speed, a.Class = times(ratio)+" slower", "slower"
	case has(compare.Faster) && has(compare.Slower):
		a.Speed, a.Class = "faster on some cases", "noisy"
	case has(compare.Noisy) || has(compare.Faster) || has(compare.Slower):
		a.Speed, a.Class = string(compare.Noisy), "noisy"
	default:
		a.Speed, a.Class = "as fast", "same"
	}
}

// sameSteps does not go by the hash, which takes in the shaders' paths.
func sameSteps(x, y *result.Entry) bool {
	return x.Plan != nil && y.Plan != nil && slices.EqualFunc(x.Plan.AllSteps(), y.Plan.AllSteps(), func(a, b program.Command) bool {
		a.Shader, a.Origins = b.Shader, b.Origins
		return reflect.DeepEqual(a, b)
	})
}

// meanTime is a geometric mean, and 0 if any entry is missing or has no time.
func meanTime(entries []*result.Entry) float64 {
	if slices.ContainsFunc(entries, func(e *result.Entry) bool { return e == nil || !e.Timed() }) {
		return 0
	}
	return result.GeometricMean(entries, func(e *result.Entry) float64 { return e.MedianUs })
}
