// Package plot lays out charts. Every position is a percentage of the plotting
// area, so that a figure fills any width while its text keeps its size.
package plot

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/wgslbench/internal/lists"
)

// Styles is the number of series that differ in colour or shape. The first Colours differ in both, and the last of those is grey.
const Styles, Colours = 16, 8

// XY is a pair of values.
type XY struct{ X, Y float64 }

// Point is one measurement.
type Point struct {
	XY
	// Low and High, if set, are an interval around Y.
	Low, High float64
	// Series is its name in the legend.
	Series string
	Tip    string
	// Row is the ID of the table row that the point stands for, if any.
	Row string
}

// Line joins values.
type Line struct {
	Through []XY
	// Class is its style.
	Class string
	// Series, if set, gives it the colour of that series' points.
	Series string
	// Key is its name in the legend.
	Key string
}

// Chart is what to draw.
type Chart struct {
	Title, Note string
	X, Y        Axis
	Points      []Point
	// Series fixes the first styles, so that several charts can agree on them.
	Series []string
	// Lines is given the ends of the X axis, which spans the points and Also. The Y axis spans the lines too.
	Lines func(left, right float64) []Line
	// Also lists values that the X axis must reach.
	Also []float64
}

// Figure is a chart that has been laid out.
type Figure struct {
	Title, Note    string
	XTitle, YTitle string
	XTicks, YTicks []Tick
	Segments       []Segment
	Marks          []Mark
	Legend         []Key
	// Keyed are the lines that the legend names.
	Keyed []Line
}

// Tick is a labelled place on an axis.
type Tick struct{ At, Text string }

// Segment is a straight piece of a line.
type Segment struct{ X1, Y1, X2, Y2, Class string }

// Mark is a point in its place.
type Mark struct {
	X, Y     string
	Style    int
	Tip, Row string
	// Side is where the tip has room: "left" or "right".
	Side string
}

// Key is an item of the legend.
type Key struct {
	Name  string
	Style int
}

// Layout returns nil if the axes can show none of the points.
func (c Chart) Layout() *Figure {
	var points []Point
	var xs, ys []float64
	for _, p := range c.Points {
		if c.shows(p.XY) {
			points, xs, ys = append(points, p), append(xs, p.X), append(ys, p.Y)
		}
	}
	if points == nil {
		return nil
	}
	for _, v := range c.Also {
		if c.X.shows(v) {
			xs = append(xs, v)
		}
	}
	x := c.X.fit(xs)
	points, note := c.thin(points, x, c.Y.fit(ys))
	lines := c.lines(x, points)
	for _, line := range lines {
		for _, p := range line.Through {
			ys = append(ys, p.Y)
		}
	}
	y := c.Y.fit(ys)

	f := &Figure{Title: c.Title, Note: note, XTitle: c.X.Title, YTitle: c.Y.Title}
	across := func(v float64) string { return percent(x.at(v)) }
	down := func(v float64) string { return percent(1 - y.at(v)) }
	f.XTicks, f.YTicks = x.labelled(across), y.labelled(down)
	styles := c.styles(f, points)
	for _, line := range lines {
		if line.Series != "" {
			line.Class += " s" + strconv.Itoa(styles[line.Series])
		}
		for i, to := range line.Through[1:] {
			from := line.Through[i]
			f.Segments = append(f.Segments, Segment{across(from.X), down(from.Y), across(to.X), down(to.Y), line.Class})
		}
		if line.Key != "" {
			f.Keyed = append(f.Keyed, line)
		}
	}
	for _, p := range points {
		m := Mark{X: across(p.X), Y: down(p.Y), Style: styles[p.Series], Tip: p.Tip, Row: p.Row, Side: "right"}
		if x.at(p.X) > 0.5 {
			m.Side = "left"
		}
		f.Marks = append(f.Marks, m)
	}
	return f
}

// mostMarks keeps a figure small and quick to draw, however many points it is given.
const mostMarks = 400

// thin keeps one point in each square of a grid that is just coarse enough, so that outliers stay. It also gives the figure's note.
func (c Chart) thin(points []Point, x, y scale) ([]Point, string) {
	if len(points) <= mostMarks {
		return points, c.Note
	}
	for squares := 100.0; len(points) > mostMarks; squares *= 0.8 {
		taken := map[[2]int]bool{}
		points = slices.DeleteFunc(points, func(p Point) bool {
			square := [2]int{int(x.at(p.X) * squares), int(y.at(p.Y) * squares)}
			hidden := taken[square]
			taken[square] = true
			return hidden
		})
	}
	return points, strings.TrimPrefix(c.Note+"; close points are drawn as one", "; ")
}

func (c Chart) shows(p XY) bool { return c.X.shows(p.X) && c.Y.shows(p.Y) }

// lines gives the chart's lines and the points' intervals, less what the axes cannot show.
func (c Chart) lines(x scale, points []Point) (shown []Line) {
	var lines []Line
	if c.Lines != nil && x.Linear {
		lines = c.Lines(x.low, x.high)
	} else if c.Lines != nil {
		lines = c.Lines(math.Pow(10, x.low), math.Pow(10, x.high))
	}
	for _, p := range points {
		if p.High > p.Low {
			lines = append(lines, Line{Through: []XY{{p.X, p.Low}, {p.X, p.High}}, Class: "interval"})
		}
	}
	for _, line := range lines {
		line.Through = lists.Filter(line.Through, c.shows)
		if len(line.Through) > 1 {
			shown = append(shown, line)
		}
	}
	return shown
}

// styles numbers the series, and lists in the legend those that have a point.
func (c Chart) styles(f *Figure, points []Point) map[string]int {
	styles, listed := map[string]int{}, map[string]bool{"": true}
	assign := func(name string) {
		if _, ok := styles[name]; !ok {
			styles[name] = len(styles) % Styles
		}
	}
	for _, name := range c.Series {
		assign(name)
	}
	for _, p := range points {
		assign(p.Series)
		if !listed[p.Series] {
			listed[p.Series] = true
			f.Legend = append(f.Legend, Key{p.Series, styles[p.Series]})
		}
	}
	return styles
}

func (s scale) labelled(place func(float64) string) []Tick {
	label := s.Label
	if label == nil {
		label = Short
	}
	return lists.Map(s.ticks(), func(v float64) Tick { return Tick{place(v), label(v)} })
}

func percent(share float64) string { return strconv.FormatFloat(100*share, 'f', 1, 64) + "%" }
