package plan

import (
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/op"
)

// RoundsToInt8 reports whether the plan takes the leave that op.Int8 describes.
func (p *Plan) RoundsToInt8() bool { return p != nil && p.Accuracy != nil && p.Accuracy.Int8 }

// BoundsOf gives the call with the bounds to which the plan is held.
func (p *Plan) BoundsOf(call *op.Call) *op.Call {
	if p.RoundsToInt8() {
		return call.WithInt8()
	}
	return call
}

// DeviceFor gives the device on which to plan the parts of a fused call or of a model.
// Expected outputs were made without int8, or with blocks of another size, so they rule it out.
func DeviceFor(whole *casefile.Case, d device.Info) device.Info {
	if hasExpectedOutputs(whole) {
		d.Features = slices.DeleteFunc(slices.Clone(d.Features), func(f string) bool { return f == device.Int8 })
	}
	return d
}

func hasExpectedOutputs(c *casefile.Case) bool {
	return slices.ContainsFunc(c.Outputs, func(t casefile.Tensor) bool { return t.Data != nil })
}

// checkInt8 refuses a variant that rounds to int8 where it has no leave.
func (r Request) checkInt8() error {
	switch {
	case r.Variant.Accuracy == nil || !r.Variant.Accuracy.Int8:
		return nil
	case !r.Call.PermitsInt8():
		return unfit("rounds to int8, which only an accuracy_level of 4 permits")
	case hasExpectedOutputs(r.Call.Case):
		return unfit("rounds to int8, and the case has expected outputs")
	case !r.Device.Has(device.Int8):
		return unfit("needs the feature %s, and outputs that are not held to expected ones", device.Int8)
	}
	return nil
}
