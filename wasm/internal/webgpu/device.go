//go:build js && wasm

// Package webgpu binds the compute part of navigator.gpu, as a gpu.Device.
package webgpu

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"syscall/js"
	"time"

	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/wasm/internal/promise"
)

// object and list are the only forms that syscall/js turns into descriptors.
type (
	object = map[string]any
	list   = []any
)

// Device is an open GPUDevice.
type Device struct {
	info             device.Info
	bytes, peakBytes int

	adapter, device, queue js.Value
	lost                   *promise.Future
	polls                  bool
	// busy says that work was queued since Time last saw the queue empty.
	busy bool
}

// Open asks for the fastest adapter, with all its features and limits unless the options say otherwise.
func Open(o gpu.Options) (gpu.Device, error) {
	api := js.Global().Get("navigator").Get("gpu")
	if !api.Truthy() {
		if !js.Global().Get("isSecureContext").Truthy() {
			return nil, errors.New("WebGPU needs a secure context: load the page from https or from localhost")
		}
		return nil, errors.New("this browser has no WebGPU, or it is switched off")
	}
	adapter, err := promise.Await(api.Call("requestAdapter", object{"powerPreference": "high-performance", "forceFallbackAdapter": o.Software}))
	if err != nil {
		return nil, fmt.Errorf("asking for a WebGPU adapter: %w", err)
	} else if !adapter.Truthy() {
		return nil, errors.New("the browser offers no WebGPU adapter")
	}

	d := &Device{adapter: adapter, info: describe(adapter)}
	var features list
	for _, feature := range promise.Items(adapter.Get("features")) {
		if name := feature.String(); !slices.Contains(o.Without, name) && !needsAny(name, o.Without) {
			features, d.info.Features = append(features, name), append(d.info.Features, name)
		}
	}
	hasDot := func(name js.Value) bool { return name.String() == "packed_4x8_integer_dot_product" }
	if slices.ContainsFunc(promise.Items(api.Get("wgslLanguageFeatures")), hasDot) && !slices.Contains(o.Without, device.Int8) {
		d.info.Features = append(d.info.Features, device.Int8)
	}
	slices.Sort(d.info.Features)
	names := slices.Sorted(maps.Keys(device.Baseline().Limits))
	if !adapter.Get("limits").Get("maxImmediateSize").IsUndefined() { // not every browser has immediates
		names = append(names, "maxImmediateSize")
	}
	limits := object{}
	for _, name := range names {
		if !o.DefaultLimits {
			limits[name] = adapter.Get("limits").Get(name)
		}
	}
	if d.device, err = promise.Await(adapter.Call("requestDevice", object{"requiredFeatures": features, "requiredLimits": limits})); err != nil {
		return nil, fmt.Errorf("opening the WebGPU device: %w", err)
	}
	for _, name := range names {
		d.info.Limits[name] = d.device.Get("limits").Get(name).Int()
	}
	d.queue, d.lost = d.device.Get("queue"), promise.Watch(d.device.Get("lost"))
	d.polls = strings.Contains(js.Global().Get("navigator").Get("userAgent").String(), "Firefox")
	return d, nil
}

// needsAny reports whether a feature builds on one that is left out, and would bring it back.
func needsAny(feature string, without []string) bool {
	return slices.Contains(without, device.Subgroups) && strings.Contains(feature, "subgroup") ||
		slices.Contains(without, device.Timestamps) && strings.Contains(feature, "timestamp")
}

func describe(adapter js.Value) device.Info {
	info := adapter.Get("info")
	text := func(name string) string {
		if v := info.Get(name); v.Type() == js.TypeString {
			return v.String()
		}
		return ""
	}
	number := func(name string) int {
		if v := info.Get(name); v.Type() == js.TypeNumber {
			return v.Int()
		}
		return 0
	}
	d := device.Info{
		Vendor: text("vendor"), Architecture: text("architecture"), Backend: text("backend"), Driver: text("driver"),
		Software:    info.Get("isFallbackAdapter").Truthy() || adapter.Get("isFallbackAdapter").Truthy() || text("architecture") == "swiftshader",
		SubgroupMin: number("subgroupMinSize"), SubgroupMax: number("subgroupMaxSize"), Limits: map[string]int{},
	}
	d.Adapter = cmp.Or(text("description"), strings.TrimSpace(d.Vendor+" "+d.Architecture), "unnamed adapter")
	for _, m := range promise.Items(info.Get("subgroupMatrixConfigs")) {
		d.Matrices = append(d.Matrices, device.Matrix{
			Operand: m.Get("componentType").String(), Result: m.Get("resultComponentType").String(),
			M: m.Get("M").Int(), N: m.Get("N").Int(), K: m.Get("K").Int(),
		})
	}
	return d
}

// Describe says what the device offers.
func (d *Device) Describe() device.Info { return d.info }

// Allocated is the size of all live buffers, and the most that it has been.
func (d *Device) Allocated() (now, peak int) { return d.bytes, d.peakBytes }

// JS returns the GPUDevice, for a runtime that is to share it.
func (d *Device) JS() js.Value { return d.device }

// Close destroys the device and all that it holds.
func (d *Device) Close() { d.device.Call("destroy") }

// ErrLost is in every error that follows the loss of the device.
var ErrLost = errors.New("the device was lost")

// Lost returns an error once the device is gone.
func (d *Device) Lost() error {
	select {
	case <-d.lost.Done():
		info, _ := d.lost.Wait() // this promise is never rejected
		return fmt.Errorf("%w: %s", ErrLost, cmp.Or(firstLines(info.Get("message").String()), info.Get("reason").String()))
	default:
		return nil
	}
}

// wait waits for the GPU. Firefox notices finished work only on a 100 ms poll
// or a submission, so there the wait is shortened with empty ones.
func (d *Device) wait(f *promise.Future) (js.Value, error) {
	for settled := false; !settled; {
		var nudge <-chan time.Time
		if d.polls {
			nudge = time.After(time.Millisecond)
		}
		select {
		case <-f.Done():
			settled = true
		case <-d.lost.Done():
			return js.Undefined(), d.Lost()
		case <-nudge:
			d.queue.Call("submit", list{})
		}
	}
	value, err := f.Wait()
	if err != nil {
		select { // the news of a loss can come just after the failure that it caused
		case <-d.lost.Done():
		case <-time.After(50 * time.Millisecond):
		}
	}
	return value, cmp.Or(d.Lost(), err)
}

// Idle waits until all submitted work is done.
func (d *Device) Idle() error {
	_, err := d.wait(promise.Watch(d.queue.Call("onSubmittedWorkDone")))
	return err
}

var errorFilters = []struct {
	name string
	kind error
}{
	{"validation", errors.New("WebGPU validation error")},
	{"internal", errors.New("WebGPU internal error")},
	{"out-of-memory", gpu.ErrOutOfMemory},
}

// Catch runs f, and returns the device's first error meanwhile in preference to
// f's own: after a failed allocation or submission, nothing f saw means anything.
func (d *Device) Catch(f func() error) error {
	for _, filter := range errorFilters {
		d.device.Call("pushErrorScope", filter.name)
	}
	err := f()
	var scopes []*promise.Future
	for range errorFilters {
		scopes = append(scopes, promise.Watch(d.device.Call("popErrorScope")))
	}
	for i, scope := range scopes {
		caught, waitErr := d.wait(scope)
		if waitErr != nil {
			return waitErr
		}
		if caught.Truthy() {
			return fmt.Errorf("%w: %s", errorFilters[len(errorFilters)-1-i].kind, firstLines(caught.Get("message").String()))
		}
	}
	return err
}

// firstLines keeps the cause, and drops the chain of calls that browsers append.
func firstLines(message string) string {
	message, _, _ = strings.Cut(message, "\n - While")
	message, _, _ = strings.Cut(message, "\n    at ")
	message = excerptGutter.ReplaceAllString(message, "")
	return strings.Join(strings.Fields(message), " ")
}

// excerptGutter matches the line numbers in Firefox's excerpts. They count in the final code, and not in the author's file.
var excerptGutter = regexp.MustCompile(`┌─ wgsl:\d+:\d+|(?m)^ *\d* *[│·]`)
