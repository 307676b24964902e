package timing

import (
	"math/rand/v2"
	"testing"
	"time"
)

// steppedDevice takes 18 µs for each workgroup that its busiest unit gets.
type steppedDevice struct {
	units       int
	stamped     bool
	stampStepNs uint64
	// turnNs, if set, is how long this program has the device before others get it for five times as long.
	turnNs uint64
	random *rand.Rand
}

func (d steppedDevice) Run(passes []Pass) (Batch, error) {
	var batch Batch
	now := d.random.Uint64N(1e9)
	begin := now
	for _, p := range passes {
		span := uint64(p.Calls * (2000 + 18000*((p.Subject+d.units-1)/d.units)))
		end := now + span + d.random.Uint64N(500)
		if d.turnNs > 0 {
			end += (now%d.turnNs + span) / d.turnNs * 5 * d.turnNs
		}
		if d.stamped {
			batch.Stamps = append(batch.Stamps, Stamps{now - now%d.stampStepNs, end - end%d.stampStepNs})
		}
		now = end
	}
	batch.Wall = time.Duration(now-begin) + time.Duration(d.random.IntN(2e6))
	return batch, nil
}

func TestCountUnits(t *testing.T) {
	for name, d := range map[string]steppedDevice{
		"exact timestamps":   {stamped: true, stampStepNs: 1},
		"rounded timestamps": {stamped: true, stampStepNs: 65536},
		"stuck timestamps":   {stamped: true, stampStepNs: 1 << 60},
		"no timestamps":      {},
		"a shared device":    {stamped: true, stampStepNs: 1, turnNs: 500e3},
	} {
		for _, d.units = range []int{1, 2, 7, 16, 40, 132, 170} {
			d.random = rand.New(rand.NewPCG(1, uint64(d.units)))
			if got, err := CountUnits(d); got != d.units || err != nil {
				t.Errorf("%s: counted %d of %d units, with error %v", name, got, d.units, err)
			}
		}
	}
}
