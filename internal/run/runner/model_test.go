package runner_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"example.com/wgslbench/internal/cases/llm"
	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/graph"
	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/onnx/onnxtest"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/run/runner"
)

// stepper is an engine that passes a step, unless a call's variant is one that it refuses or that loses the device.
type stepper struct {
	device  device.Info
	refuses func(*plan.Plan) bool
}

func (e *stepper) Restart(context.Context) error { return nil }

func (e *stepper) Call(_ context.Context, request protocol.Request) (response protocol.Response, _ error) {
	if request.Open != nil {
		return protocol.Response{Environment: &result.Environment{Info: e.device}}, nil
	}
	for _, c := range request.Task.Candidates {
		m := &result.Model{Calls: make([]result.ModelCall, len(c.Step.Calls)), Nodes: make([]result.ModelNode, len(c.Step.Nodes))}
		outcome := protocol.Outcome{Entry: result.Entry{Status: result.Pass, Model: m}}
		for i, node := range c.Step.Nodes {
			call := c.Step.Calls[node.Call]
			if call.Plan.Variant == "loses" {
				return protocol.Response{Error: "the device was lost", Lost: true}, nil
			}
			if e.refuses != nil && e.refuses(call.Plan) && outcome.Status == result.Pass {
				outcome.Status, outcome.Cause = result.Error, badSyntax()
				outcome.Cause.Node = &result.NodeAt{Index: i, Op: call.Call.Case.Op, Variant: call.Plan.Variant}
			}
		}
		response.Outcomes = append(response.Outcomes, outcome)
	}
	return response, nil
}

// runStep runs a model with a folder in which Sigmoid has the named variants.
func runStep(t *testing.T, e *stepper, settings result.Settings, model *onnx.File, step *graph.Step, variants ...string) []result.Entry {
	t.Helper()
	var folders []library.Folder
	for _, name := range variants {
		manifest := fmt.Sprintf(`{"op": "Sigmoid", "variants": [{"name": %q, "requires": %t, "steps": [{"shader": "s.wgsl", "writes": ["y"], "groups": [1]}]}]}`, name, name != "unfit")
		folders = append(folders, library.Folder{Dir: name, Files: fstest.MapFS{"s.wgsl": {}, "manifest.json": {Data: []byte(manifest)}}})
	}
	return runStepWith(t, e, settings, model, step, folders...)
}

func runStepWith(t *testing.T, e *stepper, settings result.Settings, model *onnx.File, step *graph.Step, folders ...library.Folder) []result.Entry {
	t.Helper()
	lib, problems := library.Load(folders...)
	call, err := graph.Build(graph.Request{Name: "m", File: model, Library: lib, Step: step})
	if err != nil || len(problems) > 0 {
		t.Fatal(err, problems)
	}
	s, err := runner.Open(t.Context(), e, lib, runner.Options{Settings: settings})
	if err != nil {
		t.Fatal(err)
	}
	entries, err := s.Run(t.Context(), call)
	if err != nil {
		t.Fatal(err)
	}
	return entries
}

func TestTheEntriesOfAModel(t *testing.T) {
	swiglu := onnxtest.Model("in g float32[8]\nin u float32[8]\ns = Sigmoid(g)\na = Mul(g,s)\ny = Mul(a,u)\nout y")
	const fused = "default pass: GatedActivation wide"
	for _, c := range []struct {
		settings result.Settings
		variants string
		want     []string
	}{
		{result.Settings{}, "", []string{fused}},
		{result.Settings{Variant: result.AllVariants}, "", []string{fused}},
		{result.Settings{NoFusion: true}, "", []string{"default pass: Sigmoid wide Mul wide"}},
		{result.Settings{Variant: "plain"}, "", []string{"plain pass: Sigmoid plain Mul plain"}},
		{result.Settings{Variant: "tiled"}, "", []string{"tiled skip:"}},
		{result.Settings{}, "mine", []string{fused, "mine pass: Sigmoid mine Mul wide"}},
		{result.Settings{Variant: "mine"}, "mine loses", []string{"mine pass: Sigmoid mine Mul wide"}},
		{result.Settings{}, "loses mine", []string{fused, "loses error:", "mine pass: Sigmoid mine Mul wide"}},
	} {
		var got []string
		for _, e := range runStep(t, &stepper{device: device.Baseline()}, c.settings, swiglu, nil, strings.Fields(c.variants)...) {
			text := fmt.Sprintf("%s %s:", e.Variant, e.Status)
			for i := 0; e.Model != nil && i < len(e.Model.Calls); i++ {
				text += " " + e.Model.Calls[i].Case.Op + " " + e.Model.Calls[i].Variant
			}
			got = append(got, text)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%+v with %q gives %q, want %q", c.settings, c.variants, got, c.want)
		}
	}
}

func TestAVariantThatRanNoNodeIsNamed(t *testing.T) {
	model := onnxtest.Model("in x float32[8]\ny = Sigmoid(x)\nout y")
	entries := runStep(t, &stepper{device: device.Baseline()}, result.Settings{}, model, nil, "unfit", "mine")
	if notes := entries[0].Notes; len(entries) != 2 || len(notes) != 1 || !strings.HasPrefix(notes[0], "Sigmoid/unfit ran no node") {
		t.Errorf("%d entries, with the notes %q", len(entries), notes)
	}
}

func TestAnInputThatIsBoundForWritingSharesNoBuffer(t *testing.T) {
	folder := library.Folder{Dir: "mine", Files: fstest.MapFS{
		"s.wgsl": {Data: []byte("@group(0) @binding(0) var<storage> a: u32; @group(0) @binding(1) var<storage, read_write> b: u32;")},
		"manifest.json": {Data: []byte(`{"op": "Mul", "variants": [{"name": "mine", "steps": [
			{"shader": "s.wgsl", "groups": 1, "bindings": [{"binding": 0, "tensor": "a"}, {"binding": 1, "tensor": "b"}]}]}]}`)},
	}}
	model := onnxtest.Model("in x float32[128]\nsquare = Mul(x,x)\nleft,right = Split(square)\ny = Mul(left,right)\nout y")
	var got []string
	for _, e := range runStepWith(t, &stepper{device: device.Baseline()}, result.Settings{}, model, nil, folder) {
		for _, call := range e.Model.Calls {
			got = append(got, fmt.Sprint(e.Variant, " ", call.Case.Op, " ", call.Variant == "mine"))
		}
	}
	if want := []string{"default Mul false", "default Mul false", "mine Mul false", "mine Split false", "mine Mul true"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAModelThatRunsNoKernelDoesNotPass(t *testing.T) {
	for node, want := range map[string]string{"Identity": "nothing to check", "Det": "lacks these nodes: 1 Det"} {
		model := onnxtest.Model("in x float32[8]\ny = " + node + "(x)\nout y")
		if e := runStep(t, &stepper{device: device.Baseline()}, result.Settings{}, model, nil)[0]; e.Status != result.Skip || !strings.Contains(e.Reason, want) {
			t.Errorf("got %s %q, want %q", e.Status, e.Reason, want)
		}
	}
}

// shortQwen has all of the model's shapes, and is quick to plan.
func shortQwen() *onnx.File {
	d := llm.Qwen
	d.Layers = 2
	return d.Graph()
}

func TestAModelThatDoesNotFitIsASkipWithBothSizes(t *testing.T) {
	software := device.Desktop()
	software.Software = true
	software.Limits["maxStorageBufferBindingSize"], software.Limits["maxBufferSize"] = 1<<30, 1<<30
	for want, d := range map[string]device.Info{
		"logits has 155582464 bytes (148 MiB), above the device's maxStorageBufferBindingSize of 134217728": device.Baseline(),
		"within the time limit of 3m0s": software,
	} {
		if e := runStep(t, &stepper{device: d}, result.Settings{}, shortQwen(), &graph.Prefill)[0]; e.Status != result.Skip || !strings.Contains(e.Reason, want) {
			t.Errorf("got %s %q, want %q", e.Status, e.Reason, want)
		}
	}
}

func TestADecodedLayerTakesFiveCalls(t *testing.T) {
	d := device.Desktop()
	d.Limits["maxStorageBuffersPerShaderStage"] = 10 // a norm with both products of a gate binds nine
	e := runStep(t, &stepper{device: d}, result.Settings{}, shortQwen(), &graph.Decode)[0]
	if want := 2 + 5*2; e.Status != result.Pass || len(e.Model.Nodes) != want {
		t.Errorf("%s %s: %d nodes, want %d", e.Status, e.Reason, len(e.Model.Nodes), want)
	}
}

func TestAnExperimentalDefaultGivesWayInAModel(t *testing.T) {
	engine := &stepper{device: device.Desktop(), refuses: (*plan.Plan).Experimental}
	product := onnxtest.Model("in x float16[512,1024]\nweight w float16[1024,1024]\ny = MatMul(x,w)\nout y float16[512,1024]")
	e := runStep(t, engine, result.Settings{}, product, nil)[0]
	if e.Status != result.Pass || e.Model.Calls[0].Plan.Experimental() || len(e.Warnings) != 1 || !strings.Contains(e.Warnings[0], "MatMul/matrix gave way") {
		t.Errorf("%s %s, with the warnings %q", e.Status, e.Reason, e.Warnings)
	}
}
