package engine

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
)

// judge gives every candidate its verdict. It checks each on its first call, times those that pass,
// and checks them on further calls. Then it checks them on other data, where the case's own can hide a fault.
// The contract is nil for an operator that a manifest defines.
func (j *job) judge(contract *op.Operator, call *op.Call) {
	t := &trial{harness: j.harness, call: call, files: &files{browser: j.browser, urls: j.URLs}, reference: j.reference, sentTruths: j.Truths}
	t.dumping = j.Dump
	defer t.free()
	var kernels []kernel
	for _, c := range j.candidates {
		kernels = append(kernels, c.kernel)
	}
	j.forAllUndecided(func() error { return t.setUp(kernels) })
	t.dropCutReference()
	j.eachUndecided("", t.firstCall)

	j.forAllUndecided(func() error { return t.setGuards(check.LeastGuard) })
	timed := slices.DeleteFunc(j.undecided(), func(c *candidate) bool { return !j.Timed || c.Unchecked && !j.TimeUnchecked })
	if len(timed) > 0 {
		j.forAllUndecided(func() error { return j.time(t, timed) })
	}
	j.checkAgain(t, len(timed) == 1 && len(j.candidates) == 1)

	j.checkOnRandomData(t, call)
	j.checkOnStrongerData(t, call)
	j.checkPrecision(t, contract, call)
	if data := check.UnusedAsNaN(call); data != nil {
		j.checkOn(t, *data, "on "+data.Name, func(c *candidate) bool { return !c.isPeer() }, func(*candidate) error { return nil })
	}
	for _, c := range j.undecided() {
		c.conclude(j.TimeUnchecked)
	}
}

// checkOn switches the trial to other data, and checks there those undecided candidates that need it.
// It calls passed for each that passes, while the outputs hold its results.
func (j *job) checkOn(t *trial, data check.DataSet, when string, needs func(*candidate) bool, passed func(*candidate) error) {
	chosen := slices.DeleteFunc(j.undecided(), func(c *candidate) bool { return c.Unchecked || !needs(c) })
	if len(chosen) == 0 {
		return
	}
	shared := j.Catch(func() error { return t.switchTo(data) })
	for _, c := range chosen {
		c.settle(when, j.Catch(func() error {
			if shared != nil || t.uncheckable(c) != "" {
				return shared
			}
			if err := t.callAfresh(c); err != nil {
				return err
			}
			return passed(c)
		}))
	}
}

func (j *job) checkOnRandomData(t *trial, call *op.Call) {
	random := check.OnRandomData(call)
	if random == nil {
		return
	}
	when := "on random data, though the case's patterned data passes"
	if !check.Patterned(call) {
		when = "on the whole range of its inputs, though the case's own data passes"
	}
	j.checkOn(t, check.DataSet{Call: random}, when, func(*candidate) bool { return true }, func(c *candidate) error {
		c.Check.RandomData = true
		return t.survey(c)
	})
}

// checkOnStrongerData tries other data for as long as some output's reference is too weak for a pass.
func (j *job) checkOnStrongerData(t *trial, call *op.Call) {
	for i := range call.Case.Outputs {
		output := &call.Case.Outputs[i]
		isWeak := func(c *candidate) bool { return c.weakness(output.Name) != "" }
		first := slices.IndexFunc(j.undecided(), isWeak)
		if first < 0 {
			continue
		}
		weakness := j.undecided()[first].weakness(output.Name)
		cause := fmt.Sprintf("on the case's own data the reference of %s %s", output.Name, weakness)
		for _, data := range check.StrongerData(call, output, weakness) {
			j.checkOn(t, data, fmt.Sprintf("on %s, tried because %s", data.Name, cause), isWeak, func(c *candidate) error {
				if err := t.survey(c); err != nil || isWeak(c) {
					return err
				}
				c.Notes = append(c.Notes, fmt.Sprintf("%s, so the pass rests on %s", cause, data.Name))
				return t.measureAgainstPlain(c)
			})
		}
		for _, c := range j.undecided() {
			if c.weakness(output.Name) == check.Constant && constantByNature(call, output) {
				delete(c.weak, output.Name)
			}
		}
	}
}

// checkPrecision spares the peer and the kernels that declare a looser accuracy, whose measured error speaks for them.
func (j *job) checkPrecision(t *trial, contract *op.Operator, call *op.Call) {
	data := check.PrecisionData(contract, call)
	if call.Origin == op.InData && t.reference != nil {
		data = check.PrecisionDataForPlain(call)
	}
	if data != nil {
		exact := func(c *candidate) bool { return !c.isPeer() && c.accuracy == nil }
		j.checkOn(t, *data, "on "+data.Name, exact, func(*candidate) error { return nil })
	}
}

// conclude gives a verdict to a candidate that nothing has failed.
func (c *candidate) conclude(timeUnchecked bool) {
	c.Status, c.Reason = result.Pass, cmp.Or(c.Reason, c.whyWeak())
	if c.Unchecked = c.Reason != ""; !c.Unchecked {
		return
	}
	c.Status, c.Check = result.Skip, nil
	if !timeUnchecked {
		c.MedianUs, c.LowUs, c.HighUs, c.PrepareUs, c.SamplesUs, c.Sampling, c.Warnings = 0, 0, 0, 0, nil, nil, nil
	}
}
