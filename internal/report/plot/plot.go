// Package plot lays out charts. Every position is a percentage of the plotting
// area, so that a figure fills any width while its text keeps its size.
package plot

import (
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

// Line joins values, or else keeps a Level across the chart.
type Line struct {
	Through []XY
	Level   float64
	// Slope makes a level a roof, which rises to it. It does not show left of From.
	Slope, From float64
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
	// The X axis spans the points and the knees of roofs. The Y axis spans all lines too.
	Lines []Line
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
	points := lists.Filter(c.Points, func(p Point) bool { return c.shows(p.XY) })
	if points == nil {
		return nil
	}
	xs, ys := lists.Map(points, func(p Point) float64 { return p.X }), lists.Map(points, func(p Point) float64 { return p.Y })
	const kneeRoom = 3 // so that a roof's level part shows
	pastKnees := lists.Map(c.Lines, func(l Line) float64 { return kneeRoom * l.Level / l.Slope })
	x := c.X.fit(append(xs, lists.Filter(pastKnees, c.X.shows)...))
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
	shown := lists.Distinct(lists.Map(points, func(p Point) string { return p.Series }))
	series := lists.Distinct(c.Series, shown)
	style := func(name string) int { return slices.Index(series, name) % Styles }
	for _, name := range shown {
		if name != "" {
			f.Legend = append(f.Legend, Key{name, style(name)})
		}
	}
	for _, line := range lines {
		if line.Series != "" {
			line.Class += " s" + strconv.Itoa(style(line.Series))
		}
		for i, to := range line.Through[1:] {
			from := line.Through[i]
			f.Segments = append(f.Segments, Segment{across(from.X), down(from.Y), across(to.X), down(to.Y), line.Class})
		}
	}
	f.Keyed = lists.Filter(lines, func(l Line) bool { return l.Key != "" })
	for _, p := range points {
		m := Mark{X: across(p.X), Y: down(p.Y), Style: style(p.Series), Tip: p.Tip, Row: p.Row, Side: "right"}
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
	lines := slices.Clone(c.Lines)
	for _, p := range points {
		if p.High > p.Low {
			lines = append(lines, Line{Through: []XY{{p.X, p.Low}, {p.X, p.High}}, Class: "interval"})
		}
	}
	for _, line := range lines {
		line.Through = lists.Filter(line.corners(x.ends()), c.shows)
		if len(line.Through) > 1 {
			shown = append(shown, line)
		}
	}
	return shown
}

// corners gives the values that a line joins, in a chart with these ends.
func (l Line) corners(left, right float64) []XY {
	switch {
	case l.Level == 0:
		return l.Through
	case l.Slope == 0:
		return []XY{{left, l.Level}, {right, l.Level}}
	}
	left = max(left, l.From)
	knee := min(max(l.Level/l.Slope, left), right)
	return lists.Map([]float64{left, knee, right}, func(x float64) XY { return XY{x, min(x*l.Slope, l.Level)} })
}

func (s scale) labelled(place func(float64) string) []Tick {
	label := s.Label
	if label == nil {
		label = Short
	}
	return lists.Map(s.ticks(), func(v float64) Tick { return Tick{place(v), label(v)} })
}

func percent(share float64) string { return strconv.FormatFloat(100*share, 'f', 1, 64) + "%" }
