package engine

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/recording"
	"example.com/wgslbench/internal/result"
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
			traced, bytes = append(traced, one), bytes+len(slices.Concat(one.Contents...))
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
		write, contents, err := w.findWrite(c.Bindings[w.index])
		if err != nil {
			return traced, err
		}
		if write.Size > 0 {
			traced.Writes, traced.Contents = append(traced.Writes, write), append(traced.Contents, contents)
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

// findWrite gives the words from the first that was written to the last, while the buffer holds the results of the second run.
func (w *watchedBinding) findWrite(b program.Binding) (write recording.Write, contents []byte, err error) {
	first, end, written := w.live.Size, 0, 0
	runs := recording.Comparison{Variable: &w.variable, Allowed: w.variable.Rounding()}
	err = visitChunks(func(at int, chunks [][]byte) {
		before, after, second := chunks[0], chunks[1], chunks[2]
		for i := 0; i < len(after); i += 4 {
			word := binary.LittleEndian.Uint32
			untouched := w.poisoned && word(second[i:]) == check.Poison
			if untouched {
				copy(second[i:i+4], after[i:])
			} else if w.poisoned {
				written += 4
			}
			if w.poisoned && !untouched || word(before[i:]) != word(after[i:]) {
				first, end = min(first, at+i), at+i+4
			}
		}
		runs.Add(at, second, after)
	}, w.before, w.after, w.live)
	if err != nil || end == 0 {
		return write, nil, err
	}
	write = recording.Write{Binding: w.index, Whole: written == end-first, Varies: runs.Wrong > 0, Unkept: end-first > mostWriteBytes}
	write.Tensor, write.Offset, write.Size = b.Tensor, b.Offset+first, end-first
	if !write.Unkept {
		contents, err = w.after.Buffer.Read(first, end-first).Wait()
	}
	return write, contents, err
}
