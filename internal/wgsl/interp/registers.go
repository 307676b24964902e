package interp

// The instructions here move n registers.

func zeroRegisters(m *Machine, in *instruction) {
	for i := range register(in.n) {
		clear(m.span(in.dst + i))
		m.trust(in.dst + i)
	}
	m.work += int64(in.n) * 8
}

// copyRegisters fills new registers, whose idle lanes do not matter.
func copyRegisters(m *Machine, in *instruction) {
	for i := range register(in.n) {
		copy(m.span(in.dst+i), m.span(in.a+i))
		if !m.anyDoubt {
			continue
		}
		m.trust(in.dst + i)
		if doubts := m.doubtsOf(in.a + i); doubts != nil {
			for _, l := range m.lanes {
				m.setDoubt(in.dst+i, l, doubts[l])
			}
		}
	}
	m.work += int64(in.n)*8 - int64(m.high-m.low)*3/4
}

// assignRegisters changes only the active lanes of a variable.
func assignRegisters(m *Machine, in *instruction) {
	for i := range register(in.n) {
		to, from := m.row(in.dst+i), m.row(in.a+i)
		if len(m.lanes) == m.high-m.low {
			copy(to[m.low:m.high], from[m.low:m.high])
		} else {
			for _, l := range m.lanes {
				to[l] = from[l]
			}
		}
		if m.doubtsOf(in.dst+i) != nil || m.doubtsOf(in.a+i) != nil {
			for _, l := range m.lanes {
				m.setDoubt(in.dst+i, l, m.doubtAt(in.a+i, l))
			}
		}
	}
	m.work += int64(in.n) * 8
}

// gather reads from the registers at b, plus each thread's own distance in a.
func gather(m *Machine, in *instruction) {
	distance := m.row(in.a)
	for i := range register(in.n) {
		to := m.row(in.dst + i)
		for _, l := range m.lanes {
			to[l] = m.row(in.b + i + register(distance[l]))[l]
		}
		if !m.anyDoubt {
			continue
		}
		m.trust(in.dst + i)
		for _, l := range m.lanes {
			m.setDoubt(in.dst+i, l, m.readThrough(m.doubtAt(in.a, l), m.doubtAt(in.b+i+register(distance[l]), l)))
		}
	}
	m.work += int64(in.n) * int64(len(m.lanes))
}

// scatter writes from the registers at b to those at dst, plus each thread's own distance in a.
func scatter(m *Machine, in *instruction) {
	distance := m.row(in.a)
	for _, l := range m.lanes {
		if m.anyDoubt && !m.mayWrite(in, l) {
			continue
		}
		for i := range register(in.n) {
			to := in.dst + i + register(distance[l])
			m.row(to)[l] = m.row(in.b + i)[l]
			m.setDoubt(to, l, m.doubtAt(in.b+i, l))
		}
	}
	m.work += int64(in.n) * int64(len(m.lanes)) * 2
}
