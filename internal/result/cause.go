package result

import (
	"errors"
	"strings"

	"example.com/wgslbench/internal/kernel/plan"
)

// Cause is why an entry did not pass. Code decides on it, and report/wording makes the entry's Reason of it.
type Cause struct {
	Kind CauseKind `json:"kind"`
	// Node is set where a model's step ended at one of its nodes.
	Node *NodeAt `json:"node,omitempty"`
	// Tensor is the output that nothing vouches for, and Weakness what is wrong with its reference.
	Tensor   string   `json:"tensor,omitempty"`
	Weakness Weakness `json:"weakness,omitempty"`
	// Reference is plain, or the ONNX operator or model in its place. ItsFailure is where that went wrong.
	Reference  string   `json:"reference,omitempty"`
	ItsFailure *Failure `json:"itsFailure,omitempty"`
	// Detail is in the words of the browser, the peer or the manifest.
	Detail   string            `json:"detail,omitempty"`
	Messages []CompilerMessage `json:"messages,omitempty"`
	// NeededBytes is the least GPU memory that the work takes, and HeldBytes what the device gave before it ran out.
	NeededBytes int `json:"neededBytes,omitempty"`
	HeldBytes   int `json:"heldBytes,omitempty"`
}

// CauseKind decides the status.
type CauseKind string

// The causes of a failure and of an error.
const (
	WrongResult CauseKind = "wrong-result" // the entry's Failure says where
	Hazardous   CauseKind = "hazard"       // and here its Hazards

	NotCompiled          CauseKind = "not-compiled"
	ReferenceNotCompiled CauseKind = "reference-not-compiled"
	ReferenceWrong       CauseKind = "reference-wrong"
	ReferenceRefused     CauseKind = "reference-refused"
	OtherError           CauseKind = "other-error"
)

// The causes of a skip where nothing ran.
const (
	Unfit          CauseKind = "unfit" // the variant or the device does not suit the case
	OutOfMemory    CauseKind = "out-of-memory"
	PeerRefused    CauseKind = "peer-refused"
	PeerNeedsCPU   CauseKind = "peer-needs-cpu"
	PeerUploads    CauseKind = "peer-uploads"
	PeerIdle       CauseKind = "peer-idle"
	PeerUnverified CauseKind = "peer-unverified" // our own step gave no outputs to hold the peer's to
)

// The causes of a skip where the kernel ran, but nothing can vouch for it.
const (
	NoReference   CauseKind = "no-reference"
	IsReference   CauseKind = "is-reference"
	WeakReference CauseKind = "weak-reference"
	// NothingWritten is a recording in which no dispatch left anything that could be checked.
	NothingWritten CauseKind = "nothing-written"
	ReferenceCut   CauseKind = "reference-cut" // the adapter ended its loops early
)

// Status is the verdict that follows from a cause.
func (k CauseKind) Status() Status {
	switch k {
	case WrongResult, Hazardous:
		return Fail
	case NotCompiled, ReferenceNotCompiled, ReferenceWrong, ReferenceRefused, OtherError:
		return Error
	}
	return Skip
}

// Error lets a cause travel as an error. It is not the wording that users see.
func (c *Cause) Error() string { return strings.TrimSpace(string(c.Kind) + " " + c.Detail) }

// CauseOf gives the cause that an error carries, or else one in the error's own words.
func CauseOf(err error) *Cause {
	if cause, ok := errors.AsType[*Cause](err); ok {
		return new(*cause) // several entries may end on one error
	}
	if _, wrong := errors.AsType[*Failure](err); wrong {
		return &Cause{Kind: WrongResult}
	}
	if plan.IsUnfit(err) {
		return &Cause{Kind: Unfit, Detail: err.Error()}
	}
	return &Cause{Kind: OtherError, Detail: err.Error()}
}

// OfKind reports whether there is a cause, and it is of a kind.
func (c *Cause) OfKind(kind CauseKind) bool { return c != nil && c.Kind == kind }

// NodeAt is a node of a model's step.
type NodeAt struct {
	// Index is its place in the model's Nodes.
	Index   int    `json:"index"`
	Name    string `json:"name"`
	Op      string `json:"op"`
	Variant string `json:"variant"`
	// Dispatch says that it is one of a recording.
	Dispatch bool `json:"dispatch,omitempty"`
}

// CompilerMessage is one error in a shader.
type CompilerMessage struct {
	Text string `json:"text"`
	// Step indexes the plan's AllSteps. CodeLine counts in that step's final code, and is 0 for the whole.
	Step     int `json:"step"`
	CodeLine int `json:"codeLine,omitempty"`
	// File and Line are as the author wrote them. Line is 0 where wgslbench added the code.
	File string `json:"file"`
	Line int    `json:"line,omitempty"`
}

// Weakness is why a wrong kernel could agree with an output's reference. The zero value is none.
type Weakness string

// The weaknesses.
const (
	NotFinite Weakness = "not-finite"
	Constant  Weakness = "constant"
	NearZero  Weakness = "near-zero"
	NearFlat  Weakness = "near-flat"
)
