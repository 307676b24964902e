package wgsl

import (
	"slices"
	"strconv"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/wgsl/scalar"
	"example.com/wgslbench/internal/wgsl/syntax"
	"example.com/wgslbench/internal/wgsl/types"
)

// Module is what a shader declares at its top level.
type Module struct {
	Enables []string
	Buffers []Buffer
	// Overrides has each one's @id if it has one, and else its name, as WebGPU wants them.
	// It has "" for an @id that cannot be worked out.
	Overrides []string
	// Unset has those of them that have no default. One of an unknown type counts as a u32.
	Unset   []Word
	Entries []string
	// Errors are the parser's.
	Errors []error

	file    *syntax.File
	checker *types.Checker
}

// Buffer is a variable that a binding fills.
type Buffer struct {
	Name           string
	Group, Binding int
	Uniform        bool
	Writable       bool
}

// Parse reads a shader's declarations, and passes over what it does not understand.
func Parse(code string) *Module {
	file := syntax.Parse(code)
	m := &Module{Enables: file.Enables, Errors: file.Errors, file: file, checker: types.NewChecker(file, types.Config{Loose: true})}
	for _, fn := range types.Entries(file) {
		m.Entries = append(m.Entries, fn.Name)
	}
	for _, d := range file.Declarations {
		if v, isVariable := d.(*syntax.Variable); isVariable {
			m.add(v)
		}
	}
	return m
}

func (m *Module) add(v *syntax.Variable) {
	top := m.checker.Scope()
	switch {
	case v.Keyword == "override":
		m.addOverride(v)
	case len(v.Space) > 0:
		group, hasGroup := top.Attribute(&v.Header, "group")
		binding, hasBinding := top.Attribute(&v.Header, "binding")
		if hasGroup && hasBinding {
			m.Buffers = append(m.Buffers, Buffer{v.Name, group, binding, v.Space[0] == "uniform", slices.Contains(v.Space, "read_write")})
		}
	}
}

func (m *Module) addOverride(v *syntax.Variable) {
	w := Word{Name: v.Name, Kind: scalar.U32}
	if id, known := m.checker.Scope().Attribute(&v.Header, "id"); known {
		w.Name = strconv.Itoa(id)
	} else if v.Attributes.Has("id") {
		w.Name = ""
	}
	m.Overrides = append(m.Overrides, w.Name)
	if v.Value == nil {
		if t := m.TypeOf(v.Name); t != nil {
			w.Kind = t.Kind
		}
		m.Unset = append(m.Unset, w)
	}
}

// Declares reports whether the shader has this name at its top level.
func (m *Module) Declares(name string) bool { return m.checker.Declaration(name) != nil }

// Entry gives the entry point of a name, or for "" the only one. It gives "" if there is no such.
// The methods that take an entry point's name take it so.
func (m *Module) Entry(name string) string {
	if name == "" && len(m.Entries) == 1 {
		return m.Entries[0]
	}
	entry, _ := lists.Find(m.Entries, func(entry string) bool { return entry == name })
	return entry
}

// UsedBy lists the buffers that an entry point, or any function that it calls, uses.
func (m *Module) UsedBy(entry string) []Buffer {
	reached := m.reachedFrom(entry)
	return lists.Filter(m.Buffers, func(b Buffer) bool { return reached[b.Name] })
}

// Handle is a texture or a sampler. Its type is spelt without spaces.
type Handle struct{ Name, Type string }

// Handles lists those that an entry point uses.
func (m *Module) Handles(entry string) []Handle {
	return lists.Map(m.variablesOf(entry, ""), func(v *syntax.Variable) Handle { return Handle{v.Name, syntax.Spell(v.Type)} })
}

// Immediate names the var<immediate> that an entry point uses, or gives "".
func (m *Module) Immediate(entry string) (name string) {
	for _, v := range m.variablesOf(entry, types.InImmediate) {
		name = v.Name
	}
	return name
}

// variablesOf lists the variables of an address space that an entry point uses.
func (m *Module) variablesOf(entry string, space types.Space) (used []*syntax.Variable) {
	reached := m.reachedFrom(entry)
	for _, d := range m.file.Declarations {
		v, isVariable := d.(*syntax.Variable)
		if !isVariable || v.Keyword != "var" || v.Type == nil || !reached[v.Name] {
			continue
		}
		if len(v.Space) == 0 && space == "" || len(v.Space) > 0 && v.Space[0] == string(space) {
			used = append(used, v)
		}
	}
	return used
}

func (m *Module) reachedFrom(entry string) map[string]bool {
	reached := map[string]bool{}
	for queue := []string{m.Entry(entry)}; len(queue) > 0; queue = queue[1:] {
		fn, isFunction := m.checker.Declaration(queue[0]).(*syntax.Function)
		if !isFunction {
			continue
		}
		for name := range fn.Uses {
			if !reached[name] {
				reached[name], queue = true, append(queue, name)
			}
		}
	}
	return reached
}
