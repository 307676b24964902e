package plan

import (
	"fmt"

	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/op"
)

// Reference plans an operator's plain variant with its error bounds, for others to be
// compared with. It is nil if there is none, or if a user's own cannot run the case.
func Reference(o *library.Operator, call *op.Call, d device.Info) (*Plan, error) {
	v, ok := o.Reference()
	if !ok {
		return nil, nil
	}
	unpinned, c := *call, *call.Case // a pinned tunable is meant for the kernel under test
	unpinned.Case, c.Tunables = &c, nil
	p, err := Build(Request{Call: &unpinned, Variant: v, Device: d, WithBounds: true})
	if err != nil && (call.Origin == op.InGo || !IsUnfit(err)) {
		return nil, fmt.Errorf("the reference variant plain: %w", err)
	}
	return p, nil
}
