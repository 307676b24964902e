package timing

import (
	"math"
	"slices"
	"testing"
	"time"
)

// governed is a GPU whose clock rises only after unbroken load, and falls while it is idle.
type governed struct {
	now, busy float64
	slowdown  float64
	// least is the least slowdown that load can bring back.
	least float64
	// dropAt, if not 0, is when the clock falls once whatever the load.
	dropAt float64
	stamp  func(begin, end float64) Stamps
}

// program is a subject that takes so many nanoseconds at the full clock.
type program struct {
	*governed
	call float64
}

func (g *governed) idle() { g.slowdown, g.busy = 5, 0 }

func (p program) Run(passes []Pass) (batch Batch, _ error) {
	const latency, sustained = 1.5e6, 30e6
	start := p.now
	for _, pass := range passes {
		if p.dropAt > 0 && p.now > p.dropAt {
			p.dropAt = 0
			p.idle()
		}
		end := p.now + float64(pass.Calls)*p.call*p.slowdown
		if p.stamp != nil {
			batch.Stamps = append(batch.Stamps, p.stamp(p.now, end))
		}
		p.now = end
	}
	if length := p.now - start; length >= sustained {
		if p.busy += length; p.busy > 200e6 {
			p.slowdown = p.least
		}
	}
	p.now += latency
	batch.Wall = time.Duration(p.now - start)
	return batch, nil
}

func TestPacer(t *testing.T) {
	const kernel = 3000
	for name, stamp := range map[string]func(begin, end float64) Stamps{"exact": exact, "rounded": rounded, "wall": nil} {
		t.Run(name, func(t *testing.T) {
			g := &governed{now: 1e9, slowdown: 5, least: 1, stamp: stamp}
			probe := program{g, 130e3}
			clock, err := Calibrate(probe)
			if err != nil {
				t.Fatal(err)
			}
			g.idle()
			pacer, err := NewPacer(clock, probe)
			if err != nil {
				t.Fatal(err)
			}
			expect := func(when string, slowdown float64, warned bool) {
				t.Helper()
				ms, err := pacer.Measure(program{g, kernel}, make([]Subject, 1), Thorough)
				if err != nil {
					t.Fatal(err)
				}
				got := Summarize(ms[0].SamplesUs).Median * 1e3 / kernel
				if math.Abs(got/slowdown-1) > 0.02 || hasWarning(ms[0], "slow clock") != warned || ms[0].SlowClock != warned {
					t.Errorf("%s: %.3f times the true time, with warnings %q", when, got, ms[0].Warnings)
				}
			}
			g.idle()
			expect("after idling", 1, false)
			g.dropAt = g.now + 30e6
			expect("when the clock falls midway", 1, false)

			g.least = 1.3
			g.idle()
			expect("when the GPU is hot", 1.3, true)
			start := g.now
			expect("when it stays hot", 1.3, true)
			if g.now-start >= longestLoad {
				t.Error("a second case waited for a clock that does not come back")
			}
		})
	}
}

// dipping is a subject on a GPU whose clock is down for a while, and comes back by itself.
type dipping struct {
	now      *float64
	from, to float64
	call     float64
}

func (d dipping) Run(passes []Pass) (batch Batch, _ error) {
	start := *d.now
	for _, pass := range passes {
		begin, slowdown := *d.now, 1.0
		if begin >= d.from && begin < d.to {
			slowdown = 1.75
		}
		*d.now += float64(pass.Calls) * d.call * slowdown
		batch.Stamps = append(batch.Stamps, exact(begin, *d.now))
	}
	*d.now += 0.3e6
	batch.Wall = time.Duration(*d.now - start)
	return batch, nil
}

func TestAClockThatFallsAndComesBackWithinAMeasurement(t *testing.T) {
	const kernel = 60e3
	for length := 50e6; length <= 400e6; length += 5e6 {
		now := 1e9
		probe := dipping{now: &now, call: 130e3}
		pacer, err := NewPacer(Clock{Kind: Timestamps, StepNs: 1, LatencyNs: 0.3e6}, &probe)
		if err != nil {
			t.Fatal(err)
		}
		probe.from, probe.to = now+120e6, now+120e6+length
		ms, err := pacer.Measure(dipping{&now, probe.from, probe.to, kernel}, make([]Subject, 4), Thorough)
		if err != nil {
			t.Fatal(err)
		}
		for _, m := range ms {
			if got := Summarize(m.SamplesUs).Median * 1e3 / kernel; math.Abs(got-1) > 0.01 || len(m.Warnings) > 0 {
				t.Errorf("a dip of %v gives %.2f times the true time, with warnings %q", time.Duration(length), got, m.Warnings)
			}
		}
	}
}

// counted is a subject that counts its passes.
type counted struct {
	program
	passes *int
}

func (c counted) Run(passes []Pass) (Batch, error) {
	*c.passes += len(passes)
	return c.program.Run(passes)
}

func TestAFallCostsOnlyTheLatestSamples(t *testing.T) {
	const kernel = 3000
	g := &governed{now: 1e9, slowdown: 1, least: 1, stamp: exact}
	pacer, _ := NewPacer(Clock{Kind: Timestamps, StepNs: 32, LatencyNs: 1.5e6}, program{g, 130e3})
	measure := func() (passes int) {
		ms, err := pacer.Measure(counted{program{g, kernel}, &passes}, make([]Subject, 8), Thorough)
		if err != nil || hasWarning(ms[0], "slow clock") || slices.Max(ms[0].SamplesUs) > 1.01*kernel/1e3 {
			t.Fatalf("got %+v, error %v", ms, err)
		}
		return passes
	}
	start := g.now
	steady := measure()
	g.dropAt = g.now + 0.7*(g.now-start)
	if fallen := measure(); fallen <= steady || fallen > steady*4/3 {
		t.Errorf("%d passes with a fall, %d without", fallen, steady)
	}
}

// As on an H100, whose pace moves with its voltage.
func TestAPaceThatWandersGetsNoWarning(t *testing.T) {
	g := &governed{now: 1e9, slowdown: 1, least: 1, stamp: exact}
	pacer, _ := NewPacer(Clock{Kind: Timestamps, StepNs: 32, LatencyNs: 1.5e6}, program{g, 130e3})
	start := g.now
	for _, slowdown := range []float64{0.97, 1.015, 0.97, 1} {
		g.slowdown, g.least = slowdown, slowdown
		ms, err := pacer.Measure(program{g, 60e3}, make([]Subject, 1), Thorough)
		if err != nil || len(ms[0].Warnings) > 0 {
			t.Fatalf("at %v times the usual time: warnings %q, error %v", slowdown, ms[0].Warnings, err)
		}
	}
	if g.now-start >= longestLoad {
		t.Error("it waited for the pace of a moment to come back")
	}
}
