// Package wording puts the engine's typed findings into words. No verdict depends on it, so any message can be reworded.
package wording

import (
	"fmt"
	"strings"

	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/result"
)

// Complete gives an entry its Reason, the words of its failure, and the notes that follow from its evidence.
func Complete(e *result.Entry) {
	if f := e.Failure; f != nil {
		f.Fault, f.When = fault(f), Occasion(f.Occasion)
	}
	if e.Cause != nil {
		e.Reason = reason(e.Cause, e.Failure)
	}
	if e.Check != nil {
		e.Notes = append(e.Notes, evidence(e.Check)...)
	}
	addHazards(e)
}

func reason(c *result.Cause, f *result.Failure) string {
	if lack := WhatLacks(c); lack != "" {
		return "unchecked: " + node(c.Node) + lack
	}
	return node(c.Node) + whatHappened(c, f)
}

func node(n *result.NodeAt) string {
	if n == nil {
		return ""
	}
	if n.Dispatch {
		return fmt.Sprintf("%s (%s %s): ", n.Name, n.Op, n.Variant)
	}
	return fmt.Sprintf("node %s (%s %s): ", n.Name, n.Op, n.Variant)
}

func whatHappened(c *result.Cause, f *result.Failure) string {
	switch c.Kind {
	case result.WrongResult:
		return failure(f)
	case result.NotCompiled:
		return "does not compile: " + CompilerMessages(c.Messages)
	case result.ReferenceNotCompiled:
		return "the reference variant plain does not compile: " + CompilerMessages(c.Messages)
	case result.ReferenceWrong:
		return fmt.Sprintf("%s is wrong, so this kernel cannot be judged: %s", reference(c.Reference), failure(c.ItsFailure))
	case result.ReferenceRefused:
		return fmt.Sprintf("%s cannot compute this case: %s", reference(c.Reference), c.Detail)
	case result.OutOfMemory:
		return fmt.Sprintf("the model needs at least %d MiB of GPU memory, and the device ran out after %d MiB", c.NeededBytes>>20, c.HeldBytes>>20)
	case result.PeerRefused:
		return "the peer lacks this case: " + c.Detail
	case result.PeerNeedsCPU:
		return "the peer has no GPU kernel for this case, and would run it on the CPU"
	case result.PeerUploads:
		return "the peer copies from the CPU during the call, which cannot be timed on the GPU"
	case result.PeerIdle:
		return "the peer dispatched nothing on the GPU"
	case result.PeerUnverified:
		return "wgslbench's own step gave no outputs to check the peer's against"
	}
	return c.Detail
}

// WhatLacks says why nothing vouches for a kernel that ran. It is "" for any other cause.
func WhatLacks(c *result.Cause) string {
	switch c.Kind {
	case result.NoReference:
		return fmt.Sprintf("no plain variant can run the case, and %s has no expected data", c.Tensor)
	case result.IsReference:
		return fmt.Sprintf("plain is the reference itself, and %s has no expected data", c.Tensor)
	case result.NothingWritten:
		return "no dispatch of the recording wrote anything that is the same on each run"
	case result.ReferenceCut:
		return "the reference variant plain " + loopsAreCut + "; use another adapter, or split plain's work among threads"
	case result.WeakReference:
		return fmt.Sprintf("%s, and no better data was found; %s", weakReference(c.Tensor, c.Weakness), remedy(c.Weakness))
	}
	return ""
}

func reference(name string) string {
	if name == manifest.Plain {
		return "the reference variant plain"
	}
	return "the reference " + name
}

// CompilerMessages has a line for each, which begins with its place.
func CompilerMessages(messages []result.CompilerMessage) string {
	var lines []string
	for _, m := range messages {
		place := m.File
		if m.Line > 0 {
			place = fmt.Sprintf("%s:%d", m.File, m.Line)
		} else if m.CodeLine > 0 {
			place += ", in the declarations that wgslbench adds"
		}
		lines = append(lines, place+": "+m.Text)
	}
	return strings.Join(lines, "\n")
}

func weakReference(tensor string, w result.Weakness) string {
	return "the reference of " + tensor + " " + map[result.Weakness]string{
		result.NotFinite: "is mostly NaN or infinite",
		result.Constant:  "has one value throughout",
		result.NearZero:  "is so near zero that zeros would pass",
		result.NearFlat:  "varies so little that one value throughout would pass",
		"":               "is weak",
	}[w]
}

func remedy(w result.Weakness) string {
	switch w {
	case result.NotFinite:
		return `give the inputs a "min" and "max", or a "dist" such as q4_0, on which the result is finite`
	case result.Constant:
		return `give the case inputs on which it varies, or expected "data" if it is meant to be constant`
	}
	return `lower the "tolerance", use "relTolerance" in its place, or give the case larger inputs`
}
