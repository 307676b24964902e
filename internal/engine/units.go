package engine

import (
	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/engine/timing"
)

// unitsBench dispatches the arithmetic shader, one workgroup of which fills a unit, as timing.CountUnits asks.
type unitsBench struct {
	device   gpu.Device
	pipeline gpu.Pipeline
	sink     gpu.Buffer
}

func (b unitsBench) Run(passes []timing.Pass) (timing.Batch, error) {
	programs := make([]gpu.Program, len(passes))
	numbered := make([]timing.Pass, len(passes))
	for i, pass := range passes {
		programs[i] = gpu.Program{dispatchOn(b.pipeline, [3]int{pass.Subject, 1, 1}, b.sink)}
		numbered[i] = timing.Pass{Subject: i, Calls: pass.Calls}
	}
	return newBench(b.device, programs...).Run(numbered)
}

// countUnits sets Info.Units. A software adapter's are the CPU's threads, whose pace depends on whatever else they run.
func (h *harness) countUnits() error {
	if h.Info.Software {
		h.Info.Units = h.browser.Threads()
		return nil
	}
	var held cleanup
	defer held.free()
	b := unitsBench{h.Device, h.pipelines.get(floatProducts.step()), held.keep(h.NewBuffer(fmaSinkBytes))}
	err := b.pipeline.Wait()
	if err == nil {
		h.Info.Units, err = timing.CountUnits(b)
	}
	return err
}
