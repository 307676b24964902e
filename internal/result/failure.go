package result

import (
	"fmt"

	"example.com/wgslbench/internal/tensor"
)

// Failure shows where a kernel went wrong.
type Failure struct {
	// Node is the node of a model that wrote the tensor.
	Node   string       `json:"node,omitempty"`
	Tensor string       `json:"tensor"`
	Shape  tensor.Shape `json:"shape"`
	// Kind says what is wrong with the elements, and Occasion on which call it showed. Fault and When are their wording.
	Kind     FaultKind `json:"kind,omitempty"`
	Occasion Occasion  `json:"occasion,omitzero"`
	Fault    string    `json:"fault"`
	When     string    `json:"when,omitempty"`
	// Reference names what an UnlikeReference goes by.
	Reference string `json:"reference,omitempty"`
	// RelativeError is set where the errors together are too large, and AllowedError is its limit. Both are shares of the wanted values' root mean square.
	RelativeError float64 `json:"relativeError,omitempty"`
	AllowedError  float64 `json:"allowedError,omitempty"`
	// Wrong of the Compared elements were.
	Wrong    int `json:"wrong"`
	Compared int `json:"compared"`
	// Elements are the first wrong ones.
	Elements []WrongElement `json:"elements"`
	Map      *Map           `json:"map,omitempty"`
	// Diagnosis is set if something was found that can make a right kernel fail so.
	Diagnosis *Diagnosis `json:"diagnosis,omitempty"`
}

// FaultKind says what a failure's elements were held to.
type FaultKind string

// The kinds of fault.
const (
	WrongElements   FaultKind = "wrong"
	WrongSamples    FaultKind = "wrong-samples" // only some elements were looked at
	UnlikeReference FaultKind = "unlike-reference"
	UnlikeExpected  FaultKind = "unlike-expected"
	// ScaledUnlikeExpected is an output whose errors lean one way, as if all of it had a wrong factor.
	ScaledUnlikeExpected FaultKind = "scaled-unlike-expected"
	UnlikeChecked        FaultKind = "unlike-checked" // a model's timed step differs from its checked one
	UnlikeOurs           FaultKind = "unlike-ours"    // the peer's step differs from our own
	UnlikeRecorded       FaultKind = "unlike-recorded"
	WrittenPastEnd       FaultKind = "written-past-end"
	InputChanged         FaultKind = "input-changed"
)

// Occasion is one of the calls on which a kernel is checked. The zero value is the first, on the case's own data.
type Occasion struct {
	Kind OccasionKind `json:"kind,omitempty"`
	// Data says what is special about other data.
	Data string `json:"data,omitempty"`
	// Tensor is the output that StrongerData is for, and Weakness what its reference lacked.
	Tensor   string   `json:"tensor,omitempty"`
	Weakness Weakness `json:"weakness,omitempty"`
}

// OccasionKind tells the calls apart.
type OccasionKind string

// The occasions.
const (
	FirstCall     OccasionKind = ""
	RepeatedCalls OccasionKind = "repeated-calls"
	LaterCall     OccasionKind = "later-call"
	// A kernel that fails only on one of these two reads past an input's end.
	LeastAfterInputs    OccasionKind = "least-after-inputs"
	GreatestAfterInputs OccasionKind = "greatest-after-inputs"

	RandomData   OccasionKind = "random-data"
	WholeRange   OccasionKind = "whole-range"
	StrongerData OccasionKind = "stronger-data"
	SpecialData  OccasionKind = "special-data"
)

// WrongElement has its values as text, since they may be NaN or poison.
type WrongElement struct {
	Coords []int  `json:"coords"`
	Got    string `json:"got"`
	Want   string `json:"want"`
	Bound  string `json:"bound"`
}

// Map counts wrong elements in a grid over the tensor, which is seen as rows
// along its last axis. Each cell covers CellRows by CellCols elements.
type Map struct {
	Rows     int   `json:"rows"`
	Cols     int   `json:"cols"`
	CellRows int   `json:"cellRows"`
	CellCols int   `json:"cellCols"`
	Counts   []int `json:"counts"`
}

func (e WrongElement) String() string {
	return fmt.Sprintf("%s: got %s, wanted %s, bound %s", tensor.Shape(e.Coords), e.Got, e.Want, e.Bound)
}

// Error lets a failure travel as an error. It is not the wording that users see.
func (f *Failure) Error() string { return fmt.Sprintf("%s %s %v", f.Tensor, f.Kind, f.Elements) }

// Diagnosis is what may make a right kernel fail. The verdict stands; the diagnosis tells its author where to look.
type Diagnosis struct {
	Kind DiagnosisKind `json:"kind"`

	// Size is the largest error of a RoundingMiss, as a share of its element's size plus the output's root mean square.
	Size float64 `json:"size,omitempty"`
	// Tolerance and RelTolerance accept that miss with room to spare. They belong in the
	// operator's "define" if InDefinition is set, and else in the variant's "accuracy".
	Tolerance    float64 `json:"tolerance,omitempty"`
	RelTolerance float64 `json:"relTolerance,omitempty"`
	InDefinition bool    `json:"inDefinition,omitempty"`
	// HardValues says that the tolerance is for large values of the harness's choice, and would pass anything on ordinary ones.
	HardValues bool `json:"hardValues,omitempty"`
	// Functions are those in the shaders that WGSL lets err by far more than a rounding.
	Functions []string `json:"functions,omitempty"`

	// Input has the equal values of TieOrder.
	Input string `json:"input,omitempty"`
}

// DiagnosisKind tells diagnoses apart.
type DiagnosisKind string

// The kinds of diagnosis.
const (
	// RoundingMiss means that no error is larger than less exact arithmetic would give.
	RoundingMiss DiagnosisKind = "rounding"
	// TieOrder means that each wrong index points at the same value as the wanted one.
	TieOrder DiagnosisKind = "ties"
	// LoopsCut means that the adapter ended a thread's loops early.
	LoopsCut DiagnosisKind = "loopsCut"
)
