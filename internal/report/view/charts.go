package view

import (
	"fmt"

	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/report/plot"
	"example.com/wgslbench/internal/result"
)

func (r *Results) point(index int, x, y float64) plot.Point {
	e := &r.File.Results[index]
	tip := e.Case + "\n" + joined(e.Variant, report.Duration(e.MedianUs), r.rate(e))
	if e.FloorUs > 0 {
		tip = joined(tip, report.Share(e)+" of the limit")
	}
	p := plot.Point{XY: plot.XY{X: x, Y: y}, Series: report.Printable(e.Op), Tip: report.Printable(tip)}
	if !e.Peer {
		p.Row = RowID(index)
	}
	return p
}

// roof is a ceiling that rises with the given slope until it reaches its height.
func roof(left, right, slope, height float64, class, key string) plot.Line {
	knee := min(max(height/slope, left), right)
	return plot.Line{Class: class, Key: key, Through: []plot.XY{
		{X: left, Y: min(left*slope, height)}, {X: knee, Y: min(knee*slope, height)}, {X: right, Y: min(right*slope, height)},
	}}
}

// kneeRoom is how far past a roof's knee the axis reaches, so that its level part shows.
const kneeRoom = 3

func (r *Results) roofline() *plot.Figure {
	c := r.File.Ceilings
	if c.CopyGBs <= 0 {
		return nil
	}
	chart := plot.Chart{
		Title: "Roofline", Series: r.ops, Also: []float64{kneeRoom * max(c.F32Gflops, c.MatrixGflops) / c.CopyGBs},
		X: plot.Axis{Title: "operations per byte"}, Y: plot.Axis{Title: "FLOP/s", Label: gigaTick},
		Lines: func(left, right float64) []plot.Line {
			lines := []plot.Line{roof(left, right, c.CopyGBs, c.F32Gflops, "roof", "float32 "+flopRate(c.F32Gflops))}
			if c.MatrixGflops > c.F32Gflops {
				lines = append(lines, roof(max(left, c.F32Gflops/c.CopyGBs), right, c.CopyGBs, c.MatrixGflops, "roof upper", "matrix units "+flopRate(c.MatrixGflops)))
			}
			return lines
		},
	}
	idle := 0
	for i := range r.File.Results {
		switch e := &r.File.Results[i]; {
		case !e.Timed() || e.Peer || e.OfModel():
		case e.Work.Flops > 0:
			chart.Points = append(chart.Points, r.point(i, e.Work.Flops/e.Work.Bytes, e.Gflops()))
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
	slope := 1 / (c.DispatchUs * 1e3)
	chart := plot.Chart{
		Title: "Bandwidth", Note: "cases that compute does not limit", Series: r.ops, Also: []float64{kneeRoom * c.CopyGBs / slope},
		X: plot.Axis{Title: "bytes moved by a call", Label: byteTick}, Y: plot.Axis{Title: "bytes per second", Label: func(v float64) string { return byteTick(v * 1e9) }},
		Lines: func(left, right float64) []plot.Line {
			return []plot.Line{roof(left, right, slope, c.CopyGBs, "roof", "copy "+byteRate(c.CopyGBs))}
		},
	}
	for i := range r.File.Results {
		if e := &r.File.Results[i]; e.Timed() && !e.Peer && !e.OfModel() && !r.computeBound(e) {
			chart.Points = append(chart.Points, r.point(i, e.Work.Bytes, e.GBs()))
		}
	}
	return chart.Layout()
}

func samples(e *result.Entry) *plot.Figure {
	chart := plot.Chart{
		Title: "Samples", Note: "in the order taken",
		X: plot.Axis{Title: "sample", Linear: true}, Y: plot.Axis{Title: "time of a call", Linear: true, Label: timeTick},
		Lines: func(left, right float64) []plot.Line {
			return []plot.Line{{Class: "floor", Key: "median", Through: []plot.XY{{X: left, Y: e.MedianUs}, {X: right, Y: e.MedianUs}}}}
		},
	}
	for i, us := range e.SamplesUs {
		chart.Points = append(chart.Points, plot.Point{XY: plot.XY{X: float64(i + 1), Y: us}, Tip: fmt.Sprintf("sample %d: %s", i+1, report.Duration(us))})
	}
	return chart.Layout()
}
