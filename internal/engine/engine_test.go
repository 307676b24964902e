package engine

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/report/wording"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/tensor"
)

// The cases add a and b into c. The large one has too many elements for float64 to see all.
var small, large = tensor.Shape{8, 64}, tensor.Shape{370, 360}

// rig is an engine on a fake device.
type rig struct {
	*testing.T
	*fake
	engine *Engine
	call   *op.Call
}

func newRig(t *testing.T, shape tensor.Shape) *rig {
	r := &rig{T: t, fake: newFake()}
	r.engine = &Engine{Browser: r.fake}
	if response := r.engine.Handle(protocol.Request{Open: &protocol.Open{Calibrate: true}}); response.Error != "" {
		t.Fatal(response.Error)
	}
	inputs := []casefile.Tensor{{Name: "a", DType: tensor.Float32, Shape: shape}, {Name: "b", DType: tensor.Float32, Shape: shape, Hint: casefile.Hint{Seed: 1}}}
	r.call, _ = library.Builtin("Add").Bind(&casefile.Case{Name: "test", Inputs: inputs})
	return r
}

func (r *rig) count() int { return r.call.Case.Outputs[0].Count() }

// plan has one step that binds a, b, c and then a scratch buffer of c's size. Only what is listed as writable is.
func (r *rig) plan(name string, s shader, writable ...string) *plan.Plan {
	r.shaders[name] = s
	step := program.Command{Shader: name, Code: name}
	for i, tensor := range []string{"a", "b", "c", "scratch"} {
		access := program.Read
		if i >= 2 || slices.Contains(writable, tensor) {
			access = program.ReadWrite
		}
		step.Bindings = append(step.Bindings, program.Binding{Index: i, Tensor: tensor, Access: access})
	}
	scratch := r.call.Case.Outputs[0]
	scratch.Name = "scratch"
	return &plan.Plan{Variant: name, Program: program.Program{Scratch: []casefile.Tensor{scratch}, Steps: []program.Command{step}}}
}

// add is a right kernel, but for the faults that follow it.
func (r *rig) add(faults ...shader) shader {
	return func(b []words) {
		for i := range r.count() {
			b[2].set(i, b[0].at(i)+b[1].at(i))
		}
		for _, fault := range faults {
			fault(b)
		}
	}
}

// run sends a task, and holds the engine to freeing all that it took.
func (r *rig) run(task protocol.Task) []protocol.Outcome {
	r.Helper()
	before := r.bytes
	task.Call = cmp.Or(task.Call, r.call)
	var request protocol.Request
	if text, err := json.Marshal(protocol.Request{Task: &task}); err != nil || json.Unmarshal(text, &request) != nil {
		r.Fatal("the task cannot travel: ", err)
	}
	response := r.engine.Handle(request)
	if response.Error != "" || r.bytes != before {
		r.Fatalf("error %q, with %d bytes of buffers left", response.Error, r.bytes-before)
	}
	for i := range response.Outcomes {
		wording.Complete(&response.Outcomes[i].Entry)
	}
	return response.Outcomes
}

func candidates(plans ...*plan.Plan) (list []protocol.Candidate) {
	for _, p := range plans {
		list = append(list, protocol.Candidate{Plan: p})
	}
	return list
}

// expect takes a status, and after a colon a part of the reason.
func (r *rig) expect(o protocol.Outcome, want string) {
	r.Helper()
	if status, reason, _ := strings.Cut(want, ": "); string(o.Status) != status || !strings.Contains(o.Reason, reason) {
		r.Errorf("got %s: %s\nwant %s", o.Status, o.Reason, want)
	}
}

func TestWhomToBlame(t *testing.T) {
	unsampled := 0
	for sampled := check.Sample(large, check.Samples); slices.Contains(sampled, unsampled); {
		unsampled++
	}
	right := func([]words) {}
	off := func(i int, by float32) shader { return func(b []words) { b[2].set(i, b[2].at(i)+by) } }
	unwritten := func(b []words) { b[2][unsampled] = check.Poison }
	const plainIsWrong = "error: the reference variant plain is wrong"
	for name, c := range map[string]struct {
		kernel, plain shader
		declared      bool
		want          string
	}{
		"neither":                           {right, right, false, "pass"},
		"the kernel, where float64 sees":    {off(0, 1), right, false, "fail: c[0, 0]"},
		"the kernel, where only plain sees": {off(unsampled, 1), right, false, "fail: 1 of 133200"},
		"plain, where float64 sees":         {right, off(0, 1), false, plainIsWrong},
		"plain, where only the kernel sees": {right, off(unsampled, 1), false, plainIsWrong},
		"both, each in its own way":         {off(unsampled, 1), off(unsampled, 2), false, "fail"},
		"both alike, where float64 sees":    {off(0, 1), off(0, 1), false, "fail"},
		"the kernel, without float64":       {right, off(unsampled, 1), true, "fail: going by plain"},
		"plain, by a gap, without float64":  {right, unwritten, true, plainIsWrong},
		"both, by one gap, without float64": {unwritten, unwritten, true, "fail"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, large)
			task := protocol.Task{Candidates: candidates(r.plan("kernel", r.add(c.kernel))), References: protocol.References{Plain: r.plan("plain", r.add(c.plain))}}
			if c.declared {
				r.call.Origin = op.InData
			}
			r.expect(r.run(task)[0], c.want)
		})
	}
}

func TestACompilerErrorNamesItsPlan(t *testing.T) {
	r := newRig(t, small)
	right, broken := r.plan("right", r.add()), r.plan("broken", nil)
	own := r.run(protocol.Task{Candidates: candidates(broken, right)})
	r.expect(own[0], "error: does not compile")
	r.expect(own[1], "pass")
	inReference := r.run(protocol.Task{Candidates: candidates(right), References: protocol.References{Plain: broken}})[0]
	if c := own[0].Cause; c.Kind != result.NotCompiled || c.Messages[0].CodeLine != 7 || inReference.Cause.Kind != result.ReferenceNotCompiled {
		t.Errorf("the kernel's own error is %+v, and the reference's %+v", c, inReference.Cause)
	}
}

func TestCopiesAndClearsRunAmongDispatches(t *testing.T) {
	r := newRig(t, small)
	p := r.plan("sums-into-scratch", func(b []words) {
		for i := range r.count() {
			b[3].set(i, b[3].at(i)+b[0].at(i)+b[1].at(i))
		}
	})
	scratch, size := program.Place{Tensor: "scratch"}, 4*r.count()
	clearing := program.Command{Clear: &program.Clear{Place: scratch, Size: size}}
	copying := program.Command{Copy: &program.Copy{From: scratch, To: program.Place{Tensor: "c"}, Size: size}}
	p.Steps = []program.Command{clearing, p.Steps[0], copying}
	if o := r.run(protocol.Task{Timed: true, Candidates: candidates(p)})[0]; o.Status != result.Pass || len(o.StepsUs) != 3 {
		t.Errorf("%s %s, with the steps %v", o.Status, o.Reason, o.StepsUs)
	}
	copying.Copy.To.Tensor = "a"
	r.expect(r.run(protocol.Task{Candidates: candidates(p)})[0], "fail: of this input were changed")
}

func TestAFaultStaysWithItsKernel(t *testing.T) {
	r := newRig(t, small)
	remembers := func(b []words) {
		if b[3][0] == check.Poison || b[3][0] == check.GreatestGuard.Word(tensor.Float32) {
			r.add()(b)
			copy(b[3], b[2][:r.count()])
		}
		copy(b[2], b[3][:r.count()])
	}
	outcomes := r.run(protocol.Task{Timed: true, Candidates: candidates(
		r.plan("changes-input", r.add(func(b []words) { b[0].set(5, 9) }), "a"),
		r.plan("overruns", r.add(func(b []words) { b[2].set(r.count(), 9) })),
		r.plan("remembers", remembers),
		r.plan("right", r.add()),
	)})
	for i, want := range []string{"fail: of this input were changed", "fail: past the end", "fail: on a later call", "pass"} {
		if r.expect(outcomes[i], want); outcomes[i].Timed() != (want == "pass") {
			t.Errorf("%s: the time is %g", want, outcomes[i].MedianUs)
		}
	}
}

func TestALostDeviceIsNobodysVerdict(t *testing.T) {
	r := newRig(t, small)
	crashes := r.plan("crashes", func([]words) { r.lost = errors.New("the device was lost") })
	response := r.engine.Handle(protocol.Request{Task: &protocol.Task{Call: r.call, Candidates: candidates(crashes)}})
	if !response.Lost || len(response.Outcomes) > 0 {
		t.Errorf("got %+v", response)
	}
}

func TestShadersAreKeptOnlyForComingTasks(t *testing.T) {
	r := newRig(t, small)
	first, later := r.plan("first", r.add()), r.plan("later", r.add())
	r.run(protocol.Task{Candidates: candidates(first), Ahead: later.Steps})
	for range protocol.TasksAhead - 1 {
		r.run(protocol.Task{})
	}
	r.expect(r.run(protocol.Task{Candidates: candidates(later)})[0], "pass")
	r.run(protocol.Task{Candidates: candidates(first)})
	if r.compiled["later"] != 1 || r.compiled["first"] != 2 {
		t.Errorf("compiled %v", r.compiled)
	}
}

func TestThePeerMayRoundMoreButNotBeWrong(t *testing.T) {
	const halfPrecision = 0xffffe000
	for name, c := range map[string]struct {
		change       func(i int, bits uint32) uint32
		want         string
		lessAccurate bool
	}{
		"exact":     {func(_ int, bits uint32) uint32 { return bits }, "pass", false},
		"rounded":   {func(_ int, bits uint32) uint32 { return bits & halfPrecision }, "pass", true},
		"half zero": {func(i int, bits uint32) uint32 { return bits * uint32(i%2) }, "fail", false},
	} {
		r := newRig(t, small)
		r.peer = r.add(func(b []words) {
			for i := range r.count() {
				b[2][i] = c.change(i, b[2][i])
			}
		})
		o := r.run(protocol.Task{Timed: true, Candidates: []protocol.Candidate{{Peer: &protocol.RuntimeModel{CaseModel: onnx.ModelOf(library.Builtin("Add"), r.call.Case)}}}})[0]
		if r.expect(o, c.want); o.LessAccurate != c.lessAccurate || o.Check != nil && (o.Check.WorstShare > 1) != c.lessAccurate || o.Timed() != (c.want == "pass") || (len(o.Notes) == 1) != c.lessAccurate {
			t.Errorf("%s: got %+v", name, o.Entry)
		}
	}
}

func TestTruthsThatAreSentAlongAreUsed(t *testing.T) {
	r := newRig(t, large)
	task := protocol.Task{Candidates: candidates(r.plan("right", r.add())), Truths: check.ComputeTruths(library.Builtin("Add"), r.call)}
	r.expect(r.run(task)[0], "pass")
	for _, packed := range task.Truths {
		packed[7] ^= 0x80 // the first element's sign
	}
	r.expect(r.run(task)[0], "fail: c[0, 0]")
}
