package runner_test

import (
	"context"
	"strings"
	"testing"
	"testing/fstest"

	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/kernel/device/devicetest"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/run/runner"
	"example.com/wgslbench/internal/wgsl"
)

// planner is an engine on a made-up device. It runs nothing, and passes whatever has a plan.
type planner struct{ device.Info }

func (p planner) Call(_ context.Context, request protocol.Request) (response protocol.Response, err error) {
	if request.Open != nil {
		return protocol.Response{Environment: &result.Environment{Info: p.Info}}, nil
	}
	for _, c := range request.Task.Candidates {
		passed := protocol.Outcome{Entry: result.Entry{Status: result.Pass}}
		if c.Step != nil {
			passed.Model = &result.Model{Calls: make([]result.ModelCall, len(c.Step.Calls)), Nodes: make([]result.ModelNode, len(c.Step.Nodes))}
		}
		response.Outcomes = append(response.Outcomes, passed)
	}
	return response, nil
}

func (planner) Restart(context.Context) error { return nil }

// A default must suit the device as it is: giving way is for what a manifest could not foresee.
func TestEveryBuiltinCaseAndModelIsPlannedForEachVendor(t *testing.T) {
	lib, _ := library.Load()
	cases := suite.New(lib, "")
	cases.AddBuiltin()
	if cases.AddBuiltinModels(); len(cases.Calls) == 0 || len(cases.Problems) > 0 {
		t.Fatal(cases.Problems)
	}
	profiles := devicetest.Profiles()
	delete(profiles, "nvidia") // the defaults were chosen on that one
	for vendor, d := range profiles {
		t.Run(vendor, func(t *testing.T) {
			if testing.Short() && vendor != "arm" {
				t.Skip("-short takes only the device with the least limits")
			}
			t.Parallel()
			s, err := runner.Open(t.Context(), planner{d}, lib, runner.Options{})
			if err != nil {
				t.Fatal(err)
			}
			for _, call := range cases.Calls {
				entries, err := s.Run(t.Context(), call)
				if err != nil || len(entries) != 1 {
					t.Fatalf("%s: %s, %v", call.Case.ID(), verdicts(entries), err)
				}
				checkPlanned(t, &entries[0])
			}
		})
	}
}

func checkPlanned(t *testing.T, e *result.Entry) {
	t.Helper()
	if e.Status == result.Skip && strings.Contains(e.Reason, "maxStorageBufferBindingSize") {
		t.Logf("%s is too large: %s", e.ID(), e.Reason)
		return
	}
	if e.Status != result.Pass || len(e.Warnings) > 0 {
		t.Errorf("%s %s: %s %s %q", e.ID(), e.Variant, e.Status, e.Reason, e.Warnings)
		return
	}
	var steps []program.Command
	if e.Model == nil {
		steps = e.Plan.AllSteps()
	} else {
		for _, call := range e.Model.Calls {
			steps = append(steps, call.Plan.AllSteps()...)
		}
	}
	for _, step := range steps {
		if w := wgsl.Parse(step.Code).Workgroup(step.Entry, step.Constants); !w.Exact {
			t.Errorf("%s %s: the workgroup of %s cannot be measured, so it may not fit: %+v", e.ID(), e.Variant, step.Shader, w)
		}
	}
}

func TestAModelTakesTheOperatorThatHidesABuiltinOne(t *testing.T) {
	for _, name := range []string{"Mul", "MatMulNBits"} {
		lib, _ := library.Load(library.Folder{Dir: "own", Files: fstest.MapFS{"a.wgsl": {}, "manifest.json": {Data: []byte(
			`{"op": "` + name + `", "define": {"inputs": {"x": {}}, "outputs": {"y": {"dtype": "float32", "shape": "shapes.x"}}},
			"variants": [{"name": "plain", "steps": [{"shader": "a.wgsl", "writes": ["y"], "groups": 1}]}]}`)}}})
		cases := suite.New(lib, "")
		cases.AddBuiltinModels()
		s, err := runner.Open(t.Context(), planner{device.Baseline()}, lib, runner.Options{})
		if err != nil || !lib.Hides(name) || cases.Problems.Err() != nil {
			t.Fatal(name, err, cases.Problems)
		}
		if entries, err := s.Run(t.Context(), cases.Calls[0]); !strings.Contains(verdicts(entries), name+" (with input 1)") || err != nil {
			t.Errorf("%s: %s, %v", name, verdicts(entries), err)
		}
	}
}
