package view

import (
	"fmt"
	"net/url"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/recording"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/report/wording"
	"example.com/wgslbench/internal/result"
)

// RecordingKey tells a recording's case from that of any other recording, even one of the same name. It has no space, and is "" for other cases.
func RecordingKey(c *casefile.Case) string {
	if c == nil || c.Op != recording.Op {
		return ""
	}
	return url.PathEscape(c.Name + "@" + c.Attrs[recording.HashAttr].Str)
}

// Culprit is the node to look at first: the first that did not pass, or else the first dispatch that differs from its recording at all.
type Culprit struct {
	Use
	Number int
	// Difference names its element that is furthest off, if it got that far.
	Difference string
}

func (b *breakdown) culprit() *Culprit {
	i := slices.IndexFunc(b.Nodes, broken)
	if i < 0 && b.ofRecording {
		i = slices.IndexFunc(b.Nodes, differs)
	}
	if i < 0 {
		return nil
	}
	n := &b.Nodes[i]
	d := &Culprit{Use: b.use(n), Number: i + 1}
	if n.Difference != nil {
		d.Difference = report.Printable(wording.DifferingElement(n.Difference))
	}
	return d
}

func differs(n result.ModelNode) bool { return n.Difference != nil && !n.Varies }

// dispatchRemark says how a dispatch that did not fail stands to the recording, unless it gave the same bits.
func dispatchRemark(n result.ModelNode) string {
	switch {
	case n.Varies:
		return "not checked"
	case differs(n) && !broken(n):
		return "differs within rounding"
	}
	return ""
}

// dispatchRange names the part that lists the dispatch of an index. A recording has no layers.
func dispatchRange(index, all int) string {
	size := max(50, all/mostLayers+1)
	first := index / size * size
	return fmt.Sprintf("%d to %d", first+1, min(first+size, all))
}
