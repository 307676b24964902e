package engine

import (
	"errors"
	"slices"

	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/engine/sanitize"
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
	c.Hazards, c.Sanitized = report.Hazards(), &report.Coverage
	if first == nil && result.Grave(c.Hazards) >= 0 {
		return &result.Cause{Kind: result.Hazardous}
	}
	k.prepare(c.instance)
	return first
}

// isSmall takes in the cases of users' operators, whose work is not known.
func isSmall(call *op.Call) bool {
	const fewBytes = 1 << 20
	return check.Small(call) || call.Bytes <= fewBytes
}

func (k *checker) sanitizeProgram(c *candidate, own *compiled, wanted protocol.SanitizedProgram, failed bool, report *sanitize.Report, budget *sanitize.Budget) error {
	job := sanitize.Job{Commands: own.AllSteps(), Bytes: map[string]int{}, SubgroupSizes: wanted.SubgroupSizes, Failed: failed}
	device := &sanitizedCall{checker: k, candidate: c, instance: c.instance}
	if p := wanted.Program; p != nil { // this device cannot run its steps, but can give it its scratch and its starts
		var held cleanup
		defer held.free()
		var err error
		if device.instance, err = k.compile(&program.Program{Scratch: p.Scratch, Start: p.Start}).bind(&held, k.tensors); err != nil {
			return err
		}
		job.Commands, job.Foreign = p.AllSteps(), true
	}
	for i := range min(len(job.Commands), len(wanted.Origins)) {
		job.Commands[i].Origins = wanted.Origins[i]
	}
	for _, s := range device.instance.tensors {
		job.Bytes[s.Name] = s.Bytes()
	}
	for _, s := range k.outputs {
		job.Outputs = append(job.Outputs, s.Name)
	}
	job.Device = device
	return report.Check(job, budget)
}

// sanitizedCall is a candidate's instance as the sanitizer sees it. It implements sanitize.Device.
type sanitizedCall struct {
	checker   *checker
	candidate *candidate
	instance  *instance
}

func (d *sanitizedCall) Reset() {
	d.checker.poison(check.Poison, slices.Concat(d.checker.outputs, d.instance.scratch)...)
	d.checker.Run(d.instance.restore...)
}

func (d *sanitizedCall) Read(tensor string) ([]byte, error) {
	s := d.instance.tensors[tensor]
	if s == nil {
		return nil, errors.New("the case has no tensor " + tensor)
	}
	return s.buffer.Read(0, s.buffer.Size()).Wait()
}

func (d *sanitizedCall) Write(tensor string, data []byte) {
	d.instance.tensors[tensor].buffer.Write(0, data)
}

func (d *sanitizedCall) Run(from, to int) {
	d.checker.runSingly(slices.Concat(d.instance.prepare, d.instance.steps)[from:to])
}

func (d *sanitizedCall) Judge() (*result.Failure, error) {
	v := &verifier{references: d.checker.refs, outputs: d.checker.outputs, accuracy: d.candidate.accuracy}
	err := v.verify()
	if failure, wrong := errors.AsType[*result.Failure](err); wrong {
		return failure, nil
	}
	return nil, err
}
