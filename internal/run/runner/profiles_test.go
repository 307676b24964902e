package runner_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/kernel/device/devicetest"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/kernel/wgsl"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/run/runner"
)

// planner is an engine on a made-up device. It runs nothing, and passes whatever has a plan.
type planner struct{ device.Info }

func (p planner) Call(_ context.Context, request protocol.Request) (response protocol.Response, err error) {
	if request.Open != nil {
		response.Environment = &result.Environment{Info: p.Info}
	} else {
		response.Outcomes = slices.Repeat([]protocol.Outcome{{Entry: result.Entry{Status: result.Pass}}}, len(request.Task.Plans))
	}
	return response, nil
}

func (planner) Restart(context.Context) error { return nil }

// A default must suit the device as it is: giving way is for what a manifest could not foresee.
func TestEveryBuiltinCaseIsPlannedForEachVendor(t *testing.T) {
	lib, _ := library.Load()
	cases := suite.New(lib, "")
	if cases.AddBuiltin(); len(cases.Calls) == 0 || len(cases.Problems) > 0 {
		t.Fatal(cases.Problems)
	}
	for vendor, d := range devicetest.Profiles() {
		t.Run(vendor, func(t *testing.T) {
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
		return
	}
	if e.Status != result.Pass || len(e.Warnings) > 0 {
		t.Errorf("%s %s: %s %s %q", e.ID(), e.Variant, e.Status, e.Reason, e.Warnings)
		return
	}
	for _, step := range e.Plan.AllSteps() {
		if w := wgsl.Parse(step.Code).Workgroup(step.Entry, step.Constants); !w.Exact {
			t.Errorf("%s %s: the workgroup of %s cannot be measured, so it may not fit: %+v", e.ID(), e.Variant, step.Shader, w)
		}
	}
}
