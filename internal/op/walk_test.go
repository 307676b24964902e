package op

import (
	"fmt"
	"testing"

	"example.com/wgslbench/internal/tensor"
)

func TestAWalkJoinsWhatEveryTensorCrossesEvenly(t *testing.T) {
	shape := tensor.Shape{2, 1, 3, 4}
	for want, w := range map[string]Walk{
		"{[24] [[1]]}":                 NewWalk(shape, shape.Strides(shape)),
		"{[6 4] [[4 1] [0 1]]}":        NewWalk(shape, shape.Strides(shape), tensor.Shape{4}.Strides(shape)),
		"{[2 3 4] [[12 4 1] [0 1 0]]}": NewWalk(shape, shape.Strides(shape), tensor.Shape{3, 1}.Strides(shape)),
		"{[2 12] [[12 -1]]}":           NewWalk(shape, []int{12, 0, -4, -1}),
		"{[1] [[1]]}":                  NewWalk(tensor.Shape{1, 1}, []int{0, 0}),
	} {
		if got := fmt.Sprint(w); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
