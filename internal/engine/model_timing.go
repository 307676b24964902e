package engine

import (
	"example.com/wgslbench/internal/engine/timing"
	"example.com/wgslbench/internal/result"
)

// time times the assignments' steps and the peer's in alternation, and then each assignment's calls. The peer may be nil.
func (m *modelRun) time(assignments []*assignment, peer *peerStep) {
	var timed []*assignment
	b := &bench{device: m.Device}
	for _, a := range assignments {
		switch {
		case !a.deservesTime(m.task):
		case len(a.timed.steps) == 0:
			a.Notes = append(a.Notes, "the step needs no dispatch, so there is no time")
		default:
			timed, b.subjects = append(timed, a), append(b.subjects, a.timed.costed.subject())
		}
	}
	withPeer := peer != nil && peer.isOpen()
	if withPeer {
		b.subjects = append(b.subjects, peer.costed.subject())
	}
	measurements, err := m.measureCaught(b)
	if err != nil {
		m.each(timed, func(*assignment) error { return err })
		return
	}
	for i, a := range timed {
		a.setTime(measurements[i])
	}
	if withPeer {
		peer.setTime(measurements[len(timed)])
	}
	m.each(timed, func(a *assignment) error {
		calls := make([]int, len(a.Nodes))
		for i, node := range a.Nodes {
			calls[i] = node.Call
		}
		return m.timeParts(a.timed, calls, &a.Entry)
	})
}

// measureCaught takes the times that are reported.
func (h *harness) measureCaught(b *bench) (measurements []timing.Measurement, err error) {
	err = h.Catch(func() (err error) {
		measurements, err = h.measureBench(b, timing.Thorough)
		return err
	})
	return measurements, err
}

// timeParts times the host's work, and then all the nodes of each call back to back, so that
// each reads its own weights, as in the step. CallOf has each node's call, or -1 for none.
func (h *harness) timeParts(step *timedStep, callOf []int, e *result.Entry) (err error) {
	whole := step.costed
	if e.Model.HostUs, err = h.timeHost(whole, e.MedianUs); err != nil {
		return err
	}
	ofCall, counts := make([]costedProgram, len(e.Model.Calls)), make([]int, len(e.Model.Calls))
	for node, call := range callOf {
		first, end := step.span(node)
		if call >= 0 && first < end {
			p := &ofCall[call]
			p.commands, p.costs = append(p.commands, whole.commands[first:end]...), append(p.costs, whole.costs[first:end]...)
			counts[call]++
		}
	}
	var calls []int
	b := &bench{device: h.Device}
	for call, p := range ofCall {
		if counts[call] > 0 {
			calls, b.subjects = append(calls, call), append(b.subjects, p.subject())
		}
	}
	measurements, err := h.measureBench(b, timing.Quick)
	for i, measured := range measurements {
		e.Model.Calls[calls[i]].MedianUs = timing.Summarize(measured.SamplesUs).Median / float64(counts[calls[i]])
	}
	return err
}
