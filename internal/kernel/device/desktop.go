package device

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
