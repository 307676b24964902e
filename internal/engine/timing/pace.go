package timing

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// Durations are in nanoseconds.
const (
	loadBatch    = 40e6  // long enough that the gaps between submissions are a small share
	senseBatch   = 2e6   // long enough that a pass's own start is far below paceSlack
	firstLoad    = 400e6 // several of a driver's periods of looking at the load
	longestLoad  = 1500e6
	sensePause   = 12 // times a sensing's length: 24 ms with precise timestamps, and a clock stays down for 100 ms or more
	paceSlack    = 0.02
	paceWander   = 0.04 // with no change of its set clock, a GPU's pace moves this much with its voltage
	paceAttempts = 3
)

// Pacer keeps times from depending on what ran before. A GPU that is mostly idle,
// as between short kernels, slows its clock: an H200 to a fifth within seconds,
// and a warm-up of small kernels does not bring it back. So a probe's time stands
// for the clock, and a measurement counts only with the probe at its best throughout.
type Pacer struct {
	clock Clock
	// bench has the probe as subject 0: arithmetic that fills the GPU.
	bench Bench
	// best is the probe's time at the full clock, and goal the shortest that load could last bring back.
	best, goal  float64
	calibrating bool
}

// NewPacer loads the GPU until the probe gets no faster.
func NewPacer(clock Clock, bench Bench) (*Pacer, error) {
	p := &Pacer{clock: clock, bench: bench, best: math.Inf(1), calibrating: true}
	calls := 1
	for spent, steady := 0.0, 0.0; steady < firstLoad && spent < longestLoad; {
		before := p.best
		each, wall, err := p.probe(calls)
		if err != nil {
			return nil, err
		}
		spent, steady = spent+wall, steady+wall
		if each < (1-paceSlack)*before {
			steady = 0
		}
		calls = p.callsFor(loadBatch, each)
	}
	p.goal, p.calibrating = p.best, false
	return p, nil
}

// callsFor is how many calls of the probe take a while, and are also long enough for the timer to tell 1%.
func (p *Pacer) callsFor(length, each float64) int {
	length = min(max(length, stepsPerSample*p.clock.StepNs), longestSample)
	if p.clock.Kind == Wall {
		length = min(max(length, leastWallSample, 25*p.clock.LatencyNs), longestSample)
	}
	return int(min(math.Ceil(length/each), maxCalls))
}

// probe gives the time of one of the calls, and the wall time of all.
func (p *Pacer) probe(calls int) (each, wall float64, err error) {
	batch, err := p.bench.Run([]Pass{{Calls: calls}})
	if err != nil {
		return 0, 0, err
	}
	wall = max(ns(batch.Wall), 1e3)
	span := wall // never too short, so that a bad reading cannot set a pace that nothing meets
	if p.clock.Kind == Timestamps {
		if stamped := batch.Stamps[0].span(); stamped > 0 && stamped < wall+wallSlack {
			span = stamped
		}
	}
	each = span / float64(calls)
	if span > wall/2 && span >= stepsPerSample/2*p.clock.StepNs {
		// After heavy work an H100 is 3% faster for a moment. Taken as the best, that would make its usual pace look slow.
		if each < (1-paceWander)*p.best || p.calibrating {
			p.best = min(p.best, each)
		}
		p.goal = min(p.goal, max(each, p.best))
	}
	return each, wall, nil
}

func (p *Pacer) slack() float64 {
	if p.clock.Kind == Wall {
		return 1 + 4*paceSlack
	}
	return 1 + paceSlack
}

// sense gives the probe's time now, with too little load to change it. A slow
// reading is taken twice, since another program may have cut in once.
func (p *Pacer) sense() (float64, error) {
	calls := p.callsFor(senseBatch, p.best)
	each, _, err := p.probe(calls)
	if err != nil || each <= p.slack()*p.goal {
		return each, err
	}
	again, _, err := p.probe(calls)
	return min(each, again), err
}

// raise loads the GPU until its clock is back. If it does not come back, as when
// the GPU is hot, what was reached becomes the goal, so that no later case waits in vain.
func (p *Pacer) raise() error {
	each, err := p.sense()
	reached := each
	for spent := 0.0; err == nil && each > p.slack()*p.goal; {
		if spent >= longestLoad {
			p.goal = reached
			break
		}
		var wall float64
		each, wall, err = p.probe(p.callsFor(loadBatch, each))
		spent, reached = spent+wall, min(reached, each)
	}
	return err
}

var errClockFell = errors.New("the clock fell")

// watched is a bench that senses the clock between submissions. Sensing only
// before and after would miss a fall that the samples' own load reverses.
type watched struct {
	Bench
	pacer *Pacer
	// lastChance goes on however slow the clock is.
	lastChance   bool
	restorations int
	since        float64
	// paces has the probe's times beside the samples that were kept.
	paces []float64
}

func (w *watched) Run(passes []Pass) (Batch, error) {
	batch, err := w.Bench.Run(passes)
	p := w.pacer
	w.since += ns(batch.Wall)
	if err == nil && w.since >= sensePause*p.best*float64(p.callsFor(senseBatch, p.best)) {
		err = w.sense()
	}
	return batch, err
}

func (w *watched) confirmed() bool { return w.since == 0 }

// restore spares a fresh start, which would cost much: a short kernel leaves
// the GPU so idle that its clock falls about once a second.
func (w *watched) restore() error {
	goal := w.pacer.goal
	w.restorations++
	if w.restorations > paceAttempts {
		return errClockFell
	}
	err := w.pacer.raise()
	if err == nil && w.pacer.goal > goal { // the confirmed samples had a clock that is not to be had now
		return errClockFell
	}
	return err
}

func (w *watched) sense() error {
	each, err := w.pacer.sense()
	w.since = 0
	if err == nil && !w.lastChance && each > w.pacer.slack()*w.pacer.goal {
		return errClockFell
	}
	w.paces = append(w.paces, each)
	return err
}

// Measure is Clock.Measure at the GPU's full clock. It drops the samples that
// a fall of the clock may have touched, and warns if it cannot be held.
func (p *Pacer) Measure(bench Bench, subjects []Subject, effort Effort) ([]Measurement, error) {
	for attempt := 1; ; attempt++ {
		if err := p.raise(); err != nil {
			return nil, err
		}
		w := &watched{Bench: bench, pacer: p, lastChance: attempt == paceAttempts}
		measurements, err := sampler{Clock: p.clock, Effort: effort, bench: w, guard: w}.measure(subjects)
		if err == nil {
			err = w.sense()
		}
		if errors.Is(err, errClockFell) {
			continue
		} else if err != nil {
			return nil, err
		}
		// A median is moved only by what slowed half of its samples.
		slices.Sort(w.paces)
		slower := w.paces[len(w.paces)/2]/p.best - 1
		if slower > 2*(p.slack()-1) {
			warning := fmt.Sprintf("slow clock: a probe took %.0f%% longer than at its best; the GPU is throttled or shared", 100*slower)
			for i := range measurements {
				measurements[i].SlowClock, measurements[i].Warnings = true, append(measurements[i].Warnings, warning)
			}
		}
		return measurements, nil
	}
}
