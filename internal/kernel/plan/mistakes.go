package plan

import (
	"cmp"
	"errors"
	"fmt"

	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/op"
)

// FindMistakes plans users' variants for the calls without a browser, and gives each one's first mistake.
func FindMistakes(lib *library.Library, calls []*op.Call) error {
	var mistakes []error
	for _, o := range lib.Operators {
		for _, v := range o.Variants {
			for _, call := range calls {
				if v.Folder == "" || lib.Find(call.Case.Op) != o {
					continue
				}
				if err := mistakeOnAnyDevice(call, v); err != nil {
					mistakes = append(mistakes, fmt.Errorf("%w (in planning %s)", err, call.Case.ID()))
					break
				}
			}
		}
	}
	return errors.Join(mistakes...)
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
