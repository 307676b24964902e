package engine

import "example.com/wgslbench/internal/engine/timing"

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
	var measurements []timing.Measurement
	err := m.Catch(func() (err error) {
		measurements, err = m.measureBench(b, timing.Thorough)
		return err
	})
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
	m.each(timed, m.timeParts)
}

// timeParts times the host's work, and then all the nodes of each call back to back, so that each reads its own weights, as in the step.
func (m *modelRun) timeParts(a *assignment) (err error) {
	whole := a.timed.costed
	if a.Model.HostUs, err = m.timeHost(whole, a.MedianUs); err != nil {
		return err
	}
	ofCall, counts := make([]costedProgram, len(a.calls)), make([]int, len(a.calls))
	for i, node := range a.Nodes {
		first, end := a.timed.span(i)
		p := &ofCall[node.Call]
		p.commands, p.costs = append(p.commands, whole.commands[first:end]...), append(p.costs, whole.costs[first:end]...)
		if !node.Once {
			counts[node.Call]++
		}
	}
	var calls []int
	b := &bench{device: m.Device}
	for call, p := range ofCall {
		if len(p.commands) > 0 {
			calls, b.subjects = append(calls, call), append(b.subjects, p.subject())
		}
	}
	measurements, err := m.measureBench(b, timing.Quick)
	for i, measured := range measurements {
		a.Model.Calls[calls[i]].MedianUs = timing.Summarize(measured.SamplesUs).Median / float64(counts[calls[i]])
	}
	return err
}
