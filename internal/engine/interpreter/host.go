// Package interpreter makes the WGSL interpreter a device for the engine. It has every feature, and no timer.
package interpreter

import (
	"slices"

	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/kernel/device"
)

// Name is the adapter's.
const Name = "interpreter"

// Info describes the interpreter: a desktop GPU with every feature that a shader can use.
func Info() device.Info {
	d := device.Desktop()
	d.Adapter, d.Software = Name, true
	d.Features = append(d.Features, device.SubgroupSizeControl)
	d.Matrices = append(d.Matrices, device.Matrix{Operand: "f32", Result: "f32", M: 8, N: 8, K: 8}, device.Matrix{Operand: "f16", Result: "f16", M: 8, N: 8, K: 8})
	d.Limits["maxBufferSize"], d.Limits["maxStorageBufferBindingSize"] = 1<<30, 1<<30
	d.Limits["maxComputeWorkgroupStorageSize"], d.Limits["maxStorageBuffersPerShaderStage"] = 64<<10, 16
	d.Limits["maxComputeWorkgroupSizeY"], d.Limits["maxImmediateSize"] = 1024, 64
	return d
}

// Host stands where a browser would. It implements gpu.Browser.
type Host struct {
	// Like is the device to behave as.
	Like device.Info
	// ReadFile reads n bytes of a data file, by the URL that a task has for it.
	ReadFile func(url string, offset, n int) ([]byte, error)
	// Interrupt, if set, is asked often whether to go on. Its error loses the device.
	Interrupt func() error
	// Runtime, if set, is a browser that runs ONNX references, and RuntimeDevice is open in it.
	Runtime       gpu.Browser
	RuntimeDevice gpu.Device
}

// Narrowed is a device without its timer and some other features, and perhaps with WebGPU's default limits.
func Narrowed(d device.Info, without []string, defaultLimits bool) device.Info {
	d.Features = slices.DeleteFunc(slices.Clone(d.Features), func(f string) bool { return f == device.Timestamps || slices.Contains(without, f) })
	if defaultLimits {
		d.Limits = device.Baseline().Limits
	}
	return d
}

// Open makes a device.
func (h *Host) Open(o gpu.Options) (gpu.Device, error) {
	return &Device{info: Narrowed(h.Like, o.Without, o.DefaultLimits), interrupt: h.interrupt}, nil
}

// UserAgent is what reports give in place of a browser.
func (*Host) UserAgent() string { return "wgslbench" }

// Threads is the number of units to plan for. It is fixed, so that a verdict does not depend on the machine.
func (*Host) Threads() int { return 16 }

// HeapBytes is not known.
func (*Host) HeapBytes() int { return 0 }

// Fetch reads part of a data file.
func (h *Host) Fetch(url string, offset, n int) ([]byte, error) { return h.ReadFile(url, offset, n) }

func (h *Host) interrupt() error {
	if h.Interrupt == nil {
		return nil
	}
	return h.Interrupt()
}
