package runner

import (
	"fmt"
	"maps"
	"slices"

	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/report/wording"
	"example.com/wgslbench/internal/result"
)

// replayEntry joins what the engine found to what was planned. A recording is reported as a model is: its shaders are the calls, and its dispatches the nodes.
func (s *Session) replayEntry(call *op.Call, p *replayPlan, outcome protocol.Outcome) result.Entry {
	r := call.Recording()
	if m := outcome.Model; m != nil {
		for i := range m.Calls {
			p.calls[i].MedianUs = m.Calls[i].MedianUs
		}
		m.Calls = p.calls
		for node, command := range r.Dispatches() {
			m.Nodes[node].Name, m.Nodes[node].Call = fmt.Sprint("dispatch ", node+1), p.Calls[command]
		}
		if outcome.Cause != nil && outcome.Cause.Node != nil {
			at := outcome.Cause.Node
			blamed := p.calls[m.Nodes[at.Index].Call]
			at.Dispatch, at.Name, at.Op, at.Variant = true, m.Nodes[at.Index].Name, blamed.Case.Op, blamed.Variant
		}
	}
	whole := &plan.Plan{Program: program.Program{Steps: slices.Concat(p.Steps...)}}
	locateMessages(outcome.Cause, whole, nil)
	e := s.newEntry(call, p.variant, outcome)
	e.Default, e.FloorUs, e.Work.Limit = p.variant == result.ModelVariant, 0, "" // nothing says what a page's work needs at least
	if e.Model == nil {
		return e
	}
	e.ShaderHash = whole.Hash()
	note := notesOn(&e)
	note(p.replaced > 0, "%s runs %d of the %d dispatches", p.variant, p.replaced, len(e.Model.Nodes))
	note(p.replaced > 0 && s.Tuning != nil, "within a recording, a variant has its default tunables, and not the tuning file's")
	note(s.Dump != nil, "nothing of a recording is dumped; `wgslbench import` writes its shaders with cases, which are")
	note(s.Cache == result.Cold && e.Timed(), "a recording runs on its own buffers, so a cold cache changes nothing")
	for _, extension := range slices.Sorted(maps.Keys(p.dropped)) {
		e.Notes = append(e.Notes, fmt.Sprintf("`enable %s` was dropped where nothing uses it, since this device lacks it", extension))
	}
	if leftOut := wording.LeftOut(r.LeftOut); leftOut != "" && e.Default {
		e.Notes = append(e.Notes, leftOut)
	}
	e.Notes = append(e.Notes, wording.Replay(&e)...)
	return e
}
