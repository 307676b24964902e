package view

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/recording"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/report/plot"
	"example.com/wgslbench/internal/result"
)

// Model is where the time of a model's step goes.
type Model struct {
	Tiles             []Tile
	Operators, Layers []Part
	// Calls has the slowest first. More counts those that are left out.
	Calls   []Call
	More    int
	Culprit *Culprit

	// A recording has shaders for operators, and dispatches for nodes.
	OfRecording bool
	// Editable is its RecordingKey, if its shaders lead to the editor.
	Editable string
}

// Part is some of a step's nodes: those of an operator, or of a layer.
type Part struct {
	Name, Count, Time, Share string
	// Style is an operator's.
	Style  int
	Pieces []Piece
	Uses   []Use
	// More counts the uses that are left out.
	More   int
	Broken bool
	// Open unfolds it although nothing in it is broken.
	Open bool
	// us has a layer's time by operator.
	us map[string]float64
}

// Piece is an operator's length in a part's bar.
type Piece struct {
	Style      int
	Width, Tip string
}

// Use is a line of a part, which leads to a call unless ID is empty.
type Use struct {
	ID, Name, Detail, Remark, Time string
	Style                          int
	// Status is set if it did not pass.
	Status result.Status
}

// Call is one distinct call of a step.
type Call struct {
	ID, Op, Variant, Shapes string
	// Shader is the file of a recording's.
	Shader string
	Style  int
	// Each is how often it is made, and how long it takes. Total is their product, and Lost the part of that above its floor.
	Each, Total, Lost string
	Share, Bar        string
	Case, Timing      []Fact
	Steps             []Step
}

// The most that a model's view lists, which keeps one of 10,000 nodes quick to show.
const mostCalls, mostLayers, mostUses = 80, 200, 60

// breakdown is a model's entry while it is laid out.
type breakdown struct {
	*result.Model
	// ids has the ID of each call that is listed.
	ids         map[int]string
	shares      []result.OperatorShare
	totalUs     float64
	ofRecording bool
}

func newModel(e *result.Entry, rowID string) *Model {
	if e.Model == nil {
		return nil
	}
	shares := e.Model.ByOperator()
	b := &breakdown{Model: e.Model, ids: map[int]string{}, shares: shares, ofRecording: e.Op == recording.Op}
	b.totalUs = lists.Sum(shares, func(s result.OperatorShare) float64 { return s.Us })
	m, order := &Model{Tiles: modelTiles(e), OfRecording: b.ofRecording}, b.order()
	for _, i := range order[:min(len(order), mostCalls)] {
		b.ids[i] = rowID + "-call-" + strconv.Itoa(i)
		m.Calls = append(m.Calls, b.call(i))
	}
	m.More = len(order) - len(m.Calls)
	m.Operators = lists.Map(shares, func(s result.OperatorShare) Part { return b.operator(s, order) })
	m.Layers, m.Culprit = b.layers(), b.culprit()
	if b.ofRecording && len(m.Layers) == 1 {
		m.Layers[0].Open = true
	}
	return m
}

func broken(n result.ModelNode) bool { return n.Status == result.Fail || n.Status == result.Error }

func modelTiles(e *result.Entry) (t tiles) {
	m := e.Model
	t.addIf(e.Timed(), "Step", report.Duration(e.MedianUs), "GPU time")
	t.addIf(e.TokensPerSecond() > 0, "Tokens a second", tokenRate(e), report.Count(m.Tokens, "token")+" a step")
	t.addIf(e.Timed() && e.FloorUs > 0, "Floor", report.Duration(e.FloorUs), report.Share(e)+" of the time")
	origin := "for " + report.Count(len(m.Nodes), "node")
	if e.Op == recording.Op {
		origin = "of " + report.Count(len(m.ByOperator()), "shader")
	}
	t.addIf(m.Dispatches > 0, "Dispatches", report.Grouped(m.Dispatches), origin)
	t.addIf(m.GPUBytes > 0, "GPU memory", report.Bytes(float64(m.GPUBytes)), "weights included")
	t.addIf(m.HostUs > 0, "Host time", report.Duration(m.HostUs), "to encode and submit")
	return t
}

func tokenRate(e *result.Entry) string {
	if rate := e.TokensPerSecond(); rate < 1000 {
		return report.Digits(rate)
	}
	return report.Grouped(int(e.TokensPerSecond()))
}

// order has the calls' indices: any that went wrong, and then from the slowest down.
func (b *breakdown) order() []int {
	order, wentWrong := lists.Indices(len(b.Calls)), lists.Filter(b.Nodes, broken)
	slices.SortStableFunc(order, func(x, y int) int { return cmp.Compare(b.Calls[y].TotalUs(), b.Calls[x].TotalUs()) })
	return firstThose(order, func(call int) bool {
		return slices.ContainsFunc(wentWrong, func(n result.ModelNode) bool { return n.Call == call })
	})
}

// style goes by an operator's share. The least ones all have the last style, which is grey.
func (b *breakdown) style(op string) int {
	if i := slices.IndexFunc(b.shares, func(s result.OperatorShare) bool { return s.Op == op }); i >= 0 {
		return min(i, plot.Colours-1)
	}
	return plot.Colours - 1
}

// duration is empty for a time that was not taken.
func duration(us float64) string {
	if us <= 0 {
		return ""
	}
	return report.Duration(us)
}

// count takes a model's noun. A recording has only dispatches to count.
func (b *breakdown) count(n int, noun string) string {
	if b.ofRecording {
		noun = "dispatch"
	}
	return report.Count(n, noun)
}

func (b *breakdown) share(us float64) string {
	if us <= 0 {
		return ""
	}
	return report.Percent(us / b.totalUs)
}

func (b *breakdown) call(index int) Call {
	c := &b.Calls[index]
	e := &result.Entry{MedianUs: c.MedianUs, FloorUs: c.FloorUs, Work: c.Work, ShaderHash: c.ShaderHash, Plan: c.Plan}
	v := Call{
		ID: b.ids[index], Op: report.Printable(c.Case.Op), Variant: report.Printable(c.Variant), Shapes: Shapes(c.Case.Inputs), Style: b.style(c.Case.Op),
		Each: strings.TrimSpace(report.Grouped(c.Count) + " × " + duration(c.MedianUs)), Total: duration(c.TotalUs()),
		Case: tensorFacts(e, c.Case), Timing: timingFacts(e), Steps: steps(e),
	}
	if b.ofRecording {
		v.Shader = c.Case.Name
	}
	if c.Count == 0 {
		v.Each = "once, beforehand"
	}
	if e.Timed() && e.FloorUs > 0 {
		v.Lost, v.Share, v.Bar = duration(c.LostUs()), report.Share(e), width(e.Share())
	}
	return v
}

func (b *breakdown) operator(s result.OperatorShare, order []int) Part {
	p := Part{Name: report.Printable(s.Op), Count: b.count(s.Count, "call"), Time: duration(s.Us), Share: b.share(s.Us), Style: b.style(s.Op)}
	if s.Us > 0 {
		p.Pieces = []Piece{{Style: p.Style, Width: width(s.Us / b.shares[0].Us)}}
	}
	for _, i := range order {
		if c := &b.Calls[i]; c.Case.Op == s.Op && c.Count > 0 {
			name := cmp.Or(strings.TrimPrefix(report.CallName(c), s.Op+" "), c.Case.Name) // a shader has no tensors
			p.add(Use{ID: b.ids[i], Name: report.Printable(name), Detail: fmt.Sprintf("%d × %s", c.Count, report.Printable(c.Variant)), Time: duration(c.TotalUs()), Style: p.Style})
		}
	}
	return p
}

func (p *Part) add(u Use) {
	if len(p.Uses) < mostUses || u.Status != "" {
		p.Uses = append(p.Uses, u)
	} else {
		p.More++
	}
}

func (b *breakdown) use(n *result.ModelNode) Use {
	c := &b.Calls[n.Call]
	u := Use{ID: b.ids[n.Call], Name: report.Printable(cmp.Or(n.Name, "a node without a name")), Detail: report.Printable(c.Case.Op), Time: duration(c.MedianUs), Style: b.style(c.Case.Op)}
	u.Remark = dispatchRemark(*n)
	if len(n.Replaces) > 1 {
		u.Detail += ", in place of " + report.Count(len(n.Replaces), "node")
	}
	if broken(*n) {
		u.Status = n.Status
	}
	return u
}

// layers goes by the nodes' names. A node without a number joins the layer that is running, unless none is left to come.
func (b *breakdown) layers() []Part {
	last := -1
	for i := range b.Nodes {
		if b.Nodes[i].Layer() >= 0 {
			last = i
		}
	}
	var parts []Part
	name := "before"
	for i := range b.Nodes {
		n := &b.Nodes[i]
		switch layer := n.Layer(); {
		case b.Calls[n.Call].Count == 0:
			continue
		case b.ofRecording:
			name = dispatchRange(i, len(b.Nodes))
		case last < 0:
			name = "all nodes"
		case i > last || len(parts) >= mostLayers:
			name = "after"
		case layer >= 0:
			name = "layer " + strconv.Itoa(layer)
		}
		place := slices.IndexFunc(parts, func(p Part) bool { return p.Name == name })
		if place < 0 {
			place, parts = len(parts), append(parts, Part{Name: name, us: map[string]float64{}})
		}
		p := &parts[place]
		p.add(b.use(n))
		p.Broken = p.Broken || broken(*n)
		p.us[b.Calls[n.Call].Case.Op] += b.Calls[n.Call].MedianUs
	}
	b.measure(parts)
	return parts
}

// measure gives each layer its time, and a bar with its operators in the order of their shares of the step.
func (b *breakdown) measure(parts []Part) {
	totals := lists.Map(parts, func(p Part) float64 {
		return lists.Sum(b.shares, func(s result.OperatorShare) float64 { return p.us[s.Op] })
	})
	for i := range parts {
		p := &parts[i]
		p.Count, p.Time, p.Share = b.count(len(p.Uses)+p.More, "node"), duration(totals[i]), b.share(totals[i])
		for _, s := range b.shares {
			if us := p.us[s.Op]; us > 0 {
				p.Pieces = append(p.Pieces, Piece{b.style(s.Op), width(us / slices.Max(totals)), joined(s.Op, duration(us))})
			}
		}
	}
}
