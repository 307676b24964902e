package scaffold

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/wgsl"
	"example.com/wgslbench/internal/wgsl/scalar"
	"example.com/wgslbench/internal/wgsl/types"
)

// declared is what the front end can tell of a shader, which may have a mistake or be a template.
type declared struct {
	*wgsl.Module
	// entry is the entry point that is to run, and buffers are those that it uses.
	entry   string
	buffers []buffer
	valid   bool
}

type buffer struct {
	wgsl.Buffer
	// kind is its scalar, and width how many of those make one element of its array.
	kind  scalar.Kind
	width int
	// count is its number of scalars, or 0 if the binding gives that.
	count          int
	atomic, loaded bool
}

// parseShader takes the wanted entry point, or else the first that can run.
func parseShader(code, wanted string) *declared {
	d := &declared{Module: wgsl.Parse(code)}
	if len(d.Entries) == 0 {
		return d
	}
	d.entry = append(d.runnable(), d.Entries[0])[0]
	if slices.Contains(d.Entries, wanted) {
		d.entry = wanted
	}
	loaded := map[string]bool{}
	if entry, err := types.Check(code, d.entry, d.placeholders()); err == nil {
		d.valid = true
		for _, reference := range entry.StorageLoads {
			loaded[variableOf(reference)] = true
		}
	}
	for _, used := range d.mayUse(d.entry) {
		b := buffer{Buffer: used, kind: scalar.F32, width: 1, loaded: loaded[used.Name]}
		if t := d.TypeOf(used.Name); t != nil {
			b.describe(t)
		}
		d.buffers = append(d.buffers, b)
	}
	return d
}

// mayUse lists an entry point's buffers. The parser leaves a function at its first mistake, and then it may use any.
func (d *declared) mayUse(entry string) []wgsl.Buffer {
	if len(d.Errors) > 0 {
		return d.Buffers
	}
	return d.UsedBy(entry)
}

// runnable lists the entry points that use no texture or sampler, and write a buffer. A template may declare none.
func (d *declared) runnable() []string {
	writable := func(b wgsl.Buffer) bool { return b.Writable }
	return lists.Filter(d.Entries, func(entry string) bool {
		return len(d.Handles(entry)) == 0 && (slices.ContainsFunc(d.mayUse(entry), writable) || !slices.ContainsFunc(d.Buffers, writable))
	})
}

// describe goes by the last member of a struct, which is the array if it has one.
func (b *buffer) describe(t *types.Type) {
	size, stride := t.Size, 0
	for t.Class == types.Struct || t.Class == types.Array || t.Class == types.Matrix {
		if t.Class == types.Struct {
			t = t.Fields[len(t.Fields)-1].Type
			continue
		}
		if t.Len == 0 {
			size = 0
		}
		stride = cmp.Or(stride, t.Stride())
		t = t.Elem
	}
	b.kind, b.width, b.atomic = t.Kind, cmp.Or(stride, t.Size)/t.Kind.Size(), t.Class == types.Atomic
	b.count = size / t.Kind.Size()
}

// sizesWorkgroup reports whether an override has a say in the number of threads.
func (d *declared) sizesWorkgroup(name string) bool {
	doubled := d.placeholders()
	doubled[name] *= 2
	return d.Workgroup(d.entry, doubled).Size != d.Workgroup(d.entry, d.placeholders()).Size
}

func (d *declared) placeholders() map[string]float64 {
	values := map[string]float64{}
	for _, w := range d.Unset {
		values[w.Name] = 1
	}
	return values
}

// withMistake adds the parser's first complaint to a message, since that may be its cause.
func (d *declared) withMistake(message string) error {
	if len(d.Errors) > 0 {
		return fmt.Errorf("%s (%w)", message, d.Errors[0])
	}
	return errors.New(message)
}

// variableOf follows a reference, through any pointer that a let holds, to its variable.
func variableOf(e *types.Expr) string {
	switch {
	case e.Form != types.Use:
		return variableOf(e.Args[0])
	case e.Variable.Value != nil:
		return variableOf(e.Variable.Value)
	}
	return e.Variable.Name
}
