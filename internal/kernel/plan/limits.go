package plan

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/wgsl"
)

// addFeatures records the features that a shader enables. On a device without
// one it is then a skip and no compiler error, even if the manifest is silent.
func (b *builder) addFeatures(module *wgsl.Module) {
	for _, extension := range module.Enables {
		feature := device.FeatureOf[extension]
		switch {
		case feature == "" || slices.Contains(b.plan.Features, feature):
		case !b.Device.Has(feature):
			b.fail(unfit("needs the feature %s", feature))
		default:
			b.plan.Features = append(slices.Clip(b.plan.Features), feature)
		}
	}
}

// unraisedLimits are WebGPU's defaults for those that no device is asked to raise.
var unraisedLimits = map[string]int{
	"maxUniformBuffersPerShaderStage": 12, "maxUniformBufferBindingSize": 64 << 10, "maxBindGroups": 4, "maxBindingsPerBindGroup": 1000,
}

// checkLimits rules out a dispatch that the device would refuse, so that the case can go to another variant.
func (b *builder) checkLimits(c *program.Command, def *manifest.Dispatch, s *shader) {
	var uniforms, uniformBytes, groups, slots int
	for _, binding := range c.Bindings {
		groups, slots = max(groups, binding.Group+1), max(slots, binding.Index+1)
		if binding.Access == program.Uniform {
			uniforms, uniformBytes = uniforms+1, max(uniformBytes, b.boundBytes(binding))
		}
	}
	w := s.workgroup(c)
	for _, need := range []struct {
		n           int
		what, limit string
	}{
		{len(c.Bindings) - uniforms, "storage buffers", "maxStorageBuffersPerShaderStage"},
		{uniforms, "uniform buffers", "maxUniformBuffersPerShaderStage"},
		{uniformBytes, "bytes in a uniform", "maxUniformBufferBindingSize"},
		{groups, "bind groups", "maxBindGroups"},
		{slots, "slots in a bind group", "maxBindingsPerBindGroup"},
		{wordBytes * len(c.Immediates), "bytes of immediates", "maxImmediateSize"},
		{w.Threads(), "threads in a workgroup", "maxComputeInvocationsPerWorkgroup"},
		{w.Size[0], "threads along x", "maxComputeWorkgroupSizeX"},
		{w.Size[1], "threads along y", "maxComputeWorkgroupSizeY"},
		{w.Size[2], "threads along z", "maxComputeWorkgroupSizeZ"},
		{w.Bytes, "bytes of workgroup memory", "maxComputeWorkgroupStorageSize"},
	} {
		most := cmp.Or(b.Device.Limits[need.limit], unraisedLimits[need.limit])
		if need.n > most {
			b.fail(unfit("%s needs %d %s, above the device's %s of %d", c.Shader, need.n, need.what, need.limit, most))
		}
	}
	largest := slices.Max(c.Groups[:])
	if largest > b.maxGroups() {
		b.fail(unfit("%s needs %d workgroups along one axis, above the limit of %d; groupIndex() would fold a single axis",
			def.Shader, largest, b.maxGroups()))
	}
}

func (b *builder) boundBytes(uniform program.Binding) int {
	if uniform.Tensor == "" {
		return wordBytes * len(uniform.Words)
	}
	return uniform.SizeIn(b.tensor(uniform.Tensor).Bytes())
}

func (s *shader) workgroup(c *program.Command) wgsl.Workgroup {
	key := fmt.Sprint(c.Constants)
	w, known := s.workgroups[key]
	if !known {
		w = s.module.Workgroup(c.Entry, c.Constants)
		s.workgroups[key] = w
	}
	return w
}
