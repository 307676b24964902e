package types

import (
	"slices"
	"strconv"

	"example.com/wgslbench/internal/wgsl/scalar"
	"example.com/wgslbench/internal/wgsl/syntax"
)

// The limits keep any shader from taking long, or much memory.
const (
	maxNesting   = 256     // declarations that rest on one another
	maxTypeBytes = 1 << 30 // of one type
	maxScalars   = 1 << 16 // in one value
	maxConstants = 1 << 24 // scalars that constant expressions make, in all
)

// Config is what a shader does not say itself.
type Config struct {
	// Given has the constants that the shader uses but does not declare. It gives nil for any other name.
	Given func(name string) *Expr
	// ForPipeline makes overrides constants, with these values, by name or by @id.
	ForPipeline bool
	Overrides   map[string]float64
	// Loose lets scalars of different kinds meet, and numbers be conditions, as in C. It is for text that no compiler will see.
	Loose bool
}

// Checker checks a file's declarations as they are needed.
type Checker struct {
	Config
	file         *syntax.File
	declarations map[string]syntax.Declaration
	objects      map[string]*object

	globals      []*Variable
	storageLoads []*Expr
	unchecked    []func() // the bodies of functions that are called
	nesting      int
	constants    int
}

// object is what a name means: one of an expression, a type and a function. It is none while it is being worked out.
type object struct {
	expr     *Expr
	typ      *Type
	function *Function
	err      error
}

// NewChecker begins to check a file.
func NewChecker(file *syntax.File, config Config) *Checker {
	c := &Checker{Config: config, file: file, declarations: map[string]syntax.Declaration{}, objects: map[string]*object{}}
	for _, d := range file.Declarations {
		c.declarations[d.Head().Name] = d
	}
	return c
}

// Declaration finds a top-level name, or gives nil.
func (c *Checker) Declaration(name string) syntax.Declaration { return c.declarations[name] }

// Check parses a shader and checks an entry point, or the only one if that is "". Its error is a *syntax.Error.
func Check(code, entry string, overrides map[string]float64) (e *Entry, err error) {
	defer syntax.Catch(&err)
	file := syntax.Parse(code)
	if len(file.Errors) > 0 {
		return nil, file.Errors[0]
	}
	c := NewChecker(file, Config{ForPipeline: true, Overrides: overrides})
	for _, d := range file.Declarations {
		if last := c.declarations[d.Head().Name]; last != d {
			syntax.Fail(last.Line(), "'%s' is declared twice", d.Head().Name)
		}
	}
	for _, assert := range file.Asserts {
		c.Scope().assert(assert)
	}
	return c.entry(c.findEntry(entry)), nil
}

// Entries lists the compute entry points.
func Entries(file *syntax.File) (entries []*syntax.Function) {
	for _, d := range file.Declarations {
		if fn, ok := d.(*syntax.Function); ok && fn.Attributes.Has("compute") {
			entries = append(entries, fn)
		}
	}
	return entries
}

func (c *Checker) findEntry(name string) *syntax.Function {
	entries := slices.DeleteFunc(Entries(c.file), func(fn *syntax.Function) bool { return name != "" && fn.Name != name })
	if len(entries) != 1 {
		syntax.Fail(0, "there must be one @compute function to run, but %d fit", len(entries))
	}
	return entries[0]
}

func (c *Checker) entry(fn *syntax.Function) *Entry {
	e := &Entry{Function: c.Scope().lookup(&syntax.Ident{At: fn.At, Name: fn.Name}).function, WorkgroupSize: c.workgroupSize(fn)}
	e.SubgroupSize = c.Scope().attribute(&fn.Header, "subgroup_size", 0)
	for i := 0; i < len(c.unchecked); i++ { // which grows
		c.unchecked[i]()
	}
	e.Globals, e.StorageLoads = c.globals, c.storageLoads
	return e
}

// WorkgroupSize works out an entry point's attribute.
func (c *Checker) WorkgroupSize(fn *syntax.Function) (size [3]int, err error) {
	defer syntax.Catch(&err)
	return c.workgroupSize(fn), nil
}

func (c *Checker) workgroupSize(fn *syntax.Function) [3]int {
	size, given := [3]int{1, 1, 1}, fn.Attributes["workgroup_size"]
	if len(given) == 0 || len(given) > 3 {
		syntax.Fail(fn.Line(), "%s needs a @workgroup_size of one to three numbers", fn.Name)
	}
	for i, e := range given {
		size[i] = c.Scope().count(e, 1, 1<<20)
	}
	return size
}

// TypeOf is the type that a top-level var holds.
func (c *Checker) TypeOf(v *syntax.Variable) (t *Type, err error) {
	defer syntax.Catch(&err)
	if v.Type == nil {
		syntax.Fail(v.Line(), "%s has no type", v.Name)
	}
	return c.Scope().typeOf(v.Type), nil
}

// global gives the meaning of a top-level name, or nil if it has none.
func (c *Checker) global(name string, line int) *object {
	o, known := c.objects[name]
	d := c.declarations[name]
	switch {
	case known && o != nil && *o == object{}:
		syntax.Fail(line, "'%s' depends on itself", name)
	case known:
	case d != nil:
		o = &object{}
		c.objects[name] = o
		c.nesting++
		*o, o.err = c.declare(d)
		c.nesting--
	case c.Given != nil:
		if value := c.Given(name); value != nil {
			o = &object{expr: value}
		}
		c.objects[name] = o
	}
	return o
}

func (c *Checker) declare(d syntax.Declaration) (o object, err error) {
	defer syntax.Catch(&err)
	if c.nesting > maxNesting {
		syntax.Fail(d.Line(), "declarations rest on one another over %d deep", maxNesting)
	}
	s := c.Scope()
	switch d := d.(type) {
	case *syntax.Alias:
		o.typ = s.typeOf(d.Type)
	case *syntax.Struct:
		o.typ = s.structure(d)
	case *syntax.Function:
		o.function = s.function(d)
	case *syntax.Variable:
		o.expr = s.globalVariable(d)
	}
	return o, nil
}

func (s *Scope) globalVariable(d *syntax.Variable) *Expr {
	switch d.Keyword {
	case "const":
		return s.constantOf(d)
	case "override":
		return s.override(d)
	}
	v := s.variable(d)
	switch space := v.Type.Space; {
	case space == InFunction:
		syntax.Fail(d.Line(), "a var outside a function needs an address space; textures and samplers are not supported")
	case v.Value != nil && (space != InPrivate || v.Value.Form != Constant):
		syntax.Fail(d.Line(), "only a private variable can have an initial value, and it must be constant")
	case space == InStorage || space == InUniform:
		v.Group, v.Binding = s.attribute(&d.Header, "group", -1), s.attribute(&d.Header, "binding", -1)
		if v.Group < 0 || v.Binding < 0 {
			syntax.Fail(d.Line(), "%s needs @group and @binding", d.Name)
		}
	}
	s.globals = append(s.globals, v)
	return &Expr{Form: Use, Type: v.Type, Variable: v}
}

func (s *Scope) override(d *syntax.Variable) *Expr {
	if !s.ForPipeline {
		syntax.Fail(d.Line(), "the override %s has no value yet", d.Name)
	}
	key := d.Name
	if id := s.attribute(&d.Header, "id", -1); id >= 0 {
		key = strconv.Itoa(id)
	}
	value, given := s.Overrides[key]
	if !given {
		return s.concrete(s.constantOf(d))
	}
	var t *Type
	if d.Type != nil {
		t = s.typeOf(d.Type)
	} else {
		t = s.concrete(s.constantOf(d)).Type
	}
	if t.Class != Scalar || !t.Kind.Holds(value) {
		syntax.Fail(d.Line(), "the override %s, of type %s, cannot be %v", d.Name, t, value)
	}
	return Number(t.Kind, value)
}

// function checks a signature, and leaves the body for later, so that calls need no recursion here.
func (s *Scope) function(d *syntax.Function) *Function {
	fn := &Function{Name: d.Name, Line: d.Line()}
	for _, p := range d.Parameters {
		t := s.typeOf(p.Type)
		if !t.Constructible && t.Class != Pointer {
			syntax.Fail(p.Line(), "a parameter cannot have the type %s", t)
		}
		fn.Parameters = append(fn.Parameters, &Variable{Name: p.Name, Line: p.Line(), Type: s.valueType(p.Line(), t), Builtin: builtinOf(p)})
	}
	if d.Result != nil {
		fn.Result = s.constructible(d.Line(), s.typeOf(d.Result))
	}
	s.unchecked = append(s.unchecked, func() { s.body(fn, d.Body) })
	return fn
}

func builtinOf(v *syntax.Variable) string {
	if given := v.Attributes["builtin"]; len(given) == 1 {
		return syntax.Spell(given[0])
	}
	return ""
}

// need fails unless the shader enables an extension.
func (c *Checker) need(line int, extension string) {
	implied := extension == "subgroups" && c.file.Enabled(matrixExtension)
	if !c.Loose && !implied && !c.file.Enabled(extension) {
		syntax.Fail(line, "this needs 'enable %s;'", extension)
	}
}

func (c *Checker) needKind(line int, k scalar.Kind) {
	if k == scalar.F16 {
		c.need(line, "f16")
	}
}
