// Package device describes a WebGPU device as plain data.
package device

import (
	"cmp"
	"slices"
	"strings"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/text/formula"
)

// The optional features that the harness itself looks for.
const (
	ShaderF16           = "shader-f16"
	Subgroups           = "subgroups"
	Timestamps          = "timestamp-query"
	SubgroupMatrix      = "chromium-experimental-subgroup-matrix"
	SubgroupSizeControl = "subgroup-size-control"
	// Int8 stands for WGSL's packed_4x8_integer_dot_product, which no device is asked for.
	Int8 = "int8"
)

// Features lists those above.
var Features = []string{ShaderF16, Subgroups, Timestamps, SubgroupMatrix, SubgroupSizeControl, Int8}

// Info is what a device offers, after any features and limits were left out.
type Info struct {
	Adapter      string `json:"adapter"`
	Vendor       string `json:"vendor,omitempty"`
	Architecture string `json:"architecture,omitempty"`
	Backend      string `json:"backend,omitempty"`
	Driver       string `json:"driver,omitempty"`
	Software     bool   `json:"software"`

	Features    []string       `json:"features,omitempty"`
	Limits      map[string]int `json:"limits,omitempty"`
	SubgroupMin int            `json:"subgroupMin,omitempty"`
	SubgroupMax int            `json:"subgroupMax,omitempty"`
	Matrices    []Matrix       `json:"matrices,omitempty"`
	// Units is how many workgroups of 256 threads run side by side at full speed, or 0 if that is not known.
	Units int `json:"units,omitempty"`
	// FastInt8 says that products of bytes were measured to be much faster than those of float32.
	FastInt8 bool `json:"fastInt8,omitempty"`
}

// typicalUnits stands in where there is no device to measure. Most GPUs have 8 to 40.
const typicalUnits = 16

// Baseline is the least that any WebGPU device offers.
func Baseline() Info {
	return Info{Adapter: "baseline", Limits: map[string]int{
		"maxBufferSize": 256 << 20, "maxStorageBufferBindingSize": 128 << 20, "maxStorageBuffersPerShaderStage": 8,
		"maxComputeWorkgroupStorageSize": 16 << 10, "maxComputeInvocationsPerWorkgroup": 256,
		"maxComputeWorkgroupSizeX": 256, "maxComputeWorkgroupSizeY": 256, "maxComputeWorkgroupSizeZ": 64,
		"maxComputeWorkgroupsPerDimension": 65535,
	}}
}

// Family is the vendor and the architecture, which is all that Chrome tells of an adapter unless it is started with a flag.
func (d Info) Family() string { return strings.TrimSpace(d.Vendor + " " + d.Architecture) }

// Has reports whether the device has a feature.
func (d Info) Has(feature string) bool { return slices.Contains(d.Features, feature) }

// Lacks lists those of some features that the device does not have.
func (d Info) Lacks(features []string) []string { return lists.Except(features, d.Has) }

// MaxBinding is the size of the largest buffer that a shader can be given whole.
func (d Info) MaxBinding() int {
	return min(d.Limits["maxStorageBufferBindingSize"], d.Limits["maxBufferSize"]) &^ 15
}

// Scope is what a manifest's expressions can read of the device.
func (d Info) Scope() formula.Scope {
	limits := formula.Scope{}
	for name, n := range d.Limits {
		limits[name] = formula.Num(n)
	}
	m := d.LargestMatrix("f16", "f32")
	all, largest := d.matrixValues()
	return formula.Scope{
		"limits": formula.Nested(limits), "features": formula.ListOf(d.Features, formula.Str),
		"software": formula.Bool(d.Software), "vendor": formula.Str(d.Vendor), "units": formula.Num(cmp.Or(d.Units, typicalUnits)),
		"subgroupMin": formula.Num(d.SubgroupMin), "subgroupMax": formula.Num(d.SubgroupMax),
		"matrixM": formula.Num(m.M), "matrixN": formula.Num(m.N), "matrixK": formula.Num(m.K),
		"fastInt8": formula.Bool(d.FastInt8), "matrices": all, "largestMatrix": largest,
	}
}

// Desktop stands for a desktop GPU with matrix units, for planning where there is no browser to ask.
func Desktop() Info {
	d := Baseline()
	d.Features = []string{ShaderF16, Subgroups, SubgroupMatrix, Int8}
	d.SubgroupMin, d.SubgroupMax = 32, 32
	d.Matrices = []Matrix{{Operand: "f16", Result: "f32", M: 16, N: 16, K: 16}, {Operand: "f16", Result: "f16", M: 16, N: 16, K: 16}}
	d.Limits["maxComputeWorkgroupStorageSize"], d.Limits["maxStorageBuffersPerShaderStage"] = 48<<10, 10
	d.Limits["maxComputeInvocationsPerWorkgroup"], d.Limits["maxComputeWorkgroupSizeX"] = 1024, 1024
	d.Limits["maxImmediateSize"] = 64
	return d
}

// FeatureOf gives the feature that each of WGSL's extensions needs, as far as they are known.
var FeatureOf = map[string]string{
	"f16": ShaderF16, "subgroups": Subgroups, "chromium_experimental_subgroup_matrix": SubgroupMatrix, "subgroup_size_control": SubgroupSizeControl,
}
