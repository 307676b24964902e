package report

import (
	"cmp"
	"fmt"

	"example.com/wgslbench/internal/result"
)

// peerRow sets the peer's result under ours, with the ratio where the rate would be.
func (t *table) peerRow(e *result.Entry) {
	ratio, columns := "", timeColumns("", "", "", "", "")
	if t.ratios[e] > 0 {
		ratio = Digits(t.ratios[e]) + "x as long"
	}
	if e.Timed() {
		columns = timeColumns(Duration(e.MedianUs), Spread(e), ratio, Share(e), MeasuredError(e))
	}
	t.row("", "", e.Variant, columns)
	switch e.Status {
	case result.Fail:
		t.wrapped(underRow, "the peer is wrong: "+e.Reason)
	case result.Skip, result.Error:
		t.wrapped(underRow, e.Reason)
	}
	for _, note := range e.Notes {
		t.wrapped(underRow, "note, of the peer: "+note)
	}
	for _, warning := range e.Warnings {
		t.wrapped(underRow, "warning, of the peer: "+warning)
	}
}

func (t *table) peerMeans() {
	means := t.file.PeerMeans()
	if len(means) == 0 {
		return
	}
	t.WriteString("\n")
	t.wrapped("", "Times as fast as "+t.file.Settings.Peer+" (geometric mean)")
	for _, m := range means {
		ratio := "-"
		if m.Cases > 0 {
			ratio = Digits(m.Ratio) + "x"
		}
		fmt.Fprintf(&t.Builder, "  %-32.32s %7s  over %s", Printable(cmp.Or(m.Op, "All")), ratio, Count(m.Cases, "case"))
		if m.LeftOut > 0 {
			fmt.Fprintf(&t.Builder, "; %d left out", m.LeftOut)
		}
		if m.LessAccurate > 0 {
			fmt.Fprintf(&t.Builder, "; the peer is less accurate in %d", m.LessAccurate)
		}
		t.WriteString("\n")
	}
}
