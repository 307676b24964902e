package interp

import "slices"

// lane is a thread's position in a register.
type lane = uint16

// wave is threads that run in step: a workgroup, or one subgroup. Where they part, those that are furthest
// back in the code go on, and the rest are parked until those catch up. So they meet again as early as they can.
type wave struct {
	pc int
	// lanes are the active ones, in order, from low up to high.
	lanes     []lane
	low, high int
	// parked has the nearest last, whose pc is wake.
	parked []parking
	wake   int
	// waitsAt is the barrier that the wave has come to, if any.
	waitsAt *instruction
}

type parking struct {
	pc    int
	lanes []lane
}

func (m *Machine) newWaves() []wave {
	threads := m.Threads()
	size := threads
	if m.dispatch.Order != Together {
		size = m.subgroup
	}
	if m.lanes != nil {
		m.spare = append(m.spare, m.lanes)
	}
	var waves []wave
	for low := 0; low < threads; low += size {
		w := wave{lanes: m.newLanes(), low: low, high: min(low+size, threads), wake: -1}
		for l := w.low; l < w.high; l++ {
			w.lanes = append(w.lanes, lane(l))
		}
		waves = append(waves, w)
	}
	if m.dispatch.Order == Backwards {
		slices.Reverse(waves)
	}
	return waves
}

func (m *Machine) newLanes() []lane {
	last := len(m.spare) - 1
	if last < 0 {
		return make([]lane, 0, m.high-m.low)
	}
	lanes := m.spare[last][:0]
	m.spare = m.spare[:last]
	return lanes
}

func (m *Machine) activate(lanes []lane) {
	m.lanes, m.low, m.high = lanes, int(lanes[0]), int(lanes[len(lanes)-1])+1
}

// merge joins two lists of lanes, and uses them up.
func (m *Machine) merge(a, b []lane) []lane {
	all := m.newLanes()
	m.spare = append(m.spare, a, b)
	for len(a) > 0 && len(b) > 0 {
		if a[0] > b[0] {
			a, b = b, a
		}
		n := 1
		for n < len(a) && a[n] < b[0] {
			n++
		}
		all, a = append(all, a[:n]...), a[n:]
	}
	return append(append(all, a...), b...)
}

func (m *Machine) park(lanes []lane, pc int) {
	i := len(m.parked)
	for i > 0 && m.parked[i-1].pc < pc {
		i--
	}
	if i > 0 && m.parked[i-1].pc == pc {
		m.parked[i-1].lanes = m.merge(m.parked[i-1].lanes, lanes)
	} else {
		m.parked = slices.Insert(m.parked, i, parking{pc, lanes})
	}
	m.wake = m.parked[len(m.parked)-1].pc
}

func (m *Machine) unpark() parking {
	last := len(m.parked) - 1
	p := m.parked[last]
	m.parked, m.wake = m.parked[:last], -1
	if last > 0 {
		m.wake = m.parked[last-1].pc
	}
	return p
}

func (m *Machine) rejoin() { m.activate(m.merge(m.lanes, m.unpark().lanes)) }

func jump(m *Machine, in *instruction) {
	m.pc = int(in.n)
	if m.wake >= 0 && m.wake < m.pc {
		m.park(m.lanes, m.pc)
		next := m.unpark()
		m.pc = next.pc
		m.activate(next.lanes)
	}
}

// repeat begins the next turn of a loop.
func repeat(m *Machine, in *instruction) {
	m.pc = int(in.n)
	m.poll()
	if m.stalls > maxStalls {
		m.reportStall()
	}
}

// branch sends the threads whose condition is false to the target.
func branch(m *Machine, in *instruction) {
	if doubts := m.doubtsOf(in.a); doubts != nil {
		m.reachedBy(doubts, in, "decides a branch")
	}
	m.part(in, m.row(in.a))
}

// branchUnlessDoubtful keeps the threads whose condition is in grave doubt, and does not count that as a branch.
func branchUnlessDoubtful(m *Machine, in *instruction) {
	condition := m.row(in.a)
	if doubts := m.doubtsOf(in.a); doubts != nil {
		condition = slices.Clone(condition)
		for _, l := range m.lanes {
			if m.watch.isGrave(doubts[l]) {
				condition[l] = 1
			} else if doubts[l].bits != 0 {
				m.watch.reached(doubts[l], "decides a branch at "+m.sites[in.site].String())
				doubts[l] = doubt{}
			}
		}
	}
	m.part(in, condition)
}

func (m *Machine) part(in *instruction, condition []uint32) {
	staying := 0
	for _, l := range m.lanes {
		staying += int(condition[l])
	}
	switch staying {
	case len(m.lanes):
		return
	case 0:
		jump(m, in)
		return
	}
	stay, leave := m.lanes[:0], m.newLanes()
	for _, l := range m.lanes {
		if condition[l] != 0 {
			stay = append(stay, l)
		} else {
			leave = append(leave, l)
		}
	}
	m.park(leave, int(in.n))
	m.activate(stay)
}

// What a barrier orders.
const (
	ordersWorkgroup = iota + 1
	ordersStorage
	ordersTextures
)

const notUniform = "only some threads of the workgroup come to this barrier"

func barrier(m *Machine, in *instruction) {
	m.waitsAt, m.paused = in, true
	if len(m.parked) > 0 {
		m.fail(in, notUniform)
	}
}

// passBarrier lets the waves go on, and reports whether they were at a barrier and not at their end.
func (m *Machine) passBarrier(waves []wave) bool {
	var at *instruction
	for _, w := range waves {
		if w.waitsAt != nil {
			at = w.waitsAt
		}
	}
	if at == nil {
		return false
	}
	for i := range waves {
		if waves[i].waitsAt != at {
			m.fail(at, notUniform)
		}
		waves[i].waitsAt = nil
	}
	if m.watch != nil {
		m.order(at.n)
	}
	if profile := m.dispatch.Profile; profile != nil {
		profile.at(m.sites[at.site]).Barriers++
	}
	return true
}
