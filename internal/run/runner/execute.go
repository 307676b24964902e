package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/tensor/gen"
)

// outcome is an entry, and whether it ended because the variant's own shader did not compile.
type outcome struct {
	result.Entry
	refused bool
	// blamed says that it broke the device or the browser when it ran alone.
	blamed bool
}

// fallsBack says whether a default with this outcome leaves the case to the next variant. The WGSL of
// an experimental feature moves, and some limits of a device show only once the steps are planned.
func (o *outcome) fallsBack() bool {
	return o.refused && o.Plan.Experimental() || o.Status == result.Skip && o.Plan == nil
}

// execute gives each plan its outcome, in order. On an error the last may be missing.
func (s *Session) execute(ctx context.Context, call *op.Call, plans []*plan.Plan, quick bool) ([]outcome, error) {
	if len(plans) == 0 {
		return nil, nil
	}
	task, err := s.task(call, plans)
	if err != nil {
		return s.failAll(call, task, err), nil
	}
	task.Quick = quick
	s.workAhead(ctx, call, task)
	var noPeer error
	task.Peer, noPeer = s.peer(call)
	outcomes, err := s.send(ctx, call, task)
	if err == nil && noPeer != nil {
		absent := outcome{Entry: s.Unrun(call, onnx.Variant, noPeer)}
		absent.Peer = true
		outcomes = append(outcomes, absent)
	}
	return outcomes, err
}

func (s *Session) task(call *op.Call, plans []*plan.Plan) (*protocol.Task, error) {
	task := &protocol.Task{
		Call: call, Plans: plans, URLs: s.dataURLs(call),
		Timed: s.Timed, Cold: s.Cache == result.Cold, TimeUnchecked: s.TimeUnchecked, Dump: s.Dump != nil,
	}
	o := s.Library.Find(call.Case.Op)
	if task.ONNXReference = onnxReference(o, call); task.ONNXReference != nil || check.Small(call) {
		return task, nil
	}
	var err error
	task.Reference, err = plan.Reference(o, call, s.File.Environment.Info)
	return task, err
}

// dataURLs says where the engine can fetch each data file that a case names.
func (s *Session) dataURLs(call *op.Call) map[string]string {
	urls := map[string]string{}
	for _, t := range slices.Concat(call.Case.Inputs, call.Case.Outputs) {
		if t.Data != nil && t.Data.Kind == gen.File && s.DataURL != nil && urls[t.Data.Path] == "" {
			urls[t.Data.Path] = s.DataURL(t.Data.Path)
		}
	}
	return urls
}

// send runs a task. If that breaks the device or the browser, it gets another,
// and tries the plans one by one so that only the guilty one is blamed.
func (s *Session) send(ctx context.Context, call *op.Call, task *protocol.Task) ([]outcome, error) {
	response, err := s.call(ctx, s.Timeout, protocol.Request{Task: task})
	if err == nil {
		return s.interpret(call, task, response.Outcomes), nil
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	broken, ok := errors.AsType[brokenError](err)
	if !ok {
		return s.failAll(call, task, err), nil
	}
	if fatal := s.recover(ctx, broken); fatal != nil || kernels(task) == 1 && task.Ahead == nil {
		outcomes := s.failAll(call, task, err)
		outcomes[0].blamed = true
		return outcomes, fatal
	}
	task.Ahead = nil // a later case's shader may have been what broke the compiler
	var outcomes []outcome
	for i := range kernels(task) {
		single := *task
		if single.Plans = nil; i < len(task.Plans) {
			single.Plans, single.Peer = task.Plans[i:i+1], nil
		}
		alone, fatal := s.send(ctx, call, &single)
		if outcomes = append(outcomes, alone...); fatal != nil {
			return outcomes, fatal
		}
	}
	if !slices.ContainsFunc(outcomes, func(o outcome) bool { return o.blamed }) {
		for i := range outcomes {
			outcomes[i].Warnings = append(outcomes[i].Warnings, fmt.Sprintf("retried alone, since the first attempt at this case broke off: %v", err))
		}
	}
	return outcomes, nil
}

func (s *Session) failAll(call *op.Call, task *protocol.Task, cause error) []outcome {
	answer := protocol.Outcome{Entry: s.Unrun(call, "", cause)}
	return s.interpret(call, task, slices.Repeat([]protocol.Outcome{answer}, kernels(task)))
}

// kernels counts a task's plans and its peer.
func kernels(task *protocol.Task) int {
	if task.Peer != nil {
		return len(task.Plans) + 1
	}
	return len(task.Plans)
}

func (s *Session) interpret(call *op.Call, task *protocol.Task, answers []protocol.Outcome) []outcome {
	if len(answers) != kernels(task) {
		return s.failAll(call, task, errors.New("the engine's answer does not match its task: is it of another version?"))
	}
	outcomes := make([]outcome, len(answers))
	for i, answer := range answers {
		o := &outcomes[i]
		o.Entry = answer.Entry
		if o.Peer = i == len(task.Plans); o.Peer {
			s.describe(&o.Entry, call, onnx.Variant)
			continue
		}
		p := task.Plans[i]
		s.describe(&o.Entry, call, p.Variant)
		o.Plan, o.ShaderHash = p, p.Hash()
		if answer.LeastBytes != nil {
			o.Work.Bytes = *answer.LeastBytes
			o.FloorUs, o.Work.Limit = s.File.Ceilings.Floor(o.Work)
		}
		s.addCaveats(&o.Entry, call)
		s.dump(&o.Entry, answer.Dump)
		if len(answer.Diagnostics) > 0 {
			o.refused = !answer.Diagnostics[0].Reference
			o.Reason = explain(answer.Diagnostics, p, task.Reference)
		}
		if o.Check != nil && o.Check.OverFileTolerance > 0 {
			o.Notes = append(o.Notes, fmt.Sprintf("%d of %d elements are within the bound but outside the file's tolerance",
				o.Check.OverFileTolerance, o.Check.Float64Elements))
		}
	}
	return outcomes
}

// dump hands over an entry's tensors, if it has any. The verdict stands even if they are lost.
func (s *Session) dump(e *result.Entry, d *protocol.Dump) {
	if d == nil || s.Dump == nil {
		return
	}
	if d.Missing != "" {
		e.Warnings = append(e.Warnings, "nothing was dumped: "+d.Missing)
	} else if err := s.Dump(e, d); err != nil {
		e.Warnings = append(e.Warnings, fmt.Sprintf("the dump failed: %v", err))
	}
}

// explain gives a compiler's messages with the lines of the author's own files.
func explain(diagnostics []protocol.Diagnostic, p, reference *plan.Plan) string {
	prefix := "does not compile: "
	if diagnostics[0].Reference {
		p, prefix = reference, "the reference variant plain does not compile: "
	}
	var lines []string
	for _, d := range diagnostics {
		lines = append(lines, p.AllSteps()[d.Step].Locate(d.Line)+": "+d.Message)
	}
	return prefix + strings.Join(lines, "\n")
}
