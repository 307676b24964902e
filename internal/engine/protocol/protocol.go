// Package protocol is what the engine is asked and what it answers. The page
// and the command speak it alike, one request at a time, as JSON.
package protocol

import (
	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/graph"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/recording"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/wgsl"
)

// Request has exactly one of its fields set.
type Request struct {
	Open     *Open  `json:"open,omitempty"`
	Ceilings bool   `json:"ceilings,omitempty"`
	Task     *Task  `json:"task,omitempty"`
	Trace    *Trace `json:"trace,omitempty"`
}

// Open asks for a new device, in place of any earlier one.
type Open struct {
	// Software asks for the fallback adapter.
	Software      bool     `json:"software,omitempty"`
	Without       []string `json:"without,omitempty"`
	DefaultLimits bool     `json:"defaultLimits,omitempty"`
	// Interpreter asks for that in place of any adapter.
	Interpreter bool `json:"interpreter,omitempty"`
	// Calibrate measures the timer, which any timed task needs.
	Calibrate bool `json:"calibrate,omitempty"`
	// Units, unless it is 0, is taken as the device's in place of a measurement.
	Units int `json:"units,omitempty"`
}

// TasksAhead is for how many tasks the engine keeps a compiled shader. A task takes about half a second, and a shader up to three.
const TasksAhead = 6

// Task is some candidates to check, and perhaps to time in alternation, on one call: a case, a step of a model, or a recording.
type Task struct {
	// Call is as its operator has accepted it. A model's inputs are the tensors that no node writes, weights included.
	Call *op.Call `json:"call"`
	References
	// Recording is set for a call that is one.
	Recording *recording.Recording `json:"recording,omitempty"`
	// Candidates each get an outcome. The peer comes last.
	Candidates []Candidate `json:"candidates"`
	// URLs says where to fetch each data file that the case names, by its path.
	URLs map[string]string `json:"urls,omitempty"`
	// Truths spare the engine the computing of these float64 elements.
	Truths check.Truths `json:"truths,omitempty"`
	// Ahead are steps of the coming tasks, to be compiled while this one runs.
	Ahead []program.Command `json:"ahead,omitempty"`

	Timed bool `json:"timed,omitempty"`
	Cold  bool `json:"cold,omitempty"`
	// Dump asks for the tensors behind each verdict. Of a model, those are the tensors of a node that fails.
	Dump bool `json:"dump,omitempty"`
	// Quick takes a rough time, for ranking candidates.
	Quick bool `json:"quick,omitempty"`
	// TimeUnchecked gives a time even where nothing can check the result.
	TimeUnchecked bool `json:"timeUnchecked,omitempty"`
	// OnInterpreter runs the task there, and not on the open device.
	OnInterpreter bool `json:"onInterpreter,omitempty"`
}

// IsModel reports whether the call is a step of a model.
func (t *Task) IsModel() bool { return len(t.Candidates) > 0 && t.Candidates[0].Step != nil }

// References give a call's outputs on the engine's side. Small cases of a built-in operator need neither.
type References struct {
	// Plain is the plain variant with its bounds.
	Plain *plan.Plan `json:"plain,omitempty"`
	// ONNX, if set, takes the place of Plain, and runs on the CPU.
	ONNX *RuntimeModel `json:"onnx,omitempty"`
}

// Candidate is one way to compute a task's outputs. It has exactly one of Plan, Step and Peer.
type Candidate struct {
	Plan   *plan.Plan    `json:"plan,omitempty"`
	Step   *Step         `json:"step,omitempty"`
	Replay *Replay       `json:"replay,omitempty"`
	Peer   *RuntimeModel `json:"peer,omitempty"`
	// Sanitizing goes with Plan.
	Sanitizing Sanitizing `json:"sanitizing,omitempty"`
}

// Step is a step of a model, with a variant assigned to each of its calls.
type Step struct {
	*graph.Schedule
	// Calls are the distinct calls, which the nodes index.
	Calls []StepCall `json:"calls"`
}

// StepCall has its references however small it is, since most nodes are checked against those alone.
type StepCall struct {
	Call *op.Call   `json:"call"`
	Plan *plan.Plan `json:"plan"`
	References
	Sanitizing Sanitizing `json:"sanitizing,omitempty"`
}

// RuntimeModel is the call as a model for ONNX Runtime Web.
type RuntimeModel struct {
	// URL is the folder that has the runtime's files.
	URL string `json:"url"`
	// Name is what messages call a reference.
	Name string `json:"name,omitempty"`
	*onnx.CaseModel
	// Feeds are the inputs of a whole model, those that only its shapes depend on too.
	Feeds []casefile.Tensor `json:"feeds,omitempty"`
}

// Response answers a request.
type Response struct {
	// Error says why the request as a whole failed.
	Error string `json:"error,omitempty"`
	// Lost says that the device is gone, and another must be opened.
	Lost bool `json:"lost,omitempty"`

	Environment *result.Environment `json:"environment,omitempty"`
	Ceilings    *result.Ceilings    `json:"ceilings,omitempty"`
	// Outcomes has one item for each candidate of a task.
	Outcomes []Outcome     `json:"outcomes,omitempty"`
	Traced   []Traced      `json:"traced,omitempty"`
	Memory   result.Memory `json:"memory"`
}

// Outcome is the part of an entry that the engine knows: the verdict, the evidence and the time.
// Its cause and failure are still without words.
type Outcome struct {
	result.Entry
	// LeastBytes, if set, replaces the operator's count for a kernel that works in place.
	LeastBytes *float64 `json:"leastBytes,omitempty"`
	Dump       *Dump    `json:"dump,omitempty"`
}

// Dump is the tensors of the call that failed, or else of the first. Each has its Data.
type Dump struct {
	Inputs   []casefile.Tensor `json:"inputs,omitempty"`
	Results  []casefile.Tensor `json:"results,omitempty"`
	Expected []casefile.Tensor `json:"expected,omitempty"`
	// Missing says why there are none.
	Missing string `json:"missing,omitempty"`
}

// Sanitizing asks for a plan to be run on the interpreter too. The first item is for the plan itself,
// and each other for what its variant becomes on devices with other subgroups.
type Sanitizing []SanitizedProgram

// SanitizedProgram is a program, and the subgroup sizes that it must be right for.
type SanitizedProgram struct {
	// Program is nil for the plan's own.
	Program       *program.Program `json:"program,omitempty"`
	SubgroupSizes []int            `json:"subgroupSizes"`
	// Origins has those of each of AllSteps, which a command does not carry in JSON. A step lacks them if an earlier one has the same code.
	Origins [][]wgsl.Origin `json:"origins"`
}
