package interp

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"example.com/wgslbench/internal/wgsl"
	"example.com/wgslbench/internal/wgsl/scalar"
	"example.com/wgslbench/internal/wgsl/types"
)

// subgroups gives the first lane of each subgroup that has active ones, and those.
func (m *Machine) subgroups() iter.Seq2[int, []lane] { return m.runsOf(m.subgroup) }

// runsOf divides the active lanes at each multiple of a size.
func (m *Machine) runsOf(size int) iter.Seq2[int, []lane] {
	return func(yield func(int, []lane) bool) {
		for rest := m.lanes; len(rest) > 0; {
			first := int(rest[0]) / size * size
			n, _ := slices.BinarySearch(rest, lane(first+size))
			if !yield(first, rest[:n]) {
				return
			}
			rest = rest[n:]
		}
	}
}

var reductions = map[string]scalar.Op{
	"Add": scalar.Add, "Mul": scalar.Multiply, "Min": scalar.Min, "Max": scalar.Max,
	"And": scalar.And, "Or": scalar.Or, "Xor": scalar.Xor, "All": scalar.And, "Any": scalar.Or,
}

// sources tell each exchange which lane of its subgroup a thread reads, from its own, the first active one, and the second argument.
var sources = map[string]func(own, first, x int64) int64{
	"subgroupBroadcastFirst": func(_, first, _ int64) int64 { return first },
	"subgroupBroadcast":      func(_, _, x int64) int64 { return x },
	"subgroupShuffle":        func(_, _, x int64) int64 { return x },
	"subgroupShuffleXor":     func(own, _, x int64) int64 { return own ^ x },
	"subgroupShuffleUp":      func(own, _, x int64) int64 { return own - x },
	"subgroupShuffleDown":    func(own, _, x int64) int64 { return own + x },
	"quadBroadcast":          func(own, _, x int64) int64 { return own&^3 + x },
	"quadSwapX":              func(own, _, _ int64) int64 { return own ^ 1 },
	"quadSwapY":              func(own, _, _ int64) int64 { return own ^ 2 },
	"quadSwapDiagonal":       func(own, _, _ int64) int64 { return own ^ 3 },
}

func (c *compiler) subgroupFunction(e *types.Expr) []register {
	args := [2][]register{{zero}, {zero}}
	for i, arg := range e.Args {
		args[i] = c.value(arg)
	}
	c.locate(e.Line)
	c.noteSubgroups()
	var run func(*Machine, *instruction)
	switch {
	case e.Name == "subgroupElect":
		run = elect
	case e.Name == "subgroupBallot":
		run = ballot
	case sources[e.Name] != nil:
		run = exchangeLanes(e.Name)
	default:
		run = reduce(strings.TrimPrefix(e.Name, "subgroup"), e.Type.Kind)
	}
	results := series(c.take(e.Type.Scalars), e.Type.Scalars)
	for i, dst := range results {
		c.emit(instruction{run: run, dst: dst, a: args[0][i%len(args[0])], b: args[1][0], n: int32(i)})
	}
	return results
}

// noteSubgroups keeps the line of the first subgroup function.
func (c *compiler) noteSubgroups() {
	c.UsesSubgroups = true
	if c.subgroupSite == nil {
		c.subgroupSite = new(c.site)
	}
}

// FirstSubgroupUse is the line of the shader's first subgroup function, or else that of its entry point.
func (s *Shader) FirstSubgroupUse() wgsl.Origin {
	if s.subgroupSite == nil {
		return s.sites[0]
	}
	return s.sites[*s.subgroupSite]
}

func elect(m *Machine, in *instruction) {
	clear(m.span(in.dst))
	m.trust(in.dst)
	for _, lanes := range m.subgroups() {
		m.row(in.dst)[lanes[0]] = 1
	}
}

// ballot makes word n of the result.
func ballot(m *Machine, in *instruction) {
	votes, results := m.row(in.a), m.row(in.dst)
	m.trust(in.dst)
	for first, lanes := range m.subgroups() {
		word, d := uint32(0), doubt{}
		for _, l := range lanes {
			if bit := int(l) - first - 32*int(in.n); bit >= 0 && bit < 32 {
				vote := m.doubtAt(in.a, l)
				vote.bits = vote.bits & 1 << bit
				word, d = word|votes[l]<<bit, m.watch.graver(d, vote)
			}
		}
		for _, l := range lanes {
			results[l] = word
			m.setDoubt(in.dst, l, d)
		}
	}
}

func exchangeLanes(name string) func(*Machine, *instruction) {
	source := sources[name]
	return func(m *Machine, in *instruction) {
		values, arguments, results := m.row(in.a), m.row(in.b), m.row(in.dst)
		m.trust(in.dst)
		for first, lanes := range m.subgroups() {
			for _, l := range lanes {
				within := source(int64(int(l)-first), int64(int(lanes[0])-first), int64(arguments[l]))
				from := lane(int64(first) + within)
				isActive := within >= 0 && within < int64(m.subgroup)
				if isActive && len(lanes) < m.subgroup {
					_, isActive = slices.BinarySearch(lanes, from)
				}
				results[l] = 0
				switch {
				case isActive:
					results[l] = values[from]
					m.setDoubt(in.dst, l, m.watch.graver(m.doubtAt(in.a, from), m.doubtAt(in.b, l).whole()))
				case m.watch != nil:
					m.setDoubt(in.dst, l, m.newDoubt(in, Subgroup, func() string {
						return fmt.Sprintf("in subgroups of %d, %s gives %s the value of lane %d, which is not active", m.subgroup, name, m.describe(l, m.group), within)
					}))
				}
			}
		}
		m.work += 8 * int64(len(m.lanes))
	}
}

// reduce makes a reduction or a scan, by its name without "subgroup".
func reduce(name string, k scalar.Kind) func(*Machine, *instruction) {
	name, inclusive := strings.CutPrefix(name, "Inclusive")
	name, exclusive := strings.CutPrefix(name, "Exclusive")
	o := operationOf(reductions[name], k)
	identity := uint32(k.FromInt(int64(truth(o.op == scalar.Multiply))))
	return func(m *Machine, in *instruction) {
		values, results := m.row(in.a), m.row(in.dst)
		m.trust(in.dst)
		set := func(l lane, value uint32, d doubt) {
			results[l] = value
			m.setDoubt(in.dst, l, d)
		}
		for _, lanes := range m.subgroups() {
			total, d := identity, doubt{}
			for i, l := range lanes {
				if exclusive {
					set(l, total, d)
				}
				if i == 0 {
					total, d = values[l], m.doubtAt(in.a, l)
				} else {
					d = m.watch.spread(o, [3]uint32{total, values[l]}, [3]doubt{d, m.doubtAt(in.a, l)})
					total = uint32(o.one(uint64(total), uint64(values[l]), 0))
				}
				if inclusive {
					set(l, total, d)
				}
			}
			for i := 0; i < len(lanes) && !inclusive && !exclusive; i++ {
				set(lanes[i], total, d)
			}
		}
		m.work += 16 * int64(len(m.lanes))
	}
}
