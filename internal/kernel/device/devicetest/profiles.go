// Package devicetest describes devices that the tests cannot have, so that plans can be made for them.
package devicetest

import "example.com/wgslbench/internal/kernel/device"

// Profiles gives a device typical of each vendor, by its name. Only NVIDIA's was read off a real one.
// The others differ in what has broken kernels: subgroup sizes, matrix shapes, float16 and small limits.
func Profiles() map[string]device.Info {
	const mib, gib = 1 << 20, 1 << 30
	half := func(result string, m, n, k int) device.Matrix {
		return device.Matrix{Operand: "f16", Result: result, M: m, N: n, K: k}
	}
	profiles := map[string]device.Info{}
	for _, p := range []struct {
		vendor                           string
		binding, buffers, threads, share int
		subgroupMin, subgroupMax         int
		lacksHalf                        bool
		matrices                         []device.Matrix
	}{
		{"nvidia", 2*gib - 4, 10, 1024, 48 << 10, 32, 32, false, []device.Matrix{half("f16", 16, 16, 16), half("f32", 16, 16, 16), half("f32", 16, 8, 16)}},
		{"apple", 4*gib - 4, 10, 1024, 32 << 10, 32, 32, false, []device.Matrix{{Operand: "f32", Result: "f32", M: 8, N: 8, K: 8}, half("f16", 8, 8, 8)}},
		{"intel", 2*gib - 4, 10, 1024, 32 << 10, 8, 32, false, []device.Matrix{half("f16", 8, 16, 16), half("f32", 8, 16, 16)}},
		{"amd", 2*gib - 4, 10, 1024, 64 << 10, 32, 64, false, []device.Matrix{half("f16", 16, 16, 16), half("f32", 16, 16, 16)}},
		{"qualcomm", 128 * mib, 8, 1024, 32 << 10, 64, 128, true, nil}, // Adreno
		{"arm", 256 * mib, 8, 256, 16 << 10, 16, 16, false, nil},       // Mali
	} {
		d := device.Baseline()
		d.Adapter, d.Vendor, d.Features, d.Matrices = p.vendor, p.vendor, []string{device.Subgroups, device.Timestamps}, p.matrices
		d.SubgroupMin, d.SubgroupMax = p.subgroupMin, p.subgroupMax
		if !p.lacksHalf {
			d.Features = append(d.Features, device.ShaderF16)
		}
		if p.matrices != nil {
			d.Features = append(d.Features, device.SubgroupMatrix)
		}
		for name, limit := range map[string]int{
			"maxBufferSize": max(p.binding, 256*mib), "maxStorageBufferBindingSize": p.binding, "maxStorageBuffersPerShaderStage": p.buffers,
			"maxComputeInvocationsPerWorkgroup": p.threads, "maxComputeWorkgroupSizeX": p.threads, "maxComputeWorkgroupSizeY": p.threads,
			"maxComputeWorkgroupStorageSize": p.share,
		} {
			d.Limits[name] = limit
		}
		profiles[p.vendor] = d
	}
	return profiles
}
