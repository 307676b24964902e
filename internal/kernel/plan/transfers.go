package plan

import (
	"fmt"

	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/text/formula"
)

// wordBytes is the unit of WebGPU's copies and clears.
const wordBytes = 4

// copyBytes plans a copy. There is none of no bytes, or of an optional tensor that the case lacks.
func (b *builder) copyBytes(step manifest.Step) (*program.Command, error) {
	def := step.Copy
	if b.tensor(def.From.Tensor) == nil || b.tensor(def.To.Tensor) == nil {
		return nil, nil
	}
	from, size, err := b.span(step, def.From, def.Size)
	if err != nil || size == 0 {
		return nil, err
	}
	to, room, err := b.place(def.To)
	if err != nil {
		return nil, err
	}
	if size > room {
		return nil, mistake(def.To.Node, fmt.Errorf("the copy has %d bytes, and %s has room for %d", size, to.Tensor, room))
	}
	return &program.Command{Copy: &program.Copy{From: from, To: to, Size: size}}, nil
}

// clearBytes plans a clear, which is left out where a copy would be.
func (b *builder) clearBytes(step manifest.Step) (*program.Command, error) {
	if b.tensor(step.Clear.Tensor) == nil {
		return nil, nil
	}
	place, size, err := b.span(step, step.Clear.Place, step.Clear.Size)
	if err != nil || size == 0 {
		return nil, err
	}
	return &program.Command{Clear: &program.Clear{Place: place, Size: size}}, nil
}

// span evaluates a place and a size, which by default reaches to the tensor's end.
func (b *builder) span(step manifest.Step, def manifest.Place, sizeExpr *formula.Expr) (place program.Place, size int, err error) {
	place, left, err := b.place(def)
	if err != nil || sizeExpr == nil {
		return place, left, err
	}
	node := step.Node.Get("size")
	size, err = b.count(node, sizeExpr)
	if err == nil && (size%wordBytes != 0 || size > left) {
		err = mistake(node, fmt.Errorf("%d must be a multiple of 4 bytes, up to the %d that are left of %s", size, left, def.Tensor))
	}
	return place, size, err
}

// place also gives the number of bytes from there to the end of the tensor's last word.
func (b *builder) place(def manifest.Place) (place program.Place, left int, err error) {
	place.Tensor = def.Tensor
	bytes := b.paddedBytes(def.Tensor)
	if def.Offset == nil {
		return place, bytes, nil
	}
	node := def.Node.Get("offset")
	place.Offset, err = b.count(node, def.Offset)
	if err == nil && (place.Offset%wordBytes != 0 || place.Offset > bytes) {
		err = mistake(node, fmt.Errorf("%d must be a multiple of 4 bytes, up to the %d of %s", place.Offset, bytes, def.Tensor))
	}
	return place, bytes - place.Offset, err
}

func (b *builder) paddedBytes(tensor string) int {
	return (b.tensor(tensor).Bytes() + wordBytes - 1) / wordBytes * wordBytes
}
