package profile

import (
	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/wgsl"
)

// Request asks for one plan's counts. The page sends it to its Worker, since counting takes seconds.
type Request struct {
	Call *op.Call
	Plan *plan.Plan
	// Origins has those of each of the plan's AllSteps, which a command does not carry in JSON.
	Origins [][]wgsl.Origin
	Device  device.Info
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
	for i, origins := range r.Origins {
		if prepared := len(r.Plan.Prepare); i < prepared {
			r.Plan.Prepare[i].Origins = origins
		} else {
			r.Plan.Steps[i-prepared].Origins = origins
		}
	}
	v, err := Count(r.Call, r.Plan, r.Device, func(path string, offset, n int) ([]byte, error) { return fetch(r.URLs[path], offset, n) })
	if err != nil {
		return Answer{Error: err.Error()}
	}
	return Answer{Lines: v.Lines, Facts: (&Profile{Call: r.Call, Device: r.Device}).Facts(v)}
}
