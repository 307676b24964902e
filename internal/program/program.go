// Package program describes GPU work as plain data: buffers, and the commands that use them.
// A case, a model's step and the peer's run each become a program, so the engine needs one way to
// run, check and time them, and a result file can keep, replay and export what ran.
package program

import (
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
)

// Program is the work of one call. Its commands name their buffers: those of Scratch, and the inputs and outputs of whoever runs it.
type Program struct {
	Scratch []casefile.Tensor `json:"scratch,omitempty"`
	Start   []Start           `json:"start,omitempty"`
	// Prepare runs once, outside the time. Steps is the call itself.
	Prepare []Command `json:"prepare,omitempty"`
	Steps   []Command `json:"steps,omitempty"`
}

// Start is what an output or a scratch buffer holds when a call begins. Putting it there is not timed.
type Start struct {
	Tensor string `json:"tensor"`
	// Either From names an input whose bytes come first in the buffer, or the two words of Fill repeat to its end.
	From string   `json:"from,omitempty"`
	Fill []uint32 `json:"fill,omitempty"`
}

// AllSteps lists the prepare steps, then the timed ones.
func (p *Program) AllSteps() []Command { return slices.Concat(p.Prepare, p.Steps) }

// Reads reports whether the program needs a tensor's contents, for a step or for a start.
func (p *Program) Reads(tensor string) bool {
	return slices.ContainsFunc(p.Start, func(s Start) bool { return s.From == tensor }) || Uses(p.Prepare, tensor) || Uses(p.Steps, tensor)
}

// MayWrite reports whether any command could change a tensor.
func (p *Program) MayWrite(tensor string) bool {
	for _, c := range p.AllSteps() {
		for name, access := range c.Tensors() {
			if name == tensor && access == ReadWrite {
				return true
			}
		}
	}
	return false
}
