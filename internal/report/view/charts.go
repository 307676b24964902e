package view

import (
	"fmt"

	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/report/plot"
	"example.com/wgslbench/internal/result"
)

func (r *Results) point(e *result.Entry, x, y float64) plot.Point {
	tip := e.Case + "\n" + joined(e.Variant, report.Duration(e.MedianUs), r.rate(e))
	if e.FloorUs > 0 {
		tip = joined(tip, report.Share(e)+" of the limit")
	}
	p := plot.Point{XY: plot.XY{X: x, Y: y}, Series: report.Printable(e.Op), Tip: report.Printable(tip)}
	if !e.Peer {
		p.Row = r.rowIDs[e]
	}
	return p
}

func (r *Results) roofline() *plot.Figure {
	c := r.File.Ceilings
	if c.CopyGBs <= 0 {
		return nil
	}
	chart := plot.Chart{
		Title: "Roofline", Series: r.ops,
		X: plot.Axis{Title: "operations per byte"}, Y: plot.Axis{Title: "FLOP/s", Label: gigaTick},
		Lines: []plot.Line{{Class: "roof", Key: "float32 " + flopRate(c.F32Gflops), Level: c.F32Gflops, Slope: c.CopyGBs}},
	}
	for _, roof := range []plot.Line{{Class: "roof middle", Key: "int8", Level: c.Int8Gflops}, {Class: "roof upper", Key: "matrix units", Level: c.MatrixGflops}} {
		if roof.Level > c.F32Gflops {
			roof.Key, roof.Slope, roof.From = roof.Key+" "+flopRate(roof.Level), c.CopyGBs, c.F32Gflops/c.CopyGBs
			chart.Lines = append(chart.Lines, roof)
		}
	}
	idle := 0
	for _, e := range r.entries {
		switch {
		case !e.Timed() || e.Peer || e.OfModel():
		case e.Work.Flops > 0:
			chart.Points = append(chart.Points, r.point(e, e.Work.Flops/e.Work.Bytes, e.Gflops()))
		default:
			idle++
		}
	}
	if idle > 0 {
		chart.Note = "leaves out " + report.Count(idle, "row") + " with no arithmetic"
	}
	return chart.Layout()
}

// bandwidth is the roofline of kernels that only move bytes: small ones are held back by the dispatch.
func (r *Results) bandwidth() *plot.Figure {
	c := r.File.Ceilings
	if c.CopyGBs <= 0 || c.DispatchUs <= 0 {
		return nil
	}
	chart := plot.Chart{
		Title: "Bandwidth", Note: "cases that compute does not limit", Series: r.ops,
		X: plot.Axis{Title: "bytes moved by a call", Label: byteTick}, Y: plot.Axis{Title: "bytes per second", Label: func(v float64) string { return byteTick(v * 1e9) }},
		Lines: []plot.Line{{Class: "roof", Key: "copy " + byteRate(c.CopyGBs), Level: c.CopyGBs, Slope: 1 / (c.DispatchUs * 1e3)}},
	}
	for _, e := range r.entries {
		if e.Timed() && !e.Peer && !e.OfModel() && !r.computeBound(e) {
			chart.Points = append(chart.Points, r.point(e, e.Work.Bytes, e.GBs()))
		}
	}
	return chart.Layout()
}

func samples(e *result.Entry) *plot.Figure {
	chart := plot.Chart{
		Title: "Samples", Note: "in the order taken",
		X: plot.Axis{Title: "sample", Linear: true}, Y: plot.Axis{Title: "time of a call", Linear: true, Label: timeTick},
		Lines: []plot.Line{{Class: "floor", Key: "median", Level: e.MedianUs}},
	}
	for i, us := range e.SamplesUs {
		chart.Points = append(chart.Points, plot.Point{XY: plot.XY{X: float64(i + 1), Y: us}, Tip: fmt.Sprintf("sample %d: %s", i+1, report.Duration(us))})
	}
	return chart.Layout()
}
