package trust

import (
	"slices"
	"testing"

	"example.com/wgslbench/internal/engine/timing"
	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/result"
)

func TestWeakDevice(t *testing.T) {
	without := []string{device.ShaderF16, device.Subgroups, device.Timestamps}
	s := open(t, result.Settings{Variant: result.AllVariants, Without: without, Limits: result.DefaultLimits, Timed: true})
	if env := &s.File.Environment; slices.ContainsFunc(without, env.Has) || env.MaxBinding() != 128<<20 {
		t.Fatalf("the device has %v and %v", env.Features, env.Limits)
	}
	expect(t, run(t, s, named(t, "eye-256-mib"))[0], result.Skip, "output", "256 MiB", "maxStorageBufferBindingSize", "128 MiB")

	s.Timed = false
	for _, name := range []string{"matmul-deep-half", "gather", "mrope", "conv", "eye-large-half"} {
		pass(t, s, named(t, name))
	}
	s.Timed = true
	expect(t, runFaulty(t, s, named(t, "eye"), variant{fault: noFault, extra: `"features": ["subgroups"],`}), result.Skip, "subgroups")
	if e := runFaulty(t, s, named(t, "eye-large"), variant{fault: noFault}); !e.Timed() || e.Sampling.Timer != timing.Wall {
		t.Errorf("got %v µs by %+v: %s", e.MedianUs, e.Sampling, e.Reason)
	}
}

func TestTimesFollowTheWork(t *testing.T) {
	s := open(t, result.Settings{Variant: "plain", Timed: true})
	small, large := pass(t, s, named(t, "eye"))[0], pass(t, s, named(t, "eye-8-mib"))[0]
	if !small.Timed() || large.MedianUs < 2*small.MedianUs || len(large.SamplesUs) < 3 {
		t.Errorf("45 elements took %v µs, and 2 million %v", small.SamplesUs, large.SamplesUs)
	}
	if e := pass(t, s, named(t, "empty-eye"))[0]; e.Timed() || len(e.Notes) == 0 {
		t.Errorf("a case with nothing to do took %v µs, with the notes %q", e.MedianUs, e.Notes)
	}
}

func TestColdCache(t *testing.T) {
	s := open(t, result.Settings{Variant: "plain", Timed: true, Cache: result.Cold})
	idle := s.File.Memory.GPUBytes // the timer's probe lives as long as the device
	for name, copies := range map[string]int{"eye-8-mib": 9, "eye": 256} {
		if e := pass(t, s, named(t, name))[0]; !e.Timed() || e.Sampling.Copies != copies {
			t.Errorf("%s: got %v µs by %+v, want %d copies", name, e.MedianUs, e.Sampling, copies)
		}
	}
	expect(t, runFaulty(t, s, named(t, "matmul"), variant{fault: "right-only-at-first"}), result.Fail, "after repeated calls")
	if s.File.Memory.GPUBytes != idle {
		t.Errorf("%d bytes of buffers are held, and %d were before the cases", s.File.Memory.GPUBytes, idle)
	}
}

func TestDeviceFaultsAreErrorsAndTheRunGoesOn(t *testing.T) {
	s, call := open(t, result.Settings{Timed: true}), named(t, "eye")
	for _, row := range [][]string{
		{"syntax", "does not compile", "test/faulty.wgsl:16"},
		{"run-out-of-memory", "out-of-memory"},
		{"corrupt-an-upload", "harness fault, not the kernel's", "input[0, 0]"},
		{"lose-the-device", "the device was lost"},
		{"throw-an-exception", "sabotaged"},
	} {
		t.Run(row[0], func(t *testing.T) {
			s.Timed = true
			expect(t, runFaulty(t, s, call, variant{fault: row[0]}), result.Error, row[1:]...)
			s.Timed = false
			expect(t, runFaulty(t, s, call, variant{fault: noFault}), result.Pass)
		})
	}
}

func TestAValidationErrorIsNeverATime(t *testing.T) {
	s, call := open(t, result.Settings{Timed: true}), named(t, "eye")
	// The first step alone gives the right result, so only the error can tell.
	p := runFaulty(t, s, call, variant{fault: noFault}).Plan
	p.Prepare = slices.Clone(p.Steps)
	p.Prepare[0].Groups[2] = 1 << 20
	expect(t, must(s.Try(t.Context(), call, []*plan.Plan{p}, false))[0], result.Error, "validation error")
}

func TestOnlyTheVariantThatLosesTheDeviceIsBlamed(t *testing.T) {
	entries := runInstead(t, open(t, result.Settings{}), named(t, "eye"),
		variant{name: "before", fault: noFault}, variant{name: "guilty", fault: "lose-the-device"}, variant{name: "plain", fault: noFault})
	for i, want := range []result.Status{result.Pass, result.Error, result.Pass} {
		expect(t, entries[i], want)
	}
}

func TestGPUMemoryDoesNotGrow(t *testing.T) {
	s := open(t, result.Settings{})
	var peaks []int
	for range 3 {
		for _, row := range [][2]string{{noFault, "matmul-patterned"}, {"one-unwritten", "eye-large"}, {"writes-to-input", "conv"}, {"syntax", "eye"}} {
			runFaulty(t, s, named(t, row[1]), variant{fault: row[0]})
			if s.File.Memory.GPUBytes != 0 {
				t.Fatalf("%d bytes of buffers are still held after %v", s.File.Memory.GPUBytes, row)
			}
		}
		peaks = append(peaks, s.File.Memory.GPUPeakBytes)
	}
	if peaks[0] == 0 || peaks[2] != peaks[0] {
		t.Errorf("the peaks were %v", peaks)
	}
}

// BenchmarkRepeatedRuns reports how far the engine's memory grows after a first run. Try -benchtime 3x.
func BenchmarkRepeatedRuns(b *testing.B) {
	s := open(b, result.Settings{})
	round := func() {
		for _, name := range []string{"matmul-large", "matmul-patterned", "grid-gather", "grid-mrope", "grid-conv", "eye-8-mib"} {
			pass(b, s, named(b, name))
		}
	}
	round()
	first := s.File.Memory
	for b.Loop() {
		round()
	}
	b.ReportMetric(float64(first.WasmBytes), "wasm-B")
	b.ReportMetric(float64(s.File.Memory.WasmBytes-first.WasmBytes), "wasm-growth-B")
	b.ReportMetric(float64(s.File.Memory.GPUPeakBytes-first.GPUPeakBytes), "gpu-growth-B")
}
