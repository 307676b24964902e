package result

import (
	"example.com/wgslbench/internal/engine/timing"
	"example.com/wgslbench/internal/kernel/plan"
)

// Status is a verdict.
type Status string

// The verdicts.
const (
	Pass  Status = "pass"
	Fail  Status = "fail"  // the kernel ran and was wrong
	Skip  Status = "skip"  // it could not run here, or there was nothing to check it against
	Error Status = "error" // it did not compile or finish, or the harness is at fault
)

// Entry is one variant on one case.
type Entry struct {
	Op      string `json:"op"`
	Case    string `json:"case"`
	Variant string `json:"variant"`
	Status  Status `json:"status"`
	Reason  string `json:"reason"`
	// Cause is what Reason puts into words. Results of older releases lack it.
	Cause *Cause `json:"cause,omitempty"`
	// KnownFailure is why a list of known failures excuses this entry's status, if one does.
	KnownFailure string `json:"knownFailure,omitempty"`
	// Default marks the variant that the manifests choose for this case and device.
	Default bool `json:"default,omitempty"`
	// Peer marks another runtime's kernel, run for comparison.
	Peer bool `json:"peer,omitempty"`
	// LessAccurate marks a peer that misses the operator's bound, but is not plainly wrong. A note has its error.
	LessAccurate bool `json:"lessAccurate,omitempty"`
	// Idle marks the one skip that stands for a user's variant which ran on no case.
	Idle bool `json:"idle,omitempty"`
	// Unchecked marks a time that was asked for although nothing could check the kernel.
	Unchecked bool `json:"unchecked,omitempty"`

	// MedianUs is the time of one call, and 0 if there is none. LowUs and HighUs are its 95% interval.
	MedianUs  float64   `json:"medianUs"`
	LowUs     float64   `json:"lowUs,omitempty"`
	HighUs    float64   `json:"highUs,omitempty"`
	SamplesUs []float64 `json:"samplesUs"`
	FloorUs   float64   `json:"floorUs"`
	PrepareUs float64   `json:"prepareUs,omitempty"`
	CompileUs float64   `json:"compileUs,omitempty"`
	Sampling  *Sampling `json:"sampling,omitempty"`
	// PreparedInputs are those that the prepare steps read although they are not weights.
	PreparedInputs []string `json:"preparedInputs,omitempty"`
	// StepsUs divides MedianUs among the steps of a call that has several.
	StepsUs []float64 `json:"stepsUs,omitempty"`

	Work    Work     `json:"work"`
	Check   *Check   `json:"check,omitempty"`
	Failure *Failure `json:"failure,omitempty"`
	// Hazards are what the sanitizer found, the grave ones first. Sanitized is nil unless it was asked.
	Hazards   []Hazard  `json:"hazards,omitempty"`
	Sanitized *Coverage `json:"sanitized,omitempty"`
	// Interpreted marks a variant that the adapter cannot run, and that the interpreter ran in its place.
	Interpreted bool `json:"interpreted,omitempty"`

	// SlowClock says that the GPU could not be held at its full clock while it was timed.
	SlowClock bool `json:"slowClock,omitempty"`
	// Warnings are reasons to doubt the time or the choice of variant. Notes are facts worth knowing.
	Warnings []string `json:"warnings,omitempty"`
	Notes    []string `json:"notes,omitempty"`

	ShaderHash string     `json:"shaderHash,omitempty"`
	Plan       *plan.Plan `json:"plan,omitempty"`
	// Model is set for a step of a model, which has a plan for each of its calls instead.
	Model *Model `json:"model,omitempty"`
}

// Sampling is how a time was taken.
type Sampling struct {
	Timer timing.Kind `json:"timer"`
	// Calls is the number of calls in each sample.
	Calls int `json:"calls"`
	// Dropped counts spans that were zero or negative.
	Dropped int `json:"dropped,omitempty"`
	// Copies is the number of sets of buffers that the calls rotated among, in a cold run or with a start.
	Copies int `json:"copies,omitempty"`
}

// Work is the least that a call must do, by the operator's own count.
type Work struct {
	Bytes float64 `json:"bytes"`
	Flops float64 `json:"flops"`
	// MatrixUnits says that the floor takes the matrix units' rate, where the device has them.
	MatrixUnits bool `json:"matrixUnits,omitempty"`
	// Int8 says the same of the rate of int8.
	Int8  bool  `json:"int8,omitempty"`
	Limit Limit `json:"limit,omitempty"`
}

// Limit names the ceiling that sets a floor.
type Limit string

// The limits.
const (
	DispatchLimit Limit = "dispatch"
	MemoryLimit   Limit = "memory"
	ComputeLimit  Limit = "compute"
)

// Check is the evidence for a pass.
type Check struct {
	// WorstShare is the largest error as a share of its bound.
	WorstShare float64 `json:"worstShare"`
	// RelativeError is the root mean square of the errors over that of the right values, in the worst output, on the case's own data.
	RelativeError float64 `json:"relativeError,omitempty"`
	// These count the output elements compared with each reference.
	Float64Elements  int `json:"float64Elements"`
	PlainElements    int `json:"plainElements"`
	ExpectedElements int `json:"expectedElements"`
	// OverFileTolerance counts compared elements that a tolerance in the case file would not allow.
	OverFileTolerance int `json:"overFileTolerance,omitempty"`
	// RandomData says that the case's data is patterned or narrower than the operator allows, and the kernel was checked on random data too.
	RandomData bool `json:"randomData,omitempty"`
	// RestsOn lists the stronger data without which there would be no pass.
	RestsOn []Occasion `json:"restsOn,omitempty"`
	// OnlyExpected is set for a model with a node that nothing else than the expected outputs vouches for.
	OnlyExpected *Cause `json:"onlyExpected,omitempty"`
	// Rounding is set where expected outputs needed more than their tolerance.
	Rounding *Rounding `json:"rounding,omitempty"`
	// OutputsVary says that a replay did not give the outputs that the page got, and has dispatches whose results vary.
	OutputsVary bool `json:"outputsVary,omitempty"`
	// Digest is equal for bit-identical outputs.
	Digest string `json:"digest"`
}

// ID is the case's OP/NAME.
func (e *Entry) ID() string { return e.Op + "/" + e.Case }

// Broken reports whether the kernel failed or ended in an error.
func (e *Entry) Broken() bool { return e.Status == Fail || e.Status == Error }

// Timed reports whether the entry has a time.
func (e *Entry) Timed() bool { return e.MedianUs > 0 }

// Spread is the half-width of the median's interval, as a share of the median.
func (e *Entry) Spread() float64 { return max(e.HighUs-e.MedianUs, e.MedianUs-e.LowUs) / e.MedianUs }

// GBs is the rate at which the counted bytes moved.
func (e *Entry) GBs() float64 { return e.Work.Bytes / e.MedianUs / 1e3 }

// Gflops is the rate of the counted operations.
func (e *Entry) Gflops() float64 { return e.Work.Flops / e.MedianUs / 1e3 }

// Share is the floor over the time: 1 is the hardware's limit.
func (e *Entry) Share() float64 { return e.FloorUs / e.MedianUs }

// Floor is the least time that the work can take under these ceilings, and the ceiling that sets it.
func (c Ceilings) Floor(w Work) (us float64, limit Limit) {
	if c.CopyGBs <= 0 || c.F32Gflops <= 0 {
		return 0, ""
	}
	rate := c.F32Gflops
	if w.MatrixUnits {
		rate = max(rate, c.MatrixGflops)
	}
	if w.Int8 {
		rate = max(rate, c.Int8Gflops)
	}
	us, limit = c.DispatchUs, DispatchLimit
	if memory := w.Bytes / c.CopyGBs / 1e3; memory > us {
		us, limit = memory, MemoryLimit
	}
	if compute := w.Flops / rate / 1e3; compute > us {
		us, limit = compute, ComputeLimit
	}
	return us, limit
}

// ComputeBound reports whether the work's operations take longer than its bytes.
func (c Ceilings) ComputeBound(w Work) bool {
	c.DispatchUs = 0
	_, limit := c.Floor(w)
	return limit == ComputeLimit
}
