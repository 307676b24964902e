package wgsl

import (
	"slices"
	"strconv"
)

// Module is what a shader declares at its top level.
type Module struct {
	Enables []string
	Buffers []Buffer
	// Overrides has each one's @id if it has one, and else its name, as WebGPU wants them.
	// It has "" for an @id that cannot be worked out.
	Overrides []string
	Entries   []string

	declared map[string]declaration
}

// Buffer is a variable that a binding fills.
type Buffer struct {
	Name           string
	Group, Binding int
	Uniform        bool
	Writable       bool
}

type declaration struct {
	keyword, name string
	attributes    map[string]cursor // with their arguments
	space         []string          // as in var<storage, read>
	rest          cursor            // all that follows the name
}

// Parse reads a shader's declarations, and passes over what it does not understand.
func Parse(code string) *Module { return parse(Scan(code)) }

func parse(c cursor) *Module {
	m := &Module{declared: map[string]declaration{}}
	var inOrder []declaration
	for !c.done() {
		switch d := readDeclaration(&c); d.keyword {
		case "enable":
			for !d.rest.done() {
				m.Enables = append(m.Enables, d.rest.through(",").peek().Text)
			}
		case "const", "override", "var", "fn", "alias", "struct":
			m.declared[d.name], inOrder = d, append(inOrder, d)
		}
	}
	top := m.scope(nil)
	for _, d := range inOrder {
		m.add(d, top)
	}
	return m
}

func readDeclaration(c *cursor) declaration {
	d := declaration{attributes: map[string]cursor{}}
	for c.accept("@") {
		name := c.take().Text
		if d.attributes[name] = nil; c.accept("(") {
			d.attributes[name] = c.through(")")
		}
	}
	switch d.keyword = c.take().Text; d.keyword {
	case "fn", "struct":
		d.name = c.take().Text
		start := *c
		c.through("{")
		c.through("}")
		d.rest = start[:len(start)-len(*c)]
	case "const", "override", "var", "alias":
		d.name, d.space = c.variable()
		d.rest = c.until(";", "@") // so that a missing semicolon does not hide what follows
	case "enable":
		d.rest = c.through(";")
	}
	return d
}

func (m *Module) add(d declaration, top *scope) {
	attribute := func(name string) (int, bool) {
		arguments := d.attributes[name]
		v := evaluate(arguments.until(","), top.lookup)
		return int(v.number), v.isInteger()
	}
	_, isEntry := d.attributes["compute"]
	_, hasID := d.attributes["id"]
	switch {
	case d.keyword == "fn" && isEntry:
		m.Entries = append(m.Entries, d.name)
	case d.keyword == "override" && hasID:
		key := ""
		if id, known := attribute("id"); known {
			key = strconv.Itoa(id)
		}
		m.Overrides = append(m.Overrides, key)
	case d.keyword == "override":
		m.Overrides = append(m.Overrides, d.name)
	case d.keyword == "var" && len(d.space) > 0:
		group, hasGroup := attribute("group")
		if binding, hasBinding := attribute("binding"); hasGroup && hasBinding {
			m.Buffers = append(m.Buffers, Buffer{d.name, group, binding, d.space[0] == "uniform", slices.Contains(d.space, "read_write")})
		}
	}
}

// Declares reports whether the shader has this name at its top level.
func (m *Module) Declares(name string) bool {
	_, ok := m.declared[name]
	return ok
}

// UsedBy lists the buffers that an entry point, or any function that it calls, mentions.
func (m *Module) UsedBy(entry string) []Buffer {
	reached := m.reachedFrom(entry)
	return slices.DeleteFunc(slices.Clone(m.Buffers), func(b Buffer) bool { return !reached[b.Name] })
}

func (m *Module) reachedFrom(entry string) map[string]bool {
	reached := map[string]bool{}
	var visit func(name string)
	visit = func(name string) {
		if reached[name] {
			return
		}
		if reached[name] = true; m.declared[name].keyword != "fn" {
			return
		}
		for c, previous := m.declared[name].rest, ""; !c.done(); {
			t := c.take()
			// A member, or a name that is being declared, is no use.
			if t.Kind == Name && !slices.Contains([]string{".", "let", "var", "const"}, previous) && c.peek().Text != ":" {
				visit(t.Text)
			}
			previous = t.Text
		}
	}
	visit(entry)
	return reached
}
