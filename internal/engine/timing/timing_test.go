package timing

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
)

// simulation is a GPU with a timer that can be made bad. Its times are in nanoseconds.
type simulation struct {
	calls []float64 // the true time of a call of each subject
	noise float64
	// offset is the deviation of a time that all calls of a submission share.
	offset float64
	// step is added to the calls of about half the passes, and slowStart to a submission's first pass.
	step, slowStart float64
	sweep           float64
	// read turns true times into readings. It is nil without timestamps.
	read func(begin, end float64) Stamps
	// poll is the interval at which finished work is noticed, if it is not at once.
	poll float64

	random       *rand.Rand
	now, longest float64
	order        []int
}

func (s *simulation) Run(passes []Pass) (Batch, error) {
	if len(passes) > MaxPasses {
		return Batch{}, errors.New("too many passes")
	}
	var batch Batch
	start := s.now
	s.now += 150e3
	offset := s.offset * s.random.NormFloat64()
	for i, p := range passes {
		if p.Apart {
			s.now += s.sweep
		}
		begin := s.now
		if i == 0 {
			s.now += s.slowStart
		}
		if s.step > 0 && s.random.IntN(2) == 0 {
			s.now += s.step * float64(p.Calls)
		}
		s.now += 2e3 + float64(p.Calls)*(s.calls[p.Subject]+offset)*math.Exp(s.noise*s.random.NormFloat64())
		if s.order = append(s.order, p.Subject); s.read != nil {
			batch.Stamps = append(batch.Stamps, s.read(begin, s.now))
		}
	}
	s.longest = max(s.longest, s.now-start)
	if s.now += 150e3; s.poll > 0 {
		s.now = math.Ceil(s.now/s.poll) * s.poll
	}
	batch.Wall = time.Duration(s.now - start)
	s.now += 1e6 * s.random.Float64()
	return batch, nil
}

func exact(begin, end float64) Stamps { return Stamps{uint64(begin), uint64(end)} }
func rounded(begin, end float64) Stamps {
	return Stamps{uint64(begin) &^ 0xffff, uint64(end) &^ 0xffff}
}
func zero(_, _ float64) Stamps           { return Stamps{} }
func reversed(begin, end float64) Stamps { return exact(end, begin) }
func tooSmall(begin, end float64) Stamps { return exact(begin/50, end/50) }
func tooLarge(begin, end float64) Stamps { return exact(begin*50, end*50) }
func noBegin(_, end float64) Stamps      { return exact(0, end) }

func calibrated(t *testing.T, read func(begin, end float64) Stamps, poll float64) (*simulation, Clock) {
	t.Helper()
	s := &simulation{calls: []float64{60e3}, noise: 0.003, sweep: 300e3, read: read, poll: poll, random: rand.New(rand.NewPCG(1, 2)), now: 1e12}
	clock, err := Calibrate(s)
	if err != nil {
		t.Fatal(err)
	}
	return s, clock
}

func (s *simulation) measure(t *testing.T, clock Clock, subject Subject, call float64) (m Measurement, off float64) {
	t.Helper()
	s.calls = []float64{call}
	all, err := clock.Measure(s, []Subject{subject}, Thorough)
	if err != nil || len(all[0].SamplesUs) < leastSamples {
		t.Fatalf("got %+v, %v", all, err)
	}
	return all[0], math.Abs(Summarize(all[0].SamplesUs).Median*1e3/call - 1)
}

var callTimes = []float64{1.9e3, 37e3, 810e3, 23e6, 260e6}

func TestTimersThatAreBadFromTheStart(t *testing.T) {
	for _, c := range []struct {
		name   string
		read   func(begin, end float64) Stamps
		kind   Kind
		stepNs float64
	}{
		{"exact", exact, Timestamps, 1}, {"rounded", rounded, Timestamps, 65536}, {"absent", nil, Wall, 0},
		{"zero", zero, Wall, 0}, {"reversed", reversed, Wall, 0}, {"without a beginning", noBegin, Wall, 0},
		{"50 times too small", tooSmall, Wall, 0}, {"50 times too large", tooLarge, Wall, 0},
	} {
		for _, poll := range []float64{0, 100e6} {
			t.Run(fmt.Sprintf("%s, poll %v", c.name, time.Duration(poll)), func(t *testing.T) {
				s, clock := calibrated(t, c.read, poll)
				if clock.Kind != c.kind || clock.StepNs != c.stepNs || (clock.Warning != "") != (c.kind == Wall && c.read != nil) {
					t.Fatalf("got the clock %+v", clock)
				}
				// Only a wall clock that is polled has nothing to be right by.
				mustBeRight := c.kind == Timestamps || poll == 0
				for _, call := range callTimes {
					m, off := s.measure(t, clock, Subject{}, call)
					if right, flagged := off < 0.02, len(m.Warnings) > 0; mustBeRight && (!right || flagged) || !right && !flagged {
						t.Errorf("a call of %v is off by %.1f%%, with the warnings %q", time.Duration(call), 100*off, m.Warnings)
					}
				}
				if s.longest > 2e9 {
					t.Errorf("a submission of %v would meet the watchdog", time.Duration(s.longest))
				}
			})
		}
	}
}

func TestTimersThatGoBadLater(t *testing.T) {
	for name, read := range map[string]func(begin, end float64) Stamps{
		"zero": zero, "reversed": reversed, "without a beginning": noBegin, "50 times too small": tooSmall, "50 times too large": tooLarge,
	} {
		for _, poll := range []float64{0, 100e6} {
			if name == "50 times too large" && poll > 0 {
				continue // samples then stay within one poll, so only the calibration can tell
			}
			t.Run(fmt.Sprintf("%s, poll %v", name, time.Duration(poll)), func(t *testing.T) {
				s, clock := calibrated(t, exact, poll)
				s.read = read
				for _, call := range callTimes {
					m, off := s.measure(t, clock, Subject{}, call)
					if m.Timer != Wall || len(m.Warnings) == 0 || off > 0.02 && poll == 0 {
						t.Errorf("a call of %v is off by %.1f%% on the %s timer, with the warnings %q", time.Duration(call), 100*off, m.Timer, m.Warnings)
					}
				}
				if s.longest > 2e9 {
					t.Errorf("a submission of %v would meet the watchdog", time.Duration(s.longest))
				}
			})
		}
	}
}

func hasWarning(m Measurement, word string) bool {
	return slices.ContainsFunc(m.Warnings, func(w string) bool { return strings.Contains(w, word) })
}

func TestOccasionalBadSpansAreDroppedAndCounted(t *testing.T) {
	s, clock := calibrated(t, exact, 0)
	n := 0
	s.read = func(begin, end float64) Stamps {
		if n++; n%5 == 0 {
			return reversed(begin, end)
		}
		return exact(begin, end)
	}
	if m, off := s.measure(t, clock, Subject{}, 37e3); off > 0.01 || m.Timer != Timestamps || m.Dropped == 0 || !hasWarning(m, "dropped") {
		t.Errorf("off by %.1f%%: %+v", 100*off, m)
	}
}

func TestOneSlowAnswerDoesNotDiscreditTimestamps(t *testing.T) {
	s, clock := calibrated(t, exact, 0)
	n := 0
	s.read = func(begin, end float64) Stamps {
		if n++; n == 10 {
			s.now += 3e9
		}
		return exact(begin, end)
	}
	if m, off := s.measure(t, clock, Subject{}, 23e6); off > 0.01 || m.Timer != Timestamps {
		t.Errorf("off by %.1f%%: %+v", 100*off, m)
	}
}

func TestAnOffsetOfEachSubmissionAveragesOut(t *testing.T) {
	s, clock := calibrated(t, exact, 0)
	s.offset = 50
	squares := 0.0
	for range 100 {
		_, off := s.measure(t, clock, Subject{}, 2e3)
		squares += off * off
	}
	// Four submissions would halve it.
	if deviation := math.Sqrt(squares / 100); deviation > 0.015 {
		t.Errorf("submissions that differ by 2.5%% leave %.1f%% in the median", 100*deviation)
	}
}

func TestAMedianDoesNotJumpBetweenTwoOffsets(t *testing.T) {
	s, clock := calibrated(t, exact, 0)
	s.step = 100
	var medians []float64
	for range 100 {
		m, _ := s.measure(t, clock, Subject{}, 2e3)
		medians = append(medians, Summarize(m.SamplesUs).Median)
	}
	if low, high := slices.Min(medians), slices.Max(medians); high > 1.03*low {
		t.Errorf("passes that differ by 5%% give medians from %.3f to %.3f µs", low, high)
	}
}

func TestASlowStartOfEachSubmissionIsLeftOut(t *testing.T) {
	s, clock := calibrated(t, exact, 0)
	s.slowStart = 80e3
	for _, call := range []float64{124e3, 650e3, 2e6, 7e6, 23e6} {
		if m, _ := s.measure(t, clock, Subject{}, call); slices.Max(m.SamplesUs)*1e3 > 1.02*call {
			t.Errorf("a call of %v has the samples %v", time.Duration(call), m.SamplesUs)
		}
	}
}

func TestAColdSubjectsSlowFirstPassStaysOutOfTheMedian(t *testing.T) {
	s, clock := calibrated(t, exact, 0)
	s.sweep = 2e6 // so that a submission has three passes
	cold := Subject{MaxCalls: 24, Cold: true}
	steady, _ := s.measure(t, clock, cold, 5e3)
	s.slowStart = 110e3
	m, _ := s.measure(t, clock, cold, 5e3)
	if ratio := Summarize(m.SamplesUs).Median / Summarize(steady.SamplesUs).Median; ratio > 1.01 {
		t.Errorf("the median rose by %.0f%%", 100*(ratio-1))
	}
}

func TestSamplingStopsWhenPreciseOrSpent(t *testing.T) {
	s, clock := calibrated(t, exact, 0)
	if m, _ := s.measure(t, clock, Subject{}, 37e3); len(m.SamplesUs) < Thorough.Samples || len(m.SamplesUs) >= Thorough.Samples+usualInRound {
		t.Errorf("a steady kernel took %d samples", len(m.SamplesUs))
	}
	s.noise = 0.6
	start := s.now
	m, _ := s.measure(t, clock, Subject{}, 5e6)
	if took := time.Duration(s.now - start); !hasWarning(m, "noisy") || took < Thorough.Budget || took > 2*Thorough.Budget {
		t.Errorf("an unsteady kernel took %v, with the warnings %q", took, m.Warnings)
	}
}

func TestASweepNeverCountsAsTheKernelsTime(t *testing.T) {
	s, clock := calibrated(t, exact, 0)
	if m, off := s.measure(t, clock, Subject{MaxCalls: 8}, 37e3); off > 0.02 || m.Calls != 8 {
		t.Errorf("off by %.1f%%: %+v", 100*off, m)
	}
	s, clock = calibrated(t, rounded, 0)
	if m, _ := s.measure(t, clock, Subject{MaxCalls: 8}, 37e3); !hasWarning(m, "coarse") {
		t.Errorf("four steps of the timer passed for a time: %+v", m)
	}
	if m, off := s.measure(t, clock, Subject{MaxCalls: 2}, 2e3); off > 0.02 || m.Timer != Wall || !hasWarning(m, "partly warm") {
		t.Errorf("off by %.1f%%: %+v", 100*off, m)
	}
}

func TestSubjectsAlternate(t *testing.T) {
	s, clock := calibrated(t, exact, 0)
	s.calls = []float64{5e3, 400e3, 2e6}
	all, err := clock.Measure(s, make([]Subject, 3), Thorough)
	if err != nil {
		t.Fatal(err)
	}
	for i, m := range all {
		if got := Summarize(m.SamplesUs).Median * 1e3; math.Abs(got/s.calls[i]-1) > 0.01 {
			t.Errorf("subject %d took %v ns, not %v", i, got, s.calls[i])
		}
	}
	if last := s.order[len(s.order)-6:]; !slices.Equal(last, []int{0, 1, 2, 0, 1, 2}) {
		t.Errorf("the last passes were of %v", last)
	}
}

func TestASlowSubjectDoesNotSpendAShortOnesBudget(t *testing.T) {
	s, clock := calibrated(t, exact, 0)
	s.calls = []float64{5e3, 50e6}
	all, err := clock.Measure(s, make([]Subject, 2), Thorough)
	if err != nil || len(all[0].SamplesUs) < Thorough.Samples/2 {
		t.Errorf("got %+v, %v", all, err)
	}
}

func TestSummarize(t *testing.T) {
	if got := Summarize([]float64{3, 1, 2}); got != (Summary{Median: 2, Low: 1, High: 3}) {
		t.Errorf("three samples give %+v", got)
	}
	many := append(slices.Repeat([]float64{9, 10, 11}, 10), 1e6)
	if got := Summarize(many); got.Median != 10 || got.High > 11 || many[30] != 1e6 || many[1] != 10 {
		t.Errorf("an outlier gives %+v, and leaves the samples as %v", got, many)
	}
}
