package wgsl

import (
	"regexp"
	"strconv"
	"strings"
)

// Workgroup is what one workgroup of an entry point takes of a device. What cannot be worked out counts as the least it could be.
type Workgroup struct {
	Size [3]int
	// Bytes is its memory, as WebGPU counts it.
	Bytes int
	// Exact says that all could be worked out.
	Exact bool
}

// Threads is the number of invocations.
func (w Workgroup) Threads() int { return w.Size[0] * w.Size[1] * w.Size[2] }

// Workgroup measures an entry point, or the only one if that is "". Overrides are by name or by @id.
func (m *Module) Workgroup(entry string, overrides map[string]float64) Workgroup {
	if entry == "" && len(m.Entries) == 1 {
		entry = m.Entries[0]
	}
	s := &sizer{Module: m, top: m.scopeWith(overrides), layouts: map[string]layout{}, exact: true}
	w := Workgroup{Size: [3]int{1, 1, 1}}
	sizes := m.declared[entry].attributes["workgroup_size"]
	for i := 0; i == 0 || i < 3 && !sizes.done(); i++ {
		w.Size[i] = s.count(sizes.through(","))
	}
	for name := range m.reachedFrom(entry) {
		if d := m.declared[name]; len(d.space) > 0 && d.space[0] == "workgroup" && d.rest.accept(":") {
			w.Bytes += roundUp(s.layoutOf(d.rest).size, 16)
		}
	}
	w.Exact = s.exact
	return w
}

// scopeWith is the top level as a pipeline sees it, where overrides have values too.
func (m *Module) scopeWith(overrides map[string]float64) *scope {
	s := m.scope(nil)
	constant := s.outer
	s.outer = func(name string) value {
		d := m.declared[name]
		if d.keyword != "override" {
			return constant(name)
		}
		s.names[name] = value{} // which ends a circle
		key := name
		if id := evaluate(d.attributes["id"], s.lookup); id.isInteger() {
			key = strconv.Itoa(int(id.number))
		}
		if n, given := overrides[key]; given {
			s.names[name] = value{typ: abstractInt, number: n}
		} else {
			s.names[name] = s.initial(d.rest)
		}
		return s.names[name]
	}
	return s
}

type layout struct{ size, align int }

// sizer lays types out in memory.
type sizer struct {
	*Module
	top     *scope
	layouts map[string]layout // of aliases and structures
	depth   int
	exact   bool
}

// Both are far beyond any device's limit, and keep products and the recursion in bounds.
const mostCount, mostTypeDepth = 1 << 20, 32

func (s *sizer) count(c cursor) int {
	if v := evaluate(c, s.top.lookup); v.isInteger() && v.number >= 1 {
		return int(min(v.number, mostCount))
	}
	s.exact = false
	return 1
}

var vectorOrMatrix = regexp.MustCompile(`^(?:vec|mat([234])x)([234])([fhiu]?)$`)

// layoutOf reads a type from the start of c.
func (s *sizer) layoutOf(c cursor) layout {
	if s.depth++; s.depth > mostTypeDepth {
		c = nil
	}
	defer func() { s.depth-- }()
	name := c.take().Text
	first, second := templateArguments(c)
	switch shape := vectorOrMatrix.FindStringSubmatch(name); {
	case s.Declares(name):
		return s.declaredLayout(s.declared[name])
	case name == "f16":
		return layout{2, 2}
	case name == "atomic" || scalarTypes[name] != unknown:
		return layout{4, 4}
	case name == "array":
		element := s.layoutOf(first)
		return layout{min(roundUp(element.size, element.align), mostCount) * s.count(second), element.align}
	case shape != nil:
		scalar, rows := 4, int(shape[2][0]-'0')
		if shape[3] == "h" || shape[3] == "" && s.layoutOf(first).size == 2 {
			scalar = 2
		}
		column := layout{rows * scalar, roundUp(rows, 2) * scalar}
		if columns, err := strconv.Atoi(shape[1]); err == nil {
			return layout{columns * column.align, column.align}
		}
		return column
	}
	s.exact = false
	return layout{1, 1}
}

func (s *sizer) declaredLayout(d declaration) layout {
	if known, ok := s.layouts[d.name]; ok {
		return known
	}
	whole := layout{align: 1}
	s.layouts[d.name] = whole // which ends a circle
	if d.rest.accept("=") {
		whole = s.layoutOf(d.rest)
	} else {
		d.rest.accept("{")
		members := d.rest.through("}")
		s.exact = s.exact && !strings.Contains(members.String(), "@") // @size and @align only add
		for members.through(":"); !members.done(); members.through(":") {
			member := s.layoutOf(members)
			whole = layout{roundUp(whole.size, member.align) + member.size, max(whole.align, member.align)}
		}
		whole.size = roundUp(whole.size, whole.align)
	}
	s.layouts[d.name] = whole
	return whole
}

// templateArguments finds the type and the count between the angle brackets at the start of c.
func templateArguments(c cursor) (first, second cursor) {
	if !c.accept("<") {
		return nil, nil
	}
	first = c
	for depth := 1; depth > 0 && !c.done(); {
		c.until("<", ">", ">>", ",")
		switch stop := c.take().Text; {
		case stop == "<":
			depth++
		case stop == "," && depth == 1:
			return first, c.until(">", ">>", ",")
		case stop != ",":
			depth -= len(stop)
		}
	}
	return first, nil
}

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }
