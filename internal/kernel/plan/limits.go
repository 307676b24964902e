package plan

import (
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/wgsl"
)

// withinLimits rules out a step that the device would refuse, so that the case can go to another variant.
func (b *builder) withinLimits(step *program.Command, module *wgsl.Module) error {
	buffers := 0
	for _, binding := range step.Bindings {
		if binding.Access != program.Uniform {
			buffers++
		}
	}
	w := module.Workgroup(step.Entry, step.Constants)
	for _, need := range []struct {
		n           int
		what, limit string
	}{
		{buffers, "storage buffers", "maxStorageBuffersPerShaderStage"},
		{w.Threads(), "threads in a workgroup", "maxComputeInvocationsPerWorkgroup"},
		{w.Size[0], "threads along x", "maxComputeWorkgroupSizeX"},
		{w.Size[1], "threads along y", "maxComputeWorkgroupSizeY"},
		{w.Size[2], "threads along z", "maxComputeWorkgroupSizeZ"},
		{w.Bytes, "bytes of workgroup memory", "maxComputeWorkgroupStorageSize"},
	} {
		if most := b.Device.Limits[need.limit]; need.n > most {
			return unfit("%s needs %d %s, above the device's %s of %d", step.Shader, need.n, need.what, need.limit, most)
		}
	}
	return nil
}
