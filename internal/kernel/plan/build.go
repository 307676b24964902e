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

// builder holds a plan while it is made.
type builder struct {
	Request
	plan *Plan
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
	if err := b.choose(); err != nil {
		return nil, err
	}
	return b.plan, nil
}

// Build makes a whole plan.
func Build(r Request) (*Plan, error) {
	if r.Variant.Parts != nil {
		return compose(r)
	}
	b := &builder{Request: r, budget: budget{started: time.Now()}, perTurn: map[string]bool{}, shaders: map[*manifest.Dispatch]*shaderCache{}}
	b.sources = newSources(r.Variant.Variant, &b.budget)
	if err := b.choose(); err != nil {
		return nil, err
	}
	if err := b.hostProgram(); err != nil {
		return nil, err
	}
	return b.plan, nil
}

func (b *builder) choose() error {
	v := b.Variant
	b.plan = &Plan{Variant: v.Name, Features: v.Features, Accuracy: v.Accuracy, Tunables: map[string]int{}}
	b.env.Scope = op.Scope(b.Call.Case)
	maps.Copy(b.env.Scope, b.Device.Scope())
	maps.Copy(b.env.Scope, b.Call.Sizes)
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
	if undefined != nil {
		return undefined
	}
	var err error
	if b.plan.Preferred, err = b.env.Holds(v.Prefer); err != nil {
		return mistake(v.Node.Get("prefer"), err)
	}
	return b.scratch()
}

func (b *builder) scratch() error {
	for _, s := range b.Variant.Scratch {
		node := b.Variant.Field("scratch", s.Name)
		dtype, err := b.env.DType(s.DType)
		if err != nil {
			return mistake(node.Get("dtype"), err)
		}
		count, err := b.count(node.Get("count"), s.Count)
		if err != nil {
			return err
		}
		t := casefile.Tensor{Name: s.Name, DType: dtype, Shape: tensor.Shape{min(count, tensor.MaxElements)}}
		if err := fits(&t, b.Device); err != nil {
			return err
		}
		b.plan.Scratch = append(b.plan.Scratch, t)
	}
	return nil
}

// tensor finds a tensor of the case or of the plan's scratch. It is nil for an optional one that is left out.
func (b *builder) tensor(name string) *casefile.Tensor {
	if i := slices.IndexFunc(b.plan.Scratch, func(t casefile.Tensor) bool { return t.Name == name }); i >= 0 {
		return &b.plan.Scratch[i]
	}
	return b.Call.Case.Tensor(name)
}

func (b *builder) count(node jsondoc.Node, e *formula.Expr) (int, error) {
	n, err := b.env.Int(e)
	if err == nil && n < 0 {
		err = fmt.Errorf("%d is negative", n)
	}
	return n, mistake(node, err)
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
