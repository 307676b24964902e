package plan

import (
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

// checkLimits rules out a dispatch that the device would refuse, so that the case can go to another variant.
func (b *builder) checkLimits(c *program.Command, def *manifest.Dispatch, s *shader) {
	buffers := 0
	for _, binding := range c.Bindings {
		if binding.Access != program.Uniform {
			buffers++
		}
	}
	w := s.workgroup(c)
	for _, need := range []struct {
		n           int
		what, limit string
	}{
		{buffers, "storage buffers", "maxStorageBuffersPerShaderStage"},
		{wordBytes * len(c.Immediates), "bytes of immediates", "maxImmediateSize"},
		{w.Threads(), "threads in a workgroup", "maxComputeInvocationsPerWorkgroup"},
		{w.Size[0], "threads along x", "maxComputeWorkgroupSizeX"},
		{w.Size[1], "threads along y", "maxComputeWorkgroupSizeY"},
		{w.Size[2], "threads along z", "maxComputeWorkgroupSizeZ"},
		{w.Bytes, "bytes of workgroup memory", "maxComputeWorkgroupStorageSize"},
	} {
		most := b.Device.Limits[need.limit]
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

func (s *shader) workgroup(c *program.Command) wgsl.Workgroup {
	key := fmt.Sprint(c.Constants)
	w, known := s.workgroups[key]
	if !known {
		w = s.module.Workgroup(c.Entry, c.Constants)
		s.workgroups[key] = w
	}
	return w
}
