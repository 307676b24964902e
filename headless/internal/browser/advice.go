package browser

import (
	"path/filepath"
	"runtime"
)

// Advice says how to get further with a local browser that offers only a software adapter, or none.
func Advice(kind string, hasSoftware bool) (steps []string) {
	if hasSoftware {
		steps = append(steps, "Software is enough to check kernels; only times need a GPU.")
	}
	drivers, _ := filepath.Glob("/usr/share/vulkan/icd.d/*.json") // the pattern is valid
	switch {
	case runtime.GOOS != "linux":
		steps = append(steps, "Update the GPU's driver and the browser. A remote desktop or a virtual machine often hides the GPU.")
	case !mayHaveGPU():
		steps = append(steps, "This machine shows no GPU: there is no /dev/dri/renderD* or /dev/nvidia*. "+
			"A container needs --device /dev/dri, or --gpus all with NVIDIA_DRIVER_CAPABILITIES=all.")
	default:
		steps = append(steps, "The browser reaches the GPU through Vulkan. Install libvulkan1 and the GPU's driver "+
			"(mesa-vulkan-drivers, or NVIDIA's), and see that `vulkaninfo --summary` lists it for this user.")
	}
	if kind == Firefox && runtime.GOOS == "linux" && !hasSoftware && len(drivers) == 0 {
		steps = append(steps, "With no GPU, Firefox needs lavapipe: install mesa-vulkan-drivers.")
	}
	if !hasSoftware || mayHaveGPU() {
		steps = append(steps, "--browser-log FILE keeps the browser's own messages, and --headed shows its window.")
	}
	return steps
}
