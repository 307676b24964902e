// Package timing turns raw timer readings into a time that is either right or
// flagged. It drives a Bench and has no GPU of its own, so that every way a
// browser's timer goes wrong can be tested natively.
package timing

import (
	"fmt"
	"slices"
	"time"
)

// Kind names a timer.
type Kind string

// The timers.
const (
	Timestamps Kind = "timestamp"
	Wall       Kind = "wall"
)

// Pass is a number of back-to-back calls of one subject.
type Pass struct {
	Subject, Calls int
	// Apart says that the bench may do other work before the pass, which its timestamps leave out.
	Apart bool
}

// Stamps are the GPU's readings around a pass, in what should be nanoseconds.
type Stamps struct{ Begin, End uint64 }

// Batch is the outcome of one submission.
type Batch struct {
	// Stamps has an item for each pass, or none if the device has no timestamps.
	Stamps []Stamps
	// Wall runs from the submission until its end was reported.
	Wall time.Duration
}

// MaxPasses is the most passes in one submission.
const MaxPasses = 64

// Bench submits passes together and waits for them.
type Bench interface {
	Run(passes []Pass) (Batch, error)
}

// Clock is a timer whose manners are known.
type Clock struct {
	Kind Kind `json:"kind"`
	// StepNs is the resolution of the timestamps.
	StepNs float64 `json:"stepNs,omitempty"`
	// LatencyNs is how long an empty submission takes to be reported.
	LatencyNs float64 `json:"latencyNs,omitempty"`
	// Warning says why timestamps are not used although the device has them.
	Warning string `json:"warning,omitempty"`
}

func (s Stamps) span() float64 { return float64(int64(s.End - s.Begin)) }

func ns(d time.Duration) float64 { return float64(d.Nanoseconds()) }

// Calibrate measures the timer. Subject 0 of the bench must keep the GPU busy
// for much longer than it takes to encode a call, as a kernel of 50 µs does.
func Calibrate(bench Bench) (Clock, error) {
	c := Clock{Kind: Wall}
	var waits []float64
	var batch Batch
	for i := range 6 {
		var err error
		if batch, err = bench.Run([]Pass{{Calls: max(1-i, 0)}}); err != nil { // the first wakes the device
			return c, err
		}
		waits = append(waits, ns(batch.Wall))
	}
	slices.Sort(waits[1:])
	c.LatencyNs = waits[3]
	if batch.Stamps == nil {
		return c, nil
	}
	seen, warning, err := c.crossCheck(bench)
	if err != nil || warning != "" {
		c.Warning = warning
		return c, err
	}
	passes := make([]Pass, 16)
	for i := range passes {
		passes[i].Calls = 1 + i%2
	}
	if batch, err = bench.Run(passes); err != nil {
		return c, err
	}
	c.Kind, c.StepNs = Timestamps, step(append(seen, batch.Stamps...))
	return c, nil
}

// crossCheck times work that is long enough for the wall clock to be sure of.
// A busy machine can stretch the wall time, so one agreement in three will do.
func (c Clock) crossCheck(bench Bench) (seen []Stamps, warning string, err error) {
	long := max(40e6, 8*c.LatencyNs)
	calls := 1
	for tries := 0; tries < 3; {
		batch, err := bench.Run([]Pass{{Calls: calls}})
		if err != nil {
			return nil, "", err
		}
		wall, span := ns(batch.Wall), batch.Stamps[0].span()
		seen = append(seen, batch.Stamps[0])
		if wall < long && calls < maxCalls {
			calls = min(int(float64(calls)*min(1.3*long/max(wall, 1), 16))+1, maxCalls)
			continue
		}
		if span > 0 && span >= 0.7*(wall-c.LatencyNs) && span <= 1.05*wall+wallSlack {
			return seen, "", nil
		}
		warning = fmt.Sprintf("timestamps gave %.4g ms for work that took %.4g ms, so the wall clock is used", span/1e6, wall/1e6)
		tries++
	}
	return nil, warning, nil
}

// step finds the timer's resolution: the common divisor of its readings or, if
// some work seemed to take no time, the shortest time that any did take.
func step(readings []Stamps) float64 {
	var divisor, shortest uint64
	sawZero := false
	for _, s := range readings {
		if s.End <= s.Begin {
			sawZero = sawZero || s.End == s.Begin
			continue
		}
		if shortest == 0 || s.End-s.Begin < shortest {
			shortest = s.End - s.Begin
		}
		for rest := s.End - s.Begin; rest != 0; {
			divisor, rest = rest, divisor%rest
		}
	}
	if sawZero {
		return float64(shortest)
	}
	return float64(divisor)
}
