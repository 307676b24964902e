package result

import (
	"fmt"
	"strings"
)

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

// LoopsAreCut is the end of a message that begins with a kernel's name.
const LoopsAreCut = "has a thread whose loops take over 65,535 turns, and this adapter (lavapipe) silently ends them there"

// String gives the diagnosis and its remedy.
func (d *Diagnosis) String() string {
	switch d.Kind {
	case RoundingMiss:
		return d.rounding()
	case TieOrder:
		return fmt.Sprintf(`Each wrong index points at the same value of %s as the wanted one, so the kernel breaks ties in another order. `+
			`If any order is right, give it distinct values: "values": ["ordinary"] under "random" draws the fewest ties`, d.Input)
	case LoopsCut:
		return "The kernel " + LoopsAreCut + "; it may be right on another"
	}
	return ""
}

func (d *Diagnosis) rounding() string {
	text := fmt.Sprintf("The errors are of the size of rounding, at most %.1e of the values", d.Size)
	if len(d.Functions) > 0 {
		text += fmt.Sprintf(", and WGSL lets %s err far more than a CPU does", strings.Join(d.Functions, " and "))
	}
	place := `the variant's "accuracy"`
	if d.InDefinition {
		place = `"define"`
	}
	return text + fmt.Sprintf(`. If that is exact enough, "tolerance": %g, "relTolerance": %g in %s would accept them`, d.Tolerance, d.RelTolerance, place)
}
