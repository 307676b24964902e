package protocol

import (
	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/recording"
)

// Replay is a task's recording, with what runs in place of each of its commands.
type Replay struct {
	// Steps has some for each command: the command itself, or the steps of a user's variant.
	Steps   [][]program.Command `json:"steps"`
	Scratch []casefile.Tensor   `json:"scratch,omitempty"`
	// Calls has, for each command, the number of the distinct shader whose time it adds to, or -1.
	Calls []int `json:"calls"`
	// Sanitize lists the commands to look for hazards in.
	Sanitize []int `json:"sanitize,omitempty"`
}

// Trace asks what a recording's dispatches write. Those before From must have their Writes already.
type Trace struct {
	Recording *recording.Recording `json:"recording"`
	URLs      map[string]string    `json:"urls"`
	From      int                  `json:"from"`
}

// Traced is what one command wrote. An answer has as many as fit, in order.
type Traced struct {
	Writes []recording.Write `json:"writes,omitempty"`
	// Contents has the bytes of each, and Masks those of its mask, if any.
	Contents [][]byte `json:"contents,omitempty"`
	Masks    [][]byte `json:"masks,omitempty"`
}
