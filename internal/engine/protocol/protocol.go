// Package protocol is what the engine is asked and what it answers. The page
// and the command speak it alike, one request at a time, as JSON.
package protocol

import (
	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/result"
)

// Request has exactly one of its fields set.
type Request struct {
	Open     *Open `json:"open,omitempty"`
	Ceilings bool  `json:"ceilings,omitempty"`
	Task     *Task `json:"task,omitempty"`
	Step     *Step `json:"step,omitempty"`
}

// Open asks for a new device, in place of any earlier one.
type Open struct {
	// Software asks for the fallback adapter.
	Software      bool     `json:"software,omitempty"`
	Without       []string `json:"without,omitempty"`
	DefaultLimits bool     `json:"defaultLimits,omitempty"`
	// Calibrate measures the timer, which any timed task needs.
	Calibrate bool `json:"calibrate,omitempty"`
	// Units, unless it is 0, is taken as the device's in place of a measurement.
	Units int `json:"units,omitempty"`
}

// TasksAhead is for how many tasks the engine keeps a compiled shader. A task takes about half a second, and a shader up to three.
const TasksAhead = 6

// Task is some plans to check, and perhaps to time in alternation, on one case.
type Task struct {
	// Call is the case as its operator has accepted it.
	*op.Call `json:"call"`
	Plans    []*plan.Plan `json:"plans"`
	// Reference is the plain variant with its bounds. Small cases of a built-in operator need none.
	Reference *plan.Plan `json:"reference,omitempty"`
	// ONNXReference, if set, takes the place of Reference, and runs on the CPU.
	ONNXReference *Model `json:"onnxReference,omitempty"`
	// URLs says where to fetch each data file that the case names, by its path.
	URLs map[string]string `json:"urls,omitempty"`
	// Peer, if set, is run after the plans and has the last outcome.
	Peer *Model `json:"peer,omitempty"`
	// Truths spare the engine the computing of these float64 elements.
	Truths check.Truths `json:"truths,omitempty"`
	// Ahead are steps of the coming tasks, to be compiled while this one runs.
	Ahead []program.Command `json:"ahead,omitempty"`

	Timed bool `json:"timed,omitempty"`
	Cold  bool `json:"cold,omitempty"`
	// Dump asks for the tensors behind each verdict.
	Dump bool `json:"dump,omitempty"`
	// Quick takes a rough time, for ranking candidates.
	Quick bool `json:"quick,omitempty"`
	// TimeUnchecked gives a time even where nothing can check the result.
	TimeUnchecked bool `json:"timeUnchecked,omitempty"`
}

// Model is the case as a model for ONNX Runtime Web.
type Model struct {
	// URL is the folder that has the runtime's files.
	URL string `json:"url"`
	// Name is what messages call a reference.
	Name string `json:"name,omitempty"`
	*onnx.CaseModel
}

// Response answers a request.
type Response struct {
	// Error says why the request as a whole failed.
	Error string `json:"error,omitempty"`
	// Lost says that the device is gone, and another must be opened.
	Lost bool `json:"lost,omitempty"`

	Environment *result.Environment `json:"environment,omitempty"`
	Ceilings    *result.Ceilings    `json:"ceilings,omitempty"`
	// Outcomes has one item for each plan of a task.
	Outcomes []Outcome     `json:"outcomes,omitempty"`
	Memory   result.Memory `json:"memory"`
}

// Outcome is the part of an entry that the engine knows: the verdict, the evidence and the time.
type Outcome struct {
	result.Entry
	// LeastBytes, if set, replaces the operator's count for a kernel that works in place.
	LeastBytes *float64 `json:"leastBytes,omitempty"`
	// Diagnostics are a compiler's errors, by line of the final code.
	Diagnostics []Diagnostic `json:"diagnostics,omitempty"`
	Dump        *Dump        `json:"dump,omitempty"`
}

// Dump is the tensors of the call that failed, or else of the first. Each has its Data.
type Dump struct {
	Inputs   []casefile.Tensor `json:"inputs,omitempty"`
	Results  []casefile.Tensor `json:"results,omitempty"`
	Expected []casefile.Tensor `json:"expected,omitempty"`
	// Missing says why there are none.
	Missing string `json:"missing,omitempty"`
}

// Diagnostic is one error in a shader.
type Diagnostic struct {
	// Step indexes the plan's AllSteps; Reference says that the plan is the task's reference.
	Step      int    `json:"step"`
	Reference bool   `json:"reference,omitempty"`
	Line      int    `json:"line"`
	Message   string `json:"message"`
}
