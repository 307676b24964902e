package plan

import (
	"slices"
	"strings"

	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/text/formula"
)

// batchedSteps plans the steps. One that lists NAME* takes the tensors NAME0, NAME1 and so on,
// and runs once for each batch of them that the device can bind; `batch` has their numbers.
func (b *builder) batchedSteps(definitions []manifest.Step) (all []program.Command, err error) {
	for _, def := range definitions {
		for _, batch := range b.batches(def) {
			steps, err := b.steps([]manifest.Step{b.withBatch(def, batch)})
			if err != nil {
				return nil, err
			}
			all = append(all, steps...)
		}
	}
	return all, nil
}

// batches has one empty batch for a step without numbered tensors.
func (b *builder) batches(def manifest.Step) [][]int {
	var numbers []int
	room := b.Device.Limits["maxStorageBuffersPerShaderStage"] - len(def.Bounds)
	for _, use := range def.Uses {
		if stem, numbered := strings.CutSuffix(use.Tensor, "*"); numbered {
			for b.tensor(op.NumberedName(stem, len(numbers))) != nil {
				numbers = append(numbers, len(numbers))
			}
		} else if b.tensor(use.Tensor) != nil {
			room--
		}
	}
	if numbers == nil {
		return [][]int{nil}
	}
	return slices.Collect(slices.Chunk(numbers, max(room, 1)))
}

func (b *builder) withBatch(def manifest.Step, batch []int) manifest.Step {
	uses := def.Uses
	def.Uses = nil
	for _, use := range uses {
		stem, numbered := strings.CutSuffix(use.Tensor, "*")
		if !numbered {
			def.Uses = append(def.Uses, use)
			continue
		}
		b.env.Scope["batch"] = formula.Ints(batch)
		for _, n := range batch {
			use.Tensor = op.NumberedName(stem, n)
			def.Uses = append(def.Uses, use)
		}
	}
	return def
}
