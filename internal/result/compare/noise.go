package compare

import (
	"math"
	"slices"

	"example.com/wgslbench/internal/engine/timing"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/result"
)

// Every deviation here is a standard deviation of the logarithm of a time, so 0.01 is about 1%.
const (
	// leastNoise is what runs on a quiet GPU differ by, however tight the samples of each.
	leastNoise = 0.01
	// launchNoise is the share of an empty dispatch's time by which any call's differs between runs.
	launchNoise = 0.025
	// falseAlarms is the accepted chance that any interval of a comparison misses its true ratio.
	falseAlarms = 0.01
	// leastControls is the fewest unchanged kernels whose scatter is worth believing.
	leastControls = 12
	// cpuTails widens what is seen of a software adapter, whose load comes in bursts that a run may miss.
	cpuTails = 1.5
	// cpuUnrest is how many times further than any ceiling a kernel is taken to move with a CPU's load.
	cpuUnrest = 8
	// cpuBurst is how many times slower load can make one case's whole timing, while no other time or ceiling shows it.
	cpuBurst = 1.5
	// mostNoise is the largest ratio that any estimate of noise may excuse. The estimates grow
	// with a machine's load, and would otherwise let a slowdown of any size pass.
	mostNoise = 4
	// mostCPUNoise takes its place for a kernel that did not change, on a CPU that others share.
	mostCPUNoise = 8
)

// noise is what a comparison as a whole shows of the deviation between runs.
type noise struct {
	between float64
	// launchUs is a deviation that does not shrink with the kernel.
	launchUs float64
	// unrest is the most of a run's own scatter that is taken for noise between runs too. On
	// a CPU, what disturbs a sample may last for a whole run, unless the ceilings held still.
	unrest float64
	// z is the number of deviations in an interval's half-width.
	z float64
	// sameCPU says that both sides ran on one software adapter.
	sameCPU bool
}

func (c *Comparison) estimateNoise() noise {
	base, next := c.Base.Runs[0], c.New.Runs[0]
	n, software := noise{between: leastNoise}, base.Environment.Software || next.Environment.Software
	n.launchUs = launchNoise * max(base.Ceilings.DispatchUs, next.Ceilings.DispatchUs)
	if software {
		n.unrest = math.Inf(1)
	}
	timed := lists.Filter(lists.Pointers(c.Rows), (*Row).timed)
	// All rows are tested at once, so they share the chance of a false alarm.
	n.z = math.Sqrt2 * math.Erfinv(1-falseAlarms/float64(max(len(timed), 1)))

	var controls, repeats []float64
	for _, r := range timed {
		if r.sameShaders() {
			controls = append(controls, math.Log(r.New.TimeUs/r.Base.TimeUs))
		}
		if deviation, ok := r.repeatDeviation(); ok {
			repeats = append(repeats, deviation)
		}
	}
	if len(repeats) > 0 { // a few runs of one case can agree by luck
		n.between = max(n.between, quantile(repeats, 0.5))
	}
	if !samePlace(base, next) {
		return n
	}
	// What ran unchanged in the same place can differ by noise alone.
	drift := 0.0
	if len(controls) >= leastControls {
		drift = scatter(controls) / math.Sqrt2
	}
	if software {
		n.sameCPU = true
		ceilings, measured := ceilingDrift(base.Ceilings, next.Ceilings)
		drift = max(drift, ceilings)
		if measured {
			n.unrest = cpuUnrest * drift
		}
		drift *= cpuTails
	}
	n.between = max(n.between, drift)
	return n
}

// margin is the half-width of the interval of a row's log ratio.
func (n noise) margin(r *Row) float64 {
	repeated, _ := r.repeatDeviation()
	variance := 0.0
	for _, cell := range []*Cell{r.Base, r.New} {
		runs := float64(len(cell.timed))
		for _, e := range cell.timed {
			between := max(n.between, min(n.launchUs/cell.TimeUs, launchNoise), min(cpuTails*sampleDeviation(e), n.unrest))
			run := max(math.Hypot(between, medianError(e)), repeated)
			variance += run * run / (runs * runs)
		}
	}
	if n.sameCPU && r.sameShaders() {
		return min(n.z*math.Sqrt(variance), math.Log(mostCPUNoise))
	}
	return min(n.z*math.Sqrt(variance), math.Log(mostNoise))
}

// explainsGain is true of a modest gain by a kernel that did not change, on the same CPU: the
// base then most likely met a burst of load. A loss is never excused so, since it guards a build.
func (n noise) explainsGain(r *Row) bool {
	return n.sameCPU && r.sameShaders() && !r.CaseChanged && r.Ratio > 1/cpuBurst
}

func (r *Row) sameShaders() bool {
	return r.Base.Entry.ShaderHash != "" && r.Base.Entry.ShaderHash == r.New.Entry.ShaderHash
}

// repeatDeviation is measured between the runs of each side, if either has several.
func (r *Row) repeatDeviation() (deviation float64, ok bool) {
	squares, freedom := 0.0, 0
	for _, cell := range []*Cell{r.Base, r.New} {
		for _, e := range cell.timed {
			squares += math.Pow(math.Log(e.MedianUs/cell.TimeUs), 2)
		}
		freedom += len(cell.timed) - 1
	}
	return math.Sqrt(squares / float64(max(freedom, 1))), freedom > 0
}

func samePlace(a, b *result.File) bool {
	x, y := &a.Environment, &b.Environment
	return x.Browser == y.Browser && x.Adapter == y.Adapter && x.Software == y.Software &&
		slices.Equal(x.BrowserFlags, y.BrowserFlags) && a.Settings.Cache == b.Settings.Cache
}

// ceilingDrift is the most that a ceiling moved. Their shaders are the same in every run.
func ceilingDrift(a, b result.Ceilings) (drift float64, measured bool) {
	for _, pair := range [][2]float64{{a.DispatchUs, b.DispatchUs}, {a.CopyGBs, b.CopyGBs}, {a.F32Gflops, b.F32Gflops}} {
		if pair[0] > 0 && pair[1] > 0 {
			drift, measured = max(drift, math.Abs(math.Log(pair[0]/pair[1]))), true
		}
	}
	return drift, measured
}

// medianError turns the 95% interval of a run's median into a deviation.
func medianError(e *result.Entry) float64 {
	s := timing.Summary{Low: e.LowUs, High: e.HighUs}
	if len(e.SamplesUs) > 0 {
		s = timing.Summarize(e.SamplesUs)
	}
	return logSpan(s.Low, s.High) / (2 * 1.96)
}

// sampleDeviation is taken from the quartiles, which are 1.349 deviations apart.
func sampleDeviation(e *result.Entry) float64 {
	if len(e.SamplesUs) == 0 {
		return 0
	}
	return logSpan(quantile(e.SamplesUs, 0.25), quantile(e.SamplesUs, 0.75)) / 1.349
}

func logSpan(low, high float64) float64 {
	if low <= 0 || high <= low {
		return 0
	}
	return math.Log(high / low)
}

// scatter is the Qn estimate of a deviation, from the first quartile of the distances
// between values. It stays put when some of them, or all together, have really moved.
func scatter(values []float64) float64 {
	const most = 500 // the distances grow with its square
	values = values[:min(len(values), most)]
	var distances []float64
	for i, a := range values {
		for _, b := range values[:i] {
			distances = append(distances, math.Abs(a-b))
		}
	}
	return 2.22 * quantile(distances, 0.25)
}

func quantile(values []float64, q float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	whole, part := math.Modf(q * float64(len(sorted)-1))
	i := int(whole)
	return sorted[i] + part*(sorted[min(i+1, len(sorted)-1)]-sorted[i])
}
