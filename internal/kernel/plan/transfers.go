package plan

import (
	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/text/formula"
)

// wordBytes is the unit of WebGPU's copies and clears.
const wordBytes = 4

// copyBytes plans a copy. There is none of no bytes, or of an optional tensor that the case lacks.
func (b *builder) copyBytes(step manifest.Step) *program.Command {
	def := step.Copy
	if b.tensor(def.From.Tensor) == nil || b.tensor(def.To.Tensor) == nil {
		return nil
	}
	from, size := b.span(step, def.From, def.Size)
	if size == 0 {
		return nil
	}
	to, room := b.place(def.To)
	if size > room {
		b.failAt(def.To.Node, "the copy has %d bytes, and %s has room for %d", size, to.Tensor, room)
	}
	return &program.Command{Copy: &program.Copy{From: from, To: to, Size: size}}
}

// clearBytes plans a clear, which is left out where a copy would be.
func (b *builder) clearBytes(step manifest.Step) *program.Command {
	if b.tensor(step.Clear.Tensor) == nil {
		return nil
	}
	place, size := b.span(step, step.Clear.Place, step.Clear.Size)
	if size == 0 {
		return nil
	}
	return &program.Command{Clear: &program.Clear{Place: place, Size: size}}
}

// span evaluates a place and a size, which by default reaches to the tensor's end.
func (b *builder) span(step manifest.Step, def manifest.Place, sizeExpr *formula.Expr) (place program.Place, size int) {
	place, left := b.place(def)
	if sizeExpr == nil {
		return place, left
	}
	node := step.Node.Get("size")
	size = b.count(node, sizeExpr)
	if size%wordBytes != 0 || size > left {
		b.failAt(node, "%d must be a multiple of 4 bytes, up to the %d that are left of %s", size, left, def.Tensor)
	}
	return place, size
}

// place also gives the number of bytes from there to the end of the tensor's last word.
func (b *builder) place(def manifest.Place) (place program.Place, left int) {
	node, bytes := def.Node.Get("offset"), b.paddedBytes(def.Tensor)
	offset := b.count(node, def.Offset)
	if offset%wordBytes != 0 || offset > bytes {
		b.failAt(node, "%d must be a multiple of 4 bytes, up to the %d of %s", offset, bytes, def.Tensor)
	}
	return program.Place{Tensor: def.Tensor, Offset: offset}, bytes - offset
}

func (b *builder) paddedBytes(tensor string) int {
	return (b.tensor(tensor).Bytes() + wordBytes - 1) / wordBytes * wordBytes
}
