package plan

import (
	"slices"
	"strings"

	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/op"
)

// batches divides the tensors NAME0, NAME1 and so on, of a step that lists NAME*, into as
// many as the device can bind at once. It gives one nil batch for any other step.
func (b *builder) batches(def *manifest.Dispatch) [][]int {
	if def == nil {
		return [][]int{nil}
	}
	var numbers []int
	room := b.Device.Limits["maxStorageBuffersPerShaderStage"] - len(def.Bounds)
	for _, use := range def.Uses {
		if stem, numbered := strings.CutSuffix(use.Tensor, "*"); numbered {
			numbers = append([]int{}, numbers...) // not nil, even if the case has none
			for b.tensor(op.NumberedName(stem, len(numbers))) != nil {
				numbers = append(numbers, len(numbers))
			}
		} else if b.tensor(use.Tensor) != nil {
			room--
		}
	}
	if len(numbers) == 0 {
		return [][]int{numbers}
	}
	return slices.Collect(slices.Chunk(numbers, max(room, 1)))
}

// usesInBatch gives a step's uses with the tensors of the batch in place of NAME*.
func usesInBatch(def *manifest.Dispatch, batch []int) (uses []manifest.Use) {
	for _, use := range def.Uses {
		stem, numbered := strings.CutSuffix(use.Tensor, "*")
		if !numbered {
			uses = append(uses, use)
			continue
		}
		for _, n := range batch {
			use.Tensor = op.NumberedName(stem, n)
			uses = append(uses, use)
		}
	}
	return uses
}
