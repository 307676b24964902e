package trust

import (
	"slices"
	"strings"
	"testing"

	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/result"
)

// Firefox has another shader compiler, and its software adapter has the shader-f16 that Chrome's lacks.
func TestInFirefox(t *testing.T) {
	r := startRig(t, "firefox")
	defer r.close()

	checkFaults(t, "firefox", r.open(t, result.Settings{}))
	t.Run("the comparison on the GPU finds wrong elements", func(t *testing.T) {
		s := r.open(t, result.Settings{})
		tried := 0
		for _, row := range allFaults() {
			if strings.Contains(row.Case, "-large") {
				tried++
				expect(t, runFaulty(t, s, named(t, row.Case), variant{fault: row.Fault}), result.Fail, row.Says...)
			}
		}
		if tried == 0 {
			t.Error("no fault is on a case whose name has -large")
		}
	})

	t.Run("plain outlasts lavapipe's limit on loops", func(t *testing.T) {
		s := r.open(t, result.Settings{Variant: "plain"})
		pass(t, s, product(t, 1, 119999, 2, "", "", ""))
		pass(t, s, load(t, []byte(`{"op": "CausalConvWithState", "cases": [{"name": "long", "inputs": {
			"inputT": {"dtype": "f32", "shape": [1, 1, 2]}, "weightT": {"dtype": "f32", "shape": [1, 1, 70000]}}}]}`))[0])
	})

	t.Run("lavapipe's limit is blamed only where it ended a loop", func(t *testing.T) {
		s := r.open(t, everyVariant)
		entries := run(t, s, faultRow{folder: "lavapipe-cause"}.load(t, s)[0])
		wantDiagnosis(t, entries[0], result.LoopsCut)
		if d := entries[1].Failure.Diagnosis; d != nil && d.Kind == result.LoopsCut {
			t.Errorf("%s: %s", entries[1].Variant, entries[1].Reason)
		}
	})

	t.Run("float16 passes with and without shader-f16", func(t *testing.T) {
		for _, without := range [][]string{nil, {device.ShaderF16}} {
			e := pass(t, r.open(t, result.Settings{Variant: "plain", Without: without}), named(t, "odd-bytes-conv"))[0]
			native := slices.ContainsFunc(e.Plan.Steps, func(step program.Command) bool { return strings.Contains(step.Code, "enable f16") })
			if native != (without == nil) {
				t.Errorf("without %v, f16 is enabled: %v", without, native)
			}
		}
	})
}
