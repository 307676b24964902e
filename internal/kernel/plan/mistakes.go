package plan

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/op"
)

// FindMistakes plans users' variants for the calls without a browser, and gives each one's first mistake.
// Once it has some, it does not search long for more.
func FindMistakes(lib *library.Library, calls []*op.Call) error {
	const patience = 5 * time.Second
	var mistakes []error
	started := time.Now()
	for _, o := range lib.Operators {
		for _, v := range o.Variants {
			if !v.IsUsers() || len(mistakes) > 0 && time.Since(started) > patience {
				continue
			}
			if err := firstMistake(lib, o, v, calls); err != nil {
				mistakes = append(mistakes, err)
			}
		}
	}
	return errors.Join(mistakes...)
}

func firstMistake(lib *library.Library, o *library.Operator, v library.Variant, calls []*op.Call) error {
	for _, call := range calls {
		if lib.Find(call.Case.Op) != o {
			continue
		}
		if err := mistakeOnAnyDevice(call, v); err != nil {
			return fmt.Errorf("%w (in planning %s)", err, call.Case.ID())
		}
	}
	return nil
}

// mistakeOnAnyDevice forgives a variant that one of the stand-in devices can run, since the user's may be like that one.
func mistakeOnAnyDevice(call *op.Call, v library.Variant) (mistake error) {
	for _, d := range []device.Info{device.Desktop(), device.Baseline()} {
		if Fits(call, d) != nil {
			continue
		}
		_, err := Build(Request{Call: call, Variant: v, Device: d})
		if err == nil {
			return nil
		}
		if !IsUnfit(err) {
			mistake = cmp.Or(mistake, err)
		}
	}
	return mistake
}
