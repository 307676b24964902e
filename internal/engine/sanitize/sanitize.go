// Package sanitize runs a program on the interpreter to find what WGSL leaves free to go wrong, and to count its work.
// A small program runs whole. Of a large one a sample of workgroups runs, on the data that a real device gave it.
package sanitize

import (
	"errors"
	"fmt"
	"slices"

	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/wgsl/interp"
)

// Device has a program's buffers, and can tell whether its outputs are right.
type Device interface {
	// Reset gives the buffers what they hold before the first command.
	Reset()
	// Read gives all of a buffer, and Write replaces it.
	Read(tensor string) ([]byte, error)
	Write(tensor string, data []byte)
	// Run carries out the target's commands from one up to another.
	Run(from, to int)
	// Judge says what is wrong with the outputs, or gives nil.
	Judge() (*result.Failure, error)
}

// Target is a program and where it runs.
type Target struct {
	Commands []program.Command
	// Bytes has the size of each tensor, which its buffer may exceed.
	Bytes   map[string]int
	Outputs []string
	Device  Device
	// SubgroupSizes are those that the program must be right for. The first is the one that it is known to be right for, if any is.
	SubgroupSizes []int
	// Foreign says that the program was made for another device, so that this one must not Run it, and nothing says that it is right.
	Foreign bool
	// Failed says that the program is known to be wrong, so that there is no point in judging it under other conditions.
	Failed bool
}

// Report is what the targets of one entry came to.
type Report struct {
	result.Coverage
	found interp.Watch
}

// Hazards lists those that fail the entry first. Among them, other conditions come before the races and indices that they lead to.
func (r *Report) Hazards() (hazards []result.Hazard) {
	rank := func(h interp.Hazard) int {
		switch {
		case h.Warning:
			return 2
		case h.Kind == interp.Subgroup || h.Kind == interp.OtherOrder:
			return 0
		}
		return 1
	}
	for _, h := range slices.SortedStableFunc(slices.Values(r.found.Hazards), func(a, b interp.Hazard) int { return rank(a) - rank(b) }) {
		hazards = append(hazards, result.Hazard{
			Kind: string(h.Kind), File: h.At.File, Line: h.At.Line, Message: h.Message, Warning: h.Warning,
			OtherFile: h.Earlier.File, OtherLine: h.Earlier.Line, AcrossWorkgroups: h.AcrossWorkgroups,
		})
	}
	return hazards
}

// Check adds a target to the report, unless that has failed already. Its error is the device's.
func (r *Report) Check(target Target, budget *Budget) error {
	if r.found.Failed() {
		return nil
	}
	c := &checker{Target: target, report: r, budget: budget, start: map[string][]byte{}}
	var err error
	c.shaders, err = compileAll(target.Commands, slices.Min(target.SubgroupSizes))
	if err == nil {
		c.Device.Reset()
		err = c.checkWhole()
	}
	if errors.Is(err, errBudget) && !target.Foreign {
		budget.narrow()
		err = c.checkSamples()
	}
	if cause, is := errors.AsType[obstacle](err); is && !target.Foreign {
		r.Obstacle, err = cause.Error(), nil
	} else if is || errors.Is(err, errBudget) {
		err = nil
	}
	c.noteSizes()
	return err
}

// obstacle is why the interpreter cannot run a program.
type obstacle struct{ error }

// checker is one target on its way.
type checker struct {
	Target
	report  *Report
	budget  *Budget
	shaders []*interp.Shader // nil for a command that is no dispatch
	// start has the buffers that were read while the device was at its start.
	start map[string][]byte
	// tried has the subgroup sizes that ran.
	tried []int
}

func (c *checker) noteSizes() {
	if !slices.ContainsFunc(c.shaders, func(s *interp.Shader) bool { return s != nil && s.UsesSubgroups && s.SubgroupSize == 0 }) {
		return
	}
	r := c.report
	for _, size := range c.SubgroupSizes {
		if slices.Contains(c.tried, size) {
			r.SubgroupSizes = append(r.SubgroupSizes, size)
		} else if !r.found.Failed() && !c.Failed && r.Obstacle == "" {
			r.UntriedSizes = append(r.UntriedSizes, size)
		}
	}
	slices.Sort(r.SubgroupSizes)
	slices.Sort(r.UntriedSizes)
}

// keep adds the hazards of a run to the report. Those that the usual conditions did not show say which did.
func (c *checker) keep(watch *interp.Watch, under conditions) {
	for _, h := range watch.Hazards {
		if (under != c.usual() || c.Foreign) && h.Kind != interp.Subgroup {
			h.Message = under.String() + ", " + h.Message
		}
		c.report.found.Add(h)
	}
}

// blame reports a wrong result at the first of some shaders that the conditions matter to.
func (c *checker) blame(shaders []*interp.Shader, under conditions, kind interp.Kind, wrong *result.Failure) {
	example := fmt.Sprintf("%d of %d elements of %s", wrong.Wrong, wrong.Compared, wrong.Tensor)
	if len(wrong.Elements) > 0 {
		example += fmt.Sprintf(", such as %s%s", wrong.Tensor, wrong.Elements[0])
	}
	for _, s := range shaders {
		h := interp.Hazard{Kind: kind, Message: "the result is wrong " + under.String() + ": " + example}
		switch {
		case s == nil:
			continue
		case kind == interp.Subgroup && s.UsesSubgroups:
			h.At = s.FirstSubgroupUse()
		case kind == interp.OtherOrder && s.UsesAtomics:
			h.At = s.FirstAtomic()
		default:
			continue
		}
		c.report.found.Add(h)
		return
	}
}
