package runner

import (
	"slices"

	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
)

// Option is a variant as it stands to one case on one device.
type Option struct {
	plan.Request
	Preferred bool
	// Err says why it cannot run: a plan.UnfitError, or else a mistake in its files.
	Err error
}

// Survey lists all of an operator's variants for a call, in the library's order.
func Survey(o *library.Operator, call *op.Call, d device.Info) []Option {
	return lists.Map(o.Variants, func(v library.Variant) Option { return newOption(plan.Request{Call: call, Variant: v, Device: d}) })
}

func newOption(r plan.Request) Option {
	p, err := plan.Choose(r)
	return Option{Request: r, Preferred: err == nil && p.Preferred, Err: err}
}

// Ranking orders the options that can be the default, the default first. They
// are those of the folder that defines the operator: the preferred, then the rest.
func Ranking(options []Option) []Option {
	var preferred, others []Option
	for _, o := range options {
		switch {
		case o.Variant.Folder != options[0].Variant.Folder || plan.IsUnfit(o.Err):
		case o.Preferred || o.Err != nil: // a mistake must show, and not hide behind the next variant
			preferred = append(preferred, o)
		default:
			others = append(others, o)
		}
	}
	return append(preferred, others...)
}

// userVariants lists what users' folders put beside the default: every variant that
// does not prefer other cases. A folder's plain is left out if it has anything else.
func userVariants(options []Option, chosen string) []Option {
	return lists.Except(options, func(o Option) bool {
		hasOthers := slices.ContainsFunc(options, func(other Option) bool {
			return other.Variant.Folder == o.Variant.Folder && other.Variant.Name != o.Variant.Name && other.Preferred
		})
		return !o.Variant.IsUsers() || o.Variant.Name == chosen || o.Err == nil && !o.Preferred ||
			o.Variant.IsPlain() && hasOthers
	})
}

// selected applies the run's choice of variant. Those that cannot run are kept only if asked for by name.
func selected(options, ranking []Option, variant string) []Option {
	switch variant {
	case "":
		if len(ranking) == 0 {
			return userVariants(options, "")
		}
		return append(ranking[:1:1], userVariants(options, ranking[0].Variant.Name)...)
	case result.AllVariants:
		return lists.Except(options, func(o Option) bool { return plan.IsUnfit(o.Err) })
	}
	return lists.Filter(options, func(o Option) bool { return o.Variant.IsCalled(variant) })
}
