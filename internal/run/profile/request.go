package profile

import (
	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor/gen"
)

// Request asks for one plan's counts. The page sends it to its Worker, since counting takes seconds.
type Request struct {
	Call   *op.Call
	Plan   *plan.Plan
	Device device.Info
	// URLs says where to fetch each data file that the case names, by its path.
	URLs map[string]string
}

// Answer has an Error, or else the rest.
type Answer struct {
	Lines []Line
	Facts []Fact
	Error string
}

// Respond counts. As a method of Request it would bring the interpreter into the page's module,
// since the linker keeps every exported method that a template could call.
func Respond(r *Request, fetch gen.Fetch) Answer {
	v, err := Count(r.Call, r.Plan, r.Device, func(path string, offset, n int) ([]byte, error) { return fetch(r.URLs[path], offset, n) })
	if err != nil {
		return Answer{Error: err.Error()}
	}
	return Answer{Lines: v.Lines, Facts: (&Profile{Call: r.Call, Device: r.Device}).Facts(v)}
}
