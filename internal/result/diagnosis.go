package result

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
