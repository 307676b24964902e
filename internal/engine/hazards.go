package engine

import (
	"cmp"
	"errors"
	"slices"

	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/engine/sanitize"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/result"
)

// sanitize looks for hazards after a candidate's first call, which gave the error first. It gives the error that then stands.
// A kernel that was wrong is sanitized too, since a hazard often is the reason.
func (k *checker) sanitize(c *candidate, first error) error {
	own, isProgram := c.kernel.(*compiled)
	if c.sanitizing == nil || !isProgram || first != nil && !isFailure(first) {
		return first
	}
	var report sanitize.Report
	budget := sanitize.NewBudget(isSmall(k.call))
	for _, wanted := range c.sanitizing {
		if first != nil && wanted.Program != nil {
			break
		}
		if err := k.sanitizeProgram(c, own, wanted, first != nil, &report, budget); err != nil {
			return err
		}
	}
	if err := cmp.Or(first, c.takeHazards(&report)); err != nil {
		return err
	}
	k.prepare(c.instance)
	return nil
}

// takeHazards gives an error if one of them is grave.
func (v *verdict) takeHazards(report *sanitize.Report) error {
	v.Hazards, v.Sanitized = report.Hazards(), &report.Coverage
	if result.Grave(v.Hazards) >= 0 {
		return &result.Cause{Kind: result.Hazardous}
	}
	return nil
}

// isSmall takes in the cases of users' operators, whose work is not known.
func isSmall(call *op.Call) bool {
	const fewBytes = 1 << 20
	return check.Small(call) || call.Bytes <= fewBytes
}

func (k *checker) sanitizeProgram(c *candidate, own *compiled, wanted protocol.SanitizedProgram, failed bool, report *sanitize.Report, budget *sanitize.Budget) error {
	target := sanitize.Target{Commands: own.AllSteps(), SubgroupSizes: wanted.SubgroupSizes, Failed: failed}
	device := &sanitizedCall{sanitizedInstance{k.harness, c.instance}, k, c}
	if p := wanted.Program; p != nil { // this device cannot run its steps, but can give it its scratch and its starts
		var held cleanup
		defer held.free()
		var err error
		if device.instance, err = k.compile(&program.Program{Scratch: p.Scratch, Start: p.Start}).bind(&held, k.tensors); err != nil {
			return err
		}
		target.Commands, target.Foreign = p.AllSteps(), true
	}
	for i := range min(len(target.Commands), len(wanted.Origins)) {
		target.Commands[i].Origins = wanted.Origins[i]
	}
	target.Outputs = lists.Map(k.outputs, func(s *slot) string { return s.Name })
	target.Device, target.Bytes = device, device.instance.tensors.sizes()
	return report.Check(target, budget)
}

// sizes gives each tensor's bytes.
func (all slots) sizes() map[string]int {
	bytes := map[string]int{}
	for name, s := range all {
		bytes[name] = s.Bytes()
	}
	return bytes
}

// sanitizedInstance is the part of a sanitize.Device that a call and a recording's dispatch have in common.
type sanitizedInstance struct {
	on       *harness
	instance *instance
}

func (d sanitizedInstance) Read(tensor string) ([]byte, error) {
	s := d.instance.tensors[tensor]
	if s == nil {
		return nil, errors.New("the case has no tensor " + tensor)
	}
	return s.buffer.Read(0, s.buffer.Size()).Wait()
}

func (d sanitizedInstance) Write(tensor string, data []byte) {
	d.instance.tensors[tensor].buffer.Write(0, data)
}

func (d sanitizedInstance) Run(from, to int) {
	d.on.runSingly(slices.Concat(d.instance.prepare, d.instance.steps)[from:to])
}

// sanitizedCall is a candidate's instance as the sanitizer sees it. It implements sanitize.Device.
type sanitizedCall struct {
	sanitizedInstance
	checker   *checker
	candidate *candidate
}

func (d *sanitizedCall) Reset() {
	d.checker.poison(check.Poison, slices.Concat(d.checker.outputs, d.instance.scratch)...)
	d.checker.Run(d.instance.restore...)
}

func (d *sanitizedCall) Judge() (*result.Failure, error) {
	v := &verifier{references: d.checker.refs, outputs: d.checker.outputs, accuracy: d.candidate.accuracy}
	err := v.verify()
	if failure, wrong := errors.AsType[*result.Failure](err); wrong {
		return failure, nil
	}
	return nil, err
}
