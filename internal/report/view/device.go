package view

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"example.com/wgslbench/internal/engine/timing"
	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/result"
)

// Device is an adapter in a browser.
type Device struct {
	Adapter, Browser, Timer string
	Software                bool
	// Features are those that matter to kernels, whether the device has them or not.
	Features []Feature
	Facts    []Fact
}

// Feature is an optional part of WebGPU.
type Feature struct {
	Name    string
	Present bool
}

// NewDevice describes an environment.
func NewDevice(env *result.Environment) Device {
	d := Device{
		Adapter: report.Printable(cmp.Or(env.Adapter, "An unnamed adapter")), Browser: report.Printable(env.Browser), Software: env.Software, Timer: timer(env.Timer),
	}
	if env.Features != nil || env.Limits != nil { // else the file does not say
		d.Features = []Feature{
			{device.ShaderF16, env.Has(device.ShaderF16)}, {device.Subgroups, env.Has(device.Subgroups)},
			{"subgroup matrices", env.Has(device.SubgroupMatrix)},
		}
	}
	var f facts
	f.add("Vendor", strings.TrimSpace(env.Vendor+" "+env.Architecture))
	f.add("Back end", env.Backend)
	f.add("Driver", env.Driver)
	f.add("Features", strings.Join(env.Features, ", "))
	f.addIf(env.SubgroupMax > 0, "Subgroup size", strings.Join(slices.Compact([]string{report.Grouped(env.SubgroupMin), report.Grouped(env.SubgroupMax)}), " to "))
	f.addIf(env.Units > 0, "Workgroups side by side", report.Grouped(env.Units))
	for _, name := range slices.Sorted(maps.Keys(env.Limits)) {
		f.add(name, report.Grouped(env.Limits[name]))
	}
	f.add("Browser flags", strings.Join(env.BrowserFlags, " "))
	d.Facts = f
	return d
}

func timer(c timing.Clock) string {
	switch {
	case c.Kind == timing.Wall:
		return "wall-clock timer"
	case c.Kind != timing.Timestamps:
		return ""
	case c.StepNs >= 1000:
		return "GPU timestamps, in steps of " + report.Duration(c.StepNs/1e3)
	}
	return "GPU timestamps"
}
