package wording

import (
	"fmt"
	"strings"

	"example.com/wgslbench/internal/recording"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/tensor"
)

// LeftOut says what of a page's step a recording lacks, or gives "".
func LeftOut(counts map[recording.LeftOutKind]int) string {
	var parts []string
	for _, kind := range []struct {
		recording.LeftOutKind
		one, many string
	}{
		{recording.Draw, "render pass", "render passes"},
		{recording.TextureDispatch, "dispatch with textures", "dispatches with textures"},
		{recording.TextureCopy, "copy from a texture", "copies from textures"},
	} {
		if n := counts[kind.LeftOutKind]; n == 1 {
			parts = append(parts, "1 "+kind.one)
		} else if n > 1 {
			parts = append(parts, fmt.Sprint(n, " ", kind.many))
		}
	}
	if parts == nil {
		return ""
	}
	return "left out: " + strings.Join(parts, ", ") + ". What that work wrote to buffers is copied in"
}

// Replay gives the notes on how a replay stands to its recording.
func Replay(e *result.Entry) (notes []string) {
	var differing, varying []*result.ModelNode
	for i := range e.Model.Nodes {
		if node := &e.Model.Nodes[i]; node.Varies {
			varying = append(varying, node)
		} else if node.Difference != nil {
			differing = append(differing, node)
		}
	}
	if len(differing) > 0 && e.Status == result.Pass {
		notes = append(notes, fmt.Sprintf("%d of the %d dispatches differ from the recording, within rounding. The first is %s",
			len(differing), len(e.Model.Nodes), Difference(e.Model, differing[0])))
	}
	if len(varying) > 0 {
		notes = append(notes, fmt.Sprintf("%d of the dispatches, first %s, gave other results on each run when they were recorded, so those are not checked",
			len(varying), Dispatch(e.Model, varying[0])))
	}
	if e.Check != nil && e.Check.OutputsVary {
		notes = append(notes, "the step's outputs differ from the page's, as those dispatches may explain")
	}
	return notes
}

// Dispatch names one of a recording's, with its shader.
func Dispatch(m *result.Model, node *result.ModelNode) string {
	return fmt.Sprintf("%s (%s)", node.Name, m.Calls[node.Call].Case.Op)
}

// Difference names a dispatch, and its element that is furthest from the recorded one.
func Difference(m *result.Model, node *result.ModelNode) string {
	return Dispatch(m, node) + ": " + DifferingElement(node.Difference)
}

// DifferingElement says how far an element is from the recorded one.
func DifferingElement(d *result.Difference) string {
	text := fmt.Sprintf("%s%s is %s, and was recorded as %s", d.Tensor, tensor.Shape(d.Coords), d.Got, d.Want)
	if d.Error < 1 {
		text += fmt.Sprintf(", which is off by %.1e of the values", d.Error)
	}
	return text
}
