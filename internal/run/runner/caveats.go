package runner

import (
	"fmt"
	"slices"

	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/result"
)

// addCaveats says what limits the worth of an entry's pass, or of its time.
func (s *Session) addCaveats(e *result.Entry, call *op.Call) {
	o := s.Library.Find(call.Case.Op)
	if e.Status != result.Pass && !e.Timed() || o == nil {
		return
	}
	e.PreparedInputs = preparedInputs(o, call, e.Plan)
	e.Warnings = append(e.Warnings, e.UntimedWork()...)

	// The built-in variants are tested on subgroups of several sizes.
	v, _ := o.Variant(e.Variant)
	d := s.device()
	if v.IsUsers() && e.Status == result.Pass && !wasSanitized(e) && slices.Contains(e.Plan.Features, "subgroups") {
		size := fmt.Sprint(d.SubgroupMin)
		if d.SubgroupMax != d.SubgroupMin {
			size = fmt.Sprintf("a size that the driver chose, from %d to %d", d.SubgroupMin, d.SubgroupMax)
		}
		e.Notes = append(e.Notes, fmt.Sprintf("passed with subgroups of %s; other adapters have other sizes, which were not tried", size))
	}
}

func wasSanitized(e *result.Entry) bool { return e.Sanitized != nil && e.Sanitized.Obstacle == "" }

// preparedInputs lists the inputs that prepare reads although they change from call to call. If a
// user's operator marks no input as a weight, any may be one, but not all of them.
func preparedInputs(o *library.Operator, call *op.Call, p *plan.Plan) (names []string) {
	for _, in := range o.Inputs {
		if !in.Weight && program.Uses(p.Prepare, in.Name) {
			names = append(names, in.Name)
		}
	}
	marked := call.Reference != nil || slices.ContainsFunc(o.Inputs, func(in op.Param) bool { return in.Weight })
	if !marked && len(names) < len(call.Case.Inputs) {
		return nil
	}
	return names
}
