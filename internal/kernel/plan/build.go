package plan

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
	"example.com/wgslbench/internal/text/jsondoc"
)

// UnfitError says why a sound variant cannot run a case on a device. Any other
// error from planning is a mistake in the variant's files.
type UnfitError string

func (e UnfitError) Error() string { return string(e) }

// IsUnfit reports whether an error is, or wraps, an UnfitError.
func IsUnfit(err error) bool {
	_, ok := errors.AsType[UnfitError](err)
	return ok
}

func unfit(format string, args ...any) error { return UnfitError(fmt.Sprintf(format, args...)) }

// Request is what to plan.
type Request struct {
	Call    *op.Call
	Variant library.Variant
	Device  device.Info
	// Tunables overrides defaults. Values that the case pins override these in turn.
	Tunables map[string]int
	// WithBounds makes the steps that can do so write their error bounds too.
	WithBounds bool
}

// builder holds a plan while it is made. As with a manifest's nodes, a value that cannot be
// worked out records its mistake and reads as zero. No step or shader is made after that.
type builder struct {
	Request
	plan *Plan
	err  error // the first reason why there can be no plan
	env  formula.Env
	// perTurn has the names in env that the enclosing repeats define.
	perTurn map[string]bool

	budget  budget
	sources *sources
	shaders map[*manifest.Dispatch]*shaderCache
}

// Choose settles the tunables and tests the variant's conditions, without
// making shaders. The plan that it returns has no steps.
func Choose(r Request) (*Plan, error) {
	b := &builder{Request: r}
	b.choose()
	return b.result()
}

// Build makes a whole plan.
func Build(r Request) (*Plan, error) {
	if r.Variant.Parts != nil {
		return compose(r)
	}
	b := &builder{Request: r, budget: budget{started: time.Now()}, perTurn: map[string]bool{}, shaders: map[*manifest.Dispatch]*shaderCache{}}
	b.sources = newSources(r.Variant.Home, &b.budget)
	b.choose()
	if b.err == nil {
		b.hostProgram()
	}
	return b.result()
}

func (b *builder) result() (*Plan, error) {
	if b.err != nil {
		return nil, b.err
	}
	return b.plan, nil
}

func (b *builder) choose() {
	v := b.Variant
	b.plan = &Plan{Variant: v.Name, Features: v.Features, Accuracy: v.Accuracy, Tunables: map[string]int{}}
	b.env.Scope = op.Scope(b.Call.Case)
	maps.Copy(b.env.Scope, b.Device.Scope())
	maps.Copy(b.env.Scope, b.Call.Sizes)
	b.err = b.checkConditions()
	if b.err == nil {
		b.plan.Preferred = b.holds(v.Node.Get("prefer"), v.Prefer)
		b.scratch()
	}
}

// checkConditions also defines the variant's values, which the conditions read.
func (b *builder) checkConditions() error {
	v := b.Variant
	missing := b.Device.Lacks(v.Features)
	if len(missing) > 0 {
		return unfit("needs the feature %s", strings.Join(missing, ", "))
	}
	for _, name := range b.Call.OptIn {
		if !v.Binds(name) {
			return unfit("does not read %s", name)
		}
	}
	if err := b.checkInt8(); err != nil {
		return err
	}
	// A value that cannot be computed is no mistake in a case that a condition rules out.
	undefined := b.defineValues()
	if IsUnfit(undefined) {
		return undefined
	}
	for _, condition := range v.Requires {
		holds, err := b.env.Holds(condition)
		if err != nil {
			undefined = cmp.Or(undefined, mistake(v.Field("requires"), err))
		} else if !holds {
			return unfit("requires %s", condition.Source)
		}
	}
	return undefined
}

func (b *builder) scratch() {
	for _, s := range b.Variant.Scratch {
		node := b.Variant.Field("scratch", s.Name)
		dtype, err := b.env.DType(s.DType)
		b.check(node.Get("dtype"), err)
		count := b.count(node.Get("count"), s.Count)
		t := casefile.Tensor{Name: s.Name, DType: dtype, Shape: tensor.Shape{min(count, tensor.MaxElements)}}
		b.fail(fits(&t, b.Device))
		b.plan.Scratch = append(b.plan.Scratch, t)
	}
}

// tensor finds a tensor of the case or of the plan's scratch. It is nil for an optional one that is left out.
func (b *builder) tensor(name string) *casefile.Tensor {
	if i := slices.IndexFunc(b.plan.Scratch, func(t casefile.Tensor) bool { return t.Name == name }); i >= 0 {
		return &b.plan.Scratch[i]
	}
	return b.Call.Case.Tensor(name)
}

// count evaluates a whole number that is not negative. An absent one is 0.
func (b *builder) count(node jsondoc.Node, e *formula.Expr) int {
	if e == nil {
		return 0
	}
	n, err := b.env.Int(e)
	b.check(node, err)
	if n < 0 {
		b.failAt(node, "%d is negative", n)
	}
	return max(n, 0)
}

func (b *builder) holds(node jsondoc.Node, condition *formula.Expr) bool {
	holds, err := b.env.Holds(condition)
	b.check(node, err)
	return holds
}

// fail records an error, if there is one and it is the first.
func (b *builder) fail(err error) { b.err = cmp.Or(b.err, err) }

// check is fail for an error that is a mistake at a place in the manifest.
func (b *builder) check(node jsondoc.Node, err error) { b.fail(mistake(node, err)) }

func (b *builder) failAt(node jsondoc.Node, format string, args ...any) {
	b.check(node, fmt.Errorf(format, args...))
}

// mistake places an error in the manifest.
func mistake(node jsondoc.Node, err error) error {
	if err == nil {
		return nil
	}
	p := node.Where()
	p.Message = err.Error()
	return jsondoc.Problems{p}
}

// Fits says why no variant can run a call on a device, or returns nil.
func Fits(call *op.Call, d device.Info) error {
	if call.Case.Unsupported != "" {
		return UnfitError(call.Case.Unsupported)
	}
	for _, t := range slices.Concat(call.Case.Inputs, call.Case.Outputs) {
		if err := fits(&t, d); err != nil && !slices.Contains(call.Unread, t.Name) {
			return err
		}
	}
	return nil
}

func fits(t *casefile.Tensor, d device.Info) error {
	const mostElements = 1<<31 - 1024 // indices and their offsets stay within 32 bits
	if t.Bytes() > d.MaxBinding() {
		return unfit("%s has %d bytes (%.0f MiB), above the device's maxStorageBufferBindingSize of %d (%d MiB)",
			t.Name, t.Bytes(), float64(t.Bytes())/(1<<20), d.MaxBinding(), d.MaxBinding()>>20)
	}
	if t.Count() > mostElements {
		return unfit("%s has %d elements, above the limit of %d", t.Name, t.Count(), mostElements)
	}
	return nil
}
