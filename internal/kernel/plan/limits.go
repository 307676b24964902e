package plan

// withinLimits rules out a plan that the device would refuse, so that the case can go to another variant.
func (b *builder) withinLimits() error {
	most := b.Device.Limits["maxStorageBuffersPerShaderStage"]
	for _, step := range b.plan.AllSteps() {
		buffers := 0
		for _, binding := range step.Bindings {
			if binding.Access != Uniform {
				buffers++
			}
		}
		if buffers > most {
			return unfit("%s binds %d storage buffers, above the device's maxStorageBuffersPerShaderStage of %d", step.Shader, buffers, most)
		}
	}
	return nil
}
