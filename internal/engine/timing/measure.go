package timing

import (
	"errors"
	"fmt"
	"math"
	"time"

	"example.com/wgslbench/internal/lists"
)

// Durations are in nanoseconds.
const (
	leastSample     = 0.5e6 // a pass has a few microseconds of its own, which must not show
	leastWallSample = 25e6  // likewise for a submission
	longestSample   = 400e6 // a desktop's watchdog ends a submission after about two seconds
	longestBatch    = 100e6
	shortestRound   = 3e6 // above wallSlack, or timestamps that are too large would pass
	wallSlack       = 2e6 // browsers round their wall clocks

	stepsPerSample = 100
	maxCalls       = 1 << 14
	leastSamples   = 3
	usualInRound   = 8  // where passes are cut short, so that a measurement still takes several submissions
	mostInRound    = 20 // a sample's length is unsure where the timestamps are too small

	shortCall = 25e3 // above it, a pass's offset is too small a share to matter
	longCall  = 12e6 // and above this, a submission's slow start
)

// Effort says how hard to try for each subject.
type Effort struct {
	WarmUp, Budget time.Duration
	// Sampling stops once there are Samples, or half as many of several passes each, and
	// the interval's half-width is within Precision of the median. Subjects that take turns need as many passes.
	Samples   int
	Precision float64
	// ShortPasses is the number of passes in a sample of short calls. A pass adds one of a few offsets to
	// each of its calls, 0.1 µs apart on an H200, and the median of single passes would jump between them.
	ShortPasses int
}

// The two efforts: for a reported time, and for ranking many candidates.
var (
	Thorough = Effort{WarmUp: 10 * time.Millisecond, Budget: 400 * time.Millisecond, Samples: 20, Precision: 0.01, ShortPasses: 4}
	Quick    = Effort{WarmUp: 2 * time.Millisecond, Budget: 30 * time.Millisecond, Samples: 5, Precision: 0.05, ShortPasses: 1}
)

// Subject is something to time.
type Subject struct {
	// MaxCalls limits the calls in a pass, if it is not 0. The bench may then do untimed work between passes.
	MaxCalls int
	// Cold subjects keep one pass to a sample. Each submission's first use of a copy
	// of their buffers is slow, which a median leaves out and a mean would not.
	Cold bool
	// Restored subjects use up their buffers, so MaxCalls holds by the wall clock too.
	Restored bool
}

// Measurement is the time of one call of a subject.
type Measurement struct {
	Timer Kind
	// A sample is the mean of Passes passes, each of Calls calls.
	Passes, Calls int
	SamplesUs     []float64
	Dropped       int
	// SlowClock says that the GPU could not be held at its full clock.
	SlowClock bool
	Warnings  []string
}

// series is a measurement in progress.
type series struct {
	Measurement
	Subject
	index  int
	span   float64 // the latest pass, by its timer
	length float64 // of a pass in the warm-up, by the wall clock too, since timestamps may be too small
	spent  float64
	kept   int     // passes that were recorded
	total  float64 // of those in the sample that is being taken
	short  int     // passes that were far shorter than their wall time
	doubt  string  // why its timestamps cannot be believed
}

// record adds a pass to the sample that is being taken.
func (s *series) record(span float64) {
	s.kept, s.total = s.kept+1, s.total+span
	if s.kept%s.Passes == 0 {
		s.SamplesUs, s.total = append(s.SamplesUs, math.Round(s.total/float64(s.Passes*s.Calls)*100)/1e5), 0
	}
}

type sampler struct {
	Clock
	Effort
	bench Bench
	// guard is nil where the clock is left alone.
	guard clockGuard
}

// clockGuard goes with a bench whose Run returns errClockFell when the GPU has slowed down.
type clockGuard interface {
	// confirmed reports whether the full clock was found since the last submission.
	confirmed() bool
	// restore brings a fallen clock back, so that sampling can go on from the confirmed samples.
	restore() error
}

// Measure times the subjects in turn, sample by sample, so that drift touches
// all alike. One whose timestamps make no sense is timed again by the wall clock.
func (c Clock) Measure(bench Bench, subjects []Subject, effort Effort) ([]Measurement, error) {
	return sampler{Clock: c, Effort: effort, bench: bench}.measure(subjects)
}

func (p sampler) measure(subjects []Subject) ([]Measurement, error) {
	all := make([]*series, len(subjects))
	for i, subject := range subjects {
		all[i] = &series{index: i, Subject: subject}
	}
	if err := p.run(all); err != nil {
		return nil, err
	}
	measurements := make([]Measurement, len(all))
	for i, s := range all {
		if s.doubt != "" && p.Kind == Timestamps {
			wall := p
			wall.Clock = Clock{Kind: Wall, LatencyNs: p.LatencyNs}
			warnings := []string{s.doubt + ", so the wall clock was used"}
			if s.MaxCalls > 0 && (s.Cold || !s.Restored) {
				warnings = append(warnings, "partly warm: the wall clock cannot leave out a sweep of the cache")
			}
			s = &series{index: i, Measurement: Measurement{Dropped: s.Dropped, Warnings: warnings}}
			if subjects[i].Restored {
				s.Subject = subjects[i]
			}
			if err := wall.run([]*series{s}); err != nil {
				return nil, err
			}
		}
		measurements[i] = s.Measurement
	}
	return measurements, nil
}

func (p sampler) run(all []*series) error {
	passes := p.Samples
	for _, s := range all {
		if err := p.warmUp(s); err != nil {
			return err
		}
		passes = max(passes, p.Samples*s.Passes/2) // the same for all, so that they stay in turn
	}
	if err := p.sample(all, passes); err != nil {
		return err
	}
	for _, s := range all {
		p.flag(s)
	}
	return nil
}

// sample takes rounds until all series are done. If a guarded clock falls, they go back to where it was last confirmed.
func (p sampler) sample(all []*series, passes int) error {
	confirmed := make([]series, len(all))
	confirm := func() {
		for i, s := range all {
			confirmed[i] = *s
		}
	}
	for confirm(); ; {
		open := lists.Except(all, func(s *series) bool { return p.done(s, passes) })
		if len(open) == 0 {
			return nil
		}
		for _, submission := range p.round(open) {
			_, err := p.submit(submission, true)
			if errors.Is(err, errClockFell) {
				for i, s := range all {
					*s = confirmed[i]
				}
				err = p.guard.restore()
			}
			if err != nil {
				return err
			}
			if p.guard != nil && p.guard.confirmed() {
				confirm()
			}
		}
	}
}

// resolution is how far one reading can be off.
func (c Clock) resolution() float64 {
	if c.Kind == Wall {
		return c.LatencyNs
	}
	return c.StepNs
}

// warmUp runs the subject for a while, and finds how many calls make a sample long enough.
func (p sampler) warmUp(s *series) error {
	target := max(leastSample, stepsPerSample*p.resolution())
	if p.Kind == Wall {
		target = max(target/2, leastWallSample)
	}
	target = min(target, longestSample)
	most := maxCalls
	if s.MaxCalls > 0 {
		most = s.MaxCalls
	}
	s.Timer, s.Passes, s.Calls = p.Kind, 1, 1
	for warmed := 0.0; ; {
		wall, err := p.submit([]*series{s}, false)
		if err != nil {
			return err
		}
		warmed, s.length = warmed+wall, max(s.span, wall-p.LatencyNs)
		// The wall time bounds the growth where the timestamps are too small.
		if s.span < 0.8*target && s.Calls < most && wall-p.LatencyNs < longestSample/4+target {
			growth := min(target/max(s.span, 1), 32, longestSample/max(wall-p.LatencyNs, 1))
			s.Calls = min(int(math.Ceil(float64(s.Calls)*max(growth, 1.01))), most)
		} else if warmed >= ns(p.WarmUp) {
			if !s.Cold && s.span < shortCall*float64(s.Calls) && target < 2*leastSample {
				s.Passes = p.ShortPasses
			}
			return nil
		}
	}
}

// round interleaves samples of the open series, in submissions of bounded length.
// It is short because neighbouring passes can share an offset, which only many submissions average out.
func (p sampler) round(open []*series) (submissions [][]*series) {
	var length float64
	for range p.turns(open) {
		for _, s := range open {
			last := len(submissions) - 1
			// One of a submission's passes is left for its untimed first call.
			length += s.length
			if last < 0 || p.Kind == Wall || length > longestBatch || len(submissions[last]) == MaxPasses-1 {
				submissions, last, length = append(submissions, nil), last+1, s.length
			}
			submissions[last] = append(submissions[last], s)
		}
	}
	return submissions
}

// turns is how many passes each series gets in a round. It goes by their spans, since the wall time of a
// short pass is mostly the wait for its answer. A browser that answers late gets enough to fill that wait.
func (p sampler) turns(open []*series) int {
	span, length := 1.0, 1.0
	for _, s := range open {
		span, length = max(span, s.span), max(length, s.length)
	}
	wanted := max(min(math.Ceil(shortestRound/span), usualInRound), 2*p.LatencyNs/length)
	return max(min(int(min(wanted, longestBatch/2/length)), p.Samples, mostInRound), 1)
}

// submit runs one pass for each item, and returns the wall time.
func (p sampler) submit(items []*series, keep bool) (float64, error) {
	var passes []Pass
	// A submission's first call can be slow, by 80 µs for 512 MiB of stores on an H200, so it is left out.
	if first := items[0]; keep && p.Kind == Timestamps && (first.Calls > 1 || first.length < longCall) && first.MaxCalls == 0 {
		passes = append(passes, Pass{Subject: first.index, Calls: 1})
	}
	leadIn, length := len(passes), 0.0
	for _, s := range items {
		length += max(s.length, 1)
		passes = append(passes, Pass{Subject: s.index, Calls: s.Calls, Apart: s.MaxCalls > 0 && p.Kind == Timestamps})
	}
	batch, err := p.bench.Run(passes)
	if err != nil {
		return 0, err
	}
	wall, total := max(ns(batch.Wall), 1e3), 0.0
	for i, s := range items {
		span := wall - p.LatencyNs
		if p.Kind == Timestamps {
			span = batch.Stamps[leadIn+i].span()
		} else if span < wall/2 {
			span = wall // too short to tell from the latency; flag says so
		}
		total, s.span = total+max(span, 0), max(span, 0)
		if !keep {
			continue
		}
		s.spent += wall * max(s.length, 1) / length
		if span > 0 {
			s.record(span)
			continue
		}
		s.Dropped++
		if s.Dropped > s.kept+leastSamples {
			s.doubt = "most timestamp spans were zero or negative"
		}
	}
	if keep && p.Kind == Timestamps {
		p.crossCheckBatch(items, total, wall)
	}
	return wall, nil
}

// crossCheckBatch is loose on the short side, since the wall time also has the
// browser's work for each call, which can outweigh a small kernel. A busy
// machine stretches a submission now and then, so half the samples must be short.
func (p sampler) crossCheckBatch(items []*series, total, wall float64) {
	for _, s := range items {
		tooLong := total > 1.05*wall+wallSlack+float64(len(items))*p.StepNs
		if s.MaxCalls == 0 && total > 0 && total < 0.04*(wall-p.LatencyNs-wallSlack) {
			s.short++
		}
		if tooLong || s.short >= leastSamples && 2*s.short >= s.kept {
			s.doubt = fmt.Sprintf("timestamps gave %.4g ms for work that took %.4g ms", total/1e6, wall/1e6)
		}
	}
}

func (p sampler) done(s *series, passes int) bool {
	const mostSamples = 200
	n := len(s.SamplesUs)
	switch {
	case s.doubt != "" || n >= mostSamples:
		return true
	case s.spent >= ns(p.Budget):
		return n >= leastSamples
	}
	return s.kept >= passes && Summarize(s.SamplesUs).Spread() <= p.Precision
}

func (p sampler) flag(s *series) {
	const noisy, coarse = 0.05, 0.025
	if s.doubt != "" {
		return
	}
	summary := Summarize(s.SamplesUs)
	if share := p.resolution() / (summary.Median * 1e3 * float64(s.Calls)); share > coarse && p.Kind == Timestamps || share > 4*coarse {
		s.Warnings = append(s.Warnings, fmt.Sprintf("coarse timer: one step is %.0f%% of a sample", 100*share))
	}
	if summary.Spread() > noisy {
		s.Warnings = append(s.Warnings, fmt.Sprintf("noisy: the median is known to within %.0f%%", 100*summary.Spread()))
	}
	if s.Dropped > 0 {
		s.Warnings = append(s.Warnings, fmt.Sprintf("%d timestamp spans were zero or negative and were dropped", s.Dropped))
	}
}
