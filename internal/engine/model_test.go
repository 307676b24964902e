package engine

import (
	"math"
	"testing"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/engine/timing"
	"example.com/wgslbench/internal/graph"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/onnx/onnxtest"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/op/optest"
)

// step is four sums by one kernel. The last needs the first's result, so that must keep its buffer.
func (r *rig) step(kernel shader) protocol.Task {
	model := onnxtest.Model("in x float32[8,64]\nweight w float32[8,64]\nfirst = Add(x,w)\nsecond = Add(first,w)\nthird = Add(second,w)\ny = Add(third,first)\nout y")
	call, err := graph.Build(graph.Request{File: model, Library: optest.Library()})
	if err != nil {
		r.Fatal(err)
	}
	p := r.plan("kernel", kernel)
	step := &protocol.Step{
		Schedule: graph.NewSchedule(call.Case, call.Graph, func(op.Node) (int, *plan.Plan) { return 0, p }),
		Calls:    []protocol.StepCall{{Call: call.Graph.Nodes[0].Call, Plan: p, References: protocol.References{Plain: r.plan("plain", r.add())}}},
	}
	return protocol.Task{Call: call, Candidates: []protocol.Candidate{{Step: step}}, Timed: true}
}

func (r *rig) runStep(task protocol.Task) protocol.Outcome {
	r.Helper()
	return r.run(task)[0]
}

func TestAStepAndItsCallsAreTimed(t *testing.T) {
	r := newRig(t, small)
	o := r.runStep(r.step(r.add()))
	r.expect(o, "pass")
	if m := o.Model; m.Dispatches != 4 || m.HostUs != 4 || math.Abs(o.MedianUs-4*dispatchNs/1e3) > 1 || math.Abs(m.Calls[0].MedianUs-dispatchNs/1e3) > 1 {
		t.Errorf("%d dispatches take %v µs, and one call %v", m.Dispatches, o.MedianUs, m.Calls[0].MedianUs)
	}
}

func TestTheTimedStepMustGiveWhatTheCheckedOneGave(t *testing.T) {
	r := newRig(t, small)
	step := r.step(r.add())
	bufferOf := step.Candidates[0].Step.BufferOf
	bufferOf["second"] = bufferOf["first"]
	r.expect(r.runStep(step), "fail: node y (Add kernel): y[0, 0]")

	r, calls := newRig(t, small), 0
	wearsOut := r.add(func(b []words) {
		if calls++; calls > 50 { // more than all the checks before the timing make
			b[2].set(5, 0)
		}
	})
	o := r.runStep(r.step(wearsOut))
	if r.expect(o, "fail: 1 of 512 elements of the timed step differ"); o.Timed() {
		t.Error("a step that failed has a time")
	}
}

func TestAFailedNodeIsDumpedWithTheInputsThatItGot(t *testing.T) {
	r := newRig(t, small)
	step := r.step(r.add(func(b []words) { b[2].set(5, 0) }))
	step.Dump = true
	d := r.runStep(step).Dump
	if d == nil || len(d.Inputs) != 2 || len(d.Results) != 1 || len(d.Expected) != 1 {
		t.Fatalf("dump %+v", d)
	}
	at := func(x casefile.Tensor) float64 { return x.DType.Decode(x.Data.Elements(x.DType, x.Count(), nil)(5)) }
	if sum := at(d.Inputs[0]) + at(d.Inputs[1]); at(d.Results[0]) != 0 || sum == 0 || math.Abs(at(d.Expected[0])-sum) > 1e-6 {
		t.Errorf("the inputs add up to %v; got %v, expected %v", sum, at(d.Results[0]), at(d.Expected[0]))
	}
}

// cramped is a device with little memory.
type cramped struct {
	*fake
	most int
}

func (c cramped) Open(gpu.Options) (gpu.Device, error) { return c, nil }

func (c cramped) Catch(work func() error) error {
	if err := work(); c.bytes <= c.most {
		return err
	}
	return gpu.ErrOutOfMemory
}

func TestRunningOutOfMemoryIsASkip(t *testing.T) {
	r := newRig(t, small)
	r.engine = &Engine{Browser: cramped{r.fake, r.bytes + 6000}}
	r.engine.Handle(protocol.Request{Open: &protocol.Open{Units: 1}})
	r.expect(r.runStep(r.step(r.add())), "skip: of GPU memory, and the device ran out after")
}

// countingDevice notes the dispatches of each submission.
type countingDevice struct {
	*fake
	submissions []int
}

func (d *countingDevice) Time(passes []gpu.Pass) (timing.Batch, error) {
	d.submissions = append(d.submissions, len(passes[0].Calls[0]))
	return d.fake.Time(passes)
}

func TestALongStepIsCutIntoSubmissionsWhoseTimesAddUp(t *testing.T) {
	program, costs := make(gpu.Program, 7), make([]float64, 7)
	for i := range program {
		program[i], costs[i] = &gpu.Dispatch{Pipeline: func() {}}, 0.3*float64(longestSubmission)
	}
	d := &countingDevice{fake: newFake()}
	batch, err := (&bench{device: d, subjects: []*subject{costedProgram{program, costs}.subject()}}).Run([]timing.Pass{{Calls: 1}})
	if stamps := batch.Stamps[0]; err != nil || len(d.submissions) != 3 || d.submissions[0] != 3 || stamps.End-stamps.Begin != 7*dispatchNs {
		t.Errorf("submissions of %v take %+v: %v", d.submissions, stamps, err)
	}
}
