package engine

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/recording"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/tensor"
)

// mostTracedBytes ends an answer, which travels as JSON. A single write beyond mostWriteBytes is not kept, and so not checked.
const mostTracedBytes, mostWriteBytes = 32 << 20, 256 << 20

// trace finds what each dispatch of a recording writes, so that a later replay can check each on the very same inputs.
func (h *harness) trace(t *protocol.Trace) (traced []protocol.Traced, err error) {
	p := h.newPlayback(t.Recording, t.URLs)
	defer p.held.free()
	whole := &program.Program{Steps: lists.Map(p.Commands, func(c recording.Command) program.Command { return c.Command })}
	k := h.compile(whole)
	err = h.Catch(func() error {
		_, err := k.ready()
		if cause, ok := errors.AsType[*result.Cause](err); ok {
			m := cause.Messages[0]
			return fmt.Errorf("%s:%d: %s", p.Commands[m.Step].Shader, m.CodeLine, m.Text)
		}
		if err = cmp.Or(err, p.rewind(whole)); err != nil {
			return err
		}
		in, err := k.instantiate(&p.held, p.buffers)
		if err != nil {
			return err
		}
		for i, bytes := 0, 0; i < len(p.Commands) && bytes < mostTracedBytes && err == nil; i++ {
			if i < t.From {
				err = p.skip(&p.Commands[i], in.steps[i])
				continue
			}
			var one protocol.Traced
			one, err = p.traceCommand(&p.Commands[i].Command, in.steps[i])
			traced = append(traced, one)
			bytes += lists.Sum(slices.Concat(one.Contents, one.Masks), func(data []byte) int { return len(data) })
		}
		return err
	})
	return traced, err
}

// skip leaves the buffers as a command that was traced before did.
func (p *playback) skip(c *recording.Command, bound gpu.Command) (err error) {
	p.Run(bound)
	for _, w := range c.Writes {
		if !w.Unkept {
			err = cmp.Or(err, p.put(w.Contents))
		}
	}
	return err
}

// watchedBinding is a part of a buffer that a dispatch may write.
type watchedBinding struct {
	index    int
	variable recording.Variable
	// live is the part itself. The others are copies: from before the dispatch, and from after its first run.
	live, before, after gpu.Resource
	// poisoned says that the second run found poison there. That shows the words which were written with what they held already.
	poisoned bool
}

// traceCommand runs a dispatch twice on the same inputs, and leaves the results of the first run.
func (p *playback) traceCommand(c *program.Command, bound gpu.Command) (traced protocol.Traced, err error) {
	var held cleanup
	defer held.free()
	var watched []watchedBinding
	if c.IsDispatch() {
		for i, v := range p.shaders.Variables(c) {
			if b := c.Bindings[i]; v.MayWrite && b.Tensor != "" && b.Size > 0 {
				live := gpu.Resource{Buffer: p.buffers[b.Tensor].buffer, Offset: b.Offset, Size: b.Size}
				watched = append(watched, watchedBinding{index: i, variable: v, live: live, before: p.copyOf(&held, live), poisoned: !v.MayRead && !overlapsAnother(c, i)})
			}
		}
	}
	p.Run(bound)
	if len(watched) == 0 {
		return traced, nil
	}
	for i := range watched {
		watched[i].after = p.copyOf(&held, watched[i].live)
	}
	for _, w := range watched {
		if w.poisoned {
			p.poisonPart(w.live)
		} else {
			p.Run(gpu.Copy{From: w.before, To: w.live})
		}
	}
	p.Run(bound)
	for _, w := range watched {
		if err := w.addWrite(&traced, c.Bindings[w.index]); err != nil {
			return traced, err
		}
	}
	for _, w := range watched {
		p.Run(gpu.Copy{From: w.after, To: w.live})
	}
	return traced, nil
}

func overlapsAnother(c *program.Command, index int) bool {
	own := c.Bindings[index]
	for i, b := range c.Bindings {
		if i != index && b.Tensor == own.Tensor && b.Offset < own.Offset+own.Size && own.Offset < b.Offset+b.Size {
			return true
		}
	}
	return false
}

// addWrite adds the words from the first that was written to the last, if any, while the buffer holds the results of the second run.
func (w *watchedBinding) addWrite(traced *protocol.Traced, b program.Binding) error {
	word := binary.LittleEndian.Uint32
	first, end, wholeWords, heldResults := w.live.Size, 0, 0, false
	runs := recording.Comparison{Variable: &w.variable, Allowed: w.variable.Rounding()}
	err := visitChunks(func(at int, chunks [][]byte) {
		before, after, second := chunks[0], chunks[1], chunks[2]
		for i := 0; i < len(after); i += 4 {
			changed, written := word(before[i:])^word(after[i:]), uint32(0)
			if w.poisoned {
				written = w.writtenBits(at+i, word(second[i:]))
				binary.LittleEndian.PutUint32(second[i:], word(second[i:])&written|word(after[i:])&^written)
			}
			if written == math.MaxUint32 {
				wholeWords++
			}
			heldResults = heldResults || written != 0 && changed == 0
			if written|changed != 0 {
				first, end = min(first, at+i), at+i+4
			}
		}
		runs.Add(at, second, after)
	}, w.before, w.after, w.live)
	if err != nil || end == 0 {
		return err
	}
	write := recording.Write{Binding: w.index, Whole: 4*wholeWords == end-first, Varies: runs.Wrong > 0, Unkept: end-first > mostWriteBytes}
	write.Tensor, write.Offset, write.Size = b.Tensor, b.Offset+first, end-first
	var contents, mask []byte
	if !write.Unkept {
		contents, err = w.after.Buffer.Read(first, write.Size).Wait()
	}
	if err == nil && heldResults && !write.Whole && !write.Unkept {
		mask, err = w.live.Buffer.Read(write.Offset, write.Size).Wait()
	}
	for i := 0; i < len(mask); i += 4 {
		binary.LittleEndian.PutUint32(mask[i:], check.Poison&w.writtenBits(first+i, word(mask[i:])))
	}
	traced.Writes, traced.Contents, traced.Masks = append(traced.Writes, write), append(traced.Contents, contents), append(traced.Masks, mask)
	return err
}

// writtenBits tells what the second run wrote of a word that held poison. A float16 is only half of one.
func (w *watchedBinding) writtenBits(offset int, word uint32) (bits uint32) {
	for _, half := range [...]uint32{0xffff, 0xffff0000} {
		if (word^check.Poison)&half != 0 {
			bits |= half
		}
	}
	if bits != 0 && bits != math.MaxUint32 && w.variable.TypeAt(offset) != tensor.Float16 {
		return math.MaxUint32
	}
	return bits
}
