package compare

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"example.com/wgslbench/internal/engine/timing"
	"example.com/wgslbench/internal/result"
)

// machine makes up runs of 67 cases. Its deviations are between runs, and between the samples of one.
type machine struct {
	between, within float64
	software        bool
	random          *rand.Rand
}

func newMachine(between, within float64, software bool) *machine {
	return &machine{between, within, software, rand.New(rand.NewPCG(1, 2))}
}

func (m *machine) jitter(deviation float64) float64 {
	return math.Exp(deviation * m.random.NormFloat64())
}

// side has the first case slowed by a factor.
func (m *machine) side(runs int, factor float64) (side Side) {
	for range runs {
		f := &result.File{Complete: true}
		f.Environment.Software = m.software
		f.Ceilings = result.Ceilings{DispatchUs: m.jitter(m.between), CopyGBs: m.jitter(m.between), F32Gflops: m.jitter(m.between)}
		for i := range 67 {
			e := result.Entry{Op: "Op", Case: fmt.Sprint(i), Status: result.Pass, ShaderHash: "unchanged"}
			centre := float64(i+3) * m.jitter(m.between)
			if i == 0 && factor != 1 {
				centre, e.ShaderHash = centre*factor, "changed"
			}
			samples := make([]float64, 20)
			for j := range samples {
				samples[j] = centre * m.jitter(m.within)
			}
			e.MedianUs, e.SamplesUs = timing.Summarize(samples).Median, samples
			f.Results = append(f.Results, e)
		}
		side.Runs = append(side.Runs, f)
	}
	return side
}

func TestAlarms(t *testing.T) {
	const trials = 30
	for _, test := range []struct {
		name        string
		machine     *machine
		runs        int
		factor      float64
		least, most int
	}{
		{"unchanged on a quiet GPU", newMachine(0.007, 0.002, false), 1, 1, 0, 0},
		{"unchanged on a shared GPU", newMachine(0.04, 0.002, false), 1, 1, 0, 1},
		{"unchanged on a shared GPU, repeated", newMachine(0.04, 0.002, false), 3, 1, 0, 0},
		{"unchanged on busy CPUs", newMachine(0.3, 0.15, true), 1, 1, 0, 0},
		{"unchanged on busy CPUs with tight samples", newMachine(0.15, 0.005, true), 1, 1, 0, 0},
		{"3% slower", newMachine(0.002, 0.002, false), 3, 1.03, 0, 0},
		{"10% slower", newMachine(0.007, 0.002, false), 1, 1.1, trials, trials},
		{"10% slower on quiet CPUs", newMachine(0.001, 0.002, true), 1, 1.1, trials, trials},
		{"20% slower on a shared GPU, repeated", newMachine(0.02, 0.002, false), 5, 1.2, trials, trials},
	} {
		alarms := 0
		for range trials {
			if Sides(test.machine.side(test.runs, 1), test.machine.side(test.runs, test.factor), DefaultThreshold).Regressed() {
				alarms++
			}
		}
		if alarms < test.least || alarms > test.most {
			t.Errorf("%s: %d alarms in %d comparisons, want %d to %d", test.name, alarms, trials, test.least, test.most)
		}
	}
}

func TestNoNoiseExcusesAVastSlowdown(t *testing.T) {
	for _, c := range []struct {
		hash   string
		factor float64
		want   Verdict
	}{{"changed", 461, Slower}, {"changed", 5, Slower}, {"changed", 2, Noisy}, {"unchanged", 5, Noisy}, {"unchanged", 10, Slower}} {
		m := newMachine(0.001, 0.002, true)
		base, next := m.side(1, 1), m.side(1, c.factor)
		base.Runs[0].Ceilings.DispatchUs, next.Runs[0].Results[0].ShaderHash = 5, c.hash // the base was measured under load
		if got := Sides(base, next, DefaultThreshold).Rows[0].Verdict; got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

// Nothing else in a comparison shows their noise, since the long kernels hold still.
func TestShortKernelsVaryWithTheLaunch(t *testing.T) {
	m := newMachine(0.002, 0.002, false)
	for factor, want := range map[float64]bool{1.06: false, 1.1: true} {
		base, next := m.side(1, 1), m.side(1, 1)
		base.Runs[0].Results[0].MedianUs, next.Runs[0].Results[0].MedianUs = 1.6, 1.6*factor
		if got := Sides(base, next, DefaultThreshold).Regressed(); got != want {
			t.Errorf("%v times as long, near the time of a dispatch: regressed is %v", factor, got)
		}
	}
}

// The unchanged shaders show the noise, and must not explain away a slowdown that they share.
func TestASlowerDriverIsNotTakenForNoise(t *testing.T) {
	for _, step := range []int{1, 2} {
		m := newMachine(0.003, 0.002, false)
		base, next := m.side(1, 1), m.side(1, 1)
		slowed := 0
		for i := 0; i < len(next.Runs[0].Results); i, slowed = i+step, slowed+1 {
			next.Runs[0].Results[i].MedianUs *= 1.1
		}
		if n := Sides(base, next, DefaultThreshold).Count((*Row).Regressed); n != slowed {
			t.Errorf("%d of %d slowed cases were caught", n, slowed)
		}
	}
}

func TestAnUnchangedKernelIsNotCalledFasterForACPUsLoad(t *testing.T) {
	for _, c := range []struct {
		software bool
		hash     string
		factor   float64
		want     Verdict
	}{
		{true, "unchanged", 0.8, Noisy}, {true, "unchanged", 0.5, Faster}, {true, "unchanged", 1.25, Slower},
		{true, "changed", 0.8, Faster}, {false, "unchanged", 0.8, Faster},
	} {
		m := newMachine(0.001, 0.002, c.software)
		base, next := m.side(1, 1), m.side(1, c.factor)
		next.Runs[0].Results[0].ShaderHash = c.hash
		if got := Sides(base, next, DefaultThreshold).Rows[0].Verdict; got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func BenchmarkSides(b *testing.B) {
	m := newMachine(0.01, 0.002, false)
	base, next := m.side(3, 1), m.side(3, 1)
	for b.Loop() {
		Sides(base, next, DefaultThreshold)
	}
}
