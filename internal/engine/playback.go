package engine

import (
	"cmp"

	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/recording"
)

// playback has a recording's buffers on the GPU.
type playback struct {
	*harness
	*recording.Recording
	stored  *storedData
	held    cleanup
	buffers slots
	shaders recording.Shaders
}

func (h *harness) newPlayback(r *recording.Recording, urls map[string]string) *playback {
	return &playback{harness: h, Recording: r, stored: h.newStoredData(urls), buffers: slots{}, shaders: recording.Shaders{}}
}

// rewind gives the buffers what they held before the step. Those that nothing writes are loaded only once.
func (p *playback) rewind(steps *program.Program) error {
	for _, b := range p.Buffers {
		if p.buffers[b.Name] == nil {
			p.buffers[b.Name] = bareSlot(b.Name, p.held.keep(p.NewBuffer(b.Bytes)))
		} else if !steps.MayWrite(b.Name) {
			continue
		}
		if err := p.put(b.Contents()); err != nil {
			return err
		}
	}
	return nil
}

func (p *playback) resource(c recording.Contents) gpu.Resource {
	return gpu.Resource{Buffer: p.buffers[c.Tensor].buffer, Offset: c.Offset, Size: c.Size}
}

// put writes recorded contents where they belong.
func (p *playback) put(c recording.Contents) error {
	target := p.resource(c)
	if c.Data == "" {
		p.Run(gpu.Clear{Resource: target})
		return nil
	}
	for at := 0; at < c.Size; at += chunkBytes {
		if at > 0 { // the browser would otherwise hold every chunk at once
			if err := p.Idle(); err != nil {
				return err
			}
		}
		target.Buffer.Write(c.Offset+at, p.stored.Read(c.Data, at, min(chunkBytes, c.Size-at)))
	}
	return p.stored.Err
}

// recorded reads a chunk of recorded contents.
func (p *playback) recorded(c recording.Contents, at, size int) []byte {
	if c.Data == "" {
		return make([]byte, size)
	}
	return p.stored.Read(c.Data, at, size)
}

// poisonWrite leaves none of a dispatch's results from the step before, where the recording knows that it does not read them.
func (p *playback) poisonWrite(w recording.Write) error {
	target := p.resource(w.Contents)
	if w.Whole {
		p.poisonPart(target)
	}
	if w.Mask == "" {
		return nil
	}
	err := visitChunks(func(at int, chunks [][]byte) {
		recording.ApplyMask(chunks[0], p.recorded(w.MaskContents(), at, len(chunks[0])))
		target.Buffer.Write(w.Offset+at, chunks[0])
	}, target)
	return cmp.Or(err, p.stored.Err)
}

// poisonPart fills a part of a buffer with check.Poison.
func (h *harness) poisonPart(r gpu.Resource) {
	var held cleanup
	defer held.free()
	poison := h.newSlot(&held, bytesTensor("", r.Size), check.Poison)
	h.poison(check.Poison, poison)
	h.Run(gpu.Copy{From: gpu.Resource{Buffer: poison.buffer, Size: r.Size}, To: r})
}

// copyOf gives a buffer of its own to a part of another.
func (h *harness) copyOf(held *cleanup, r gpu.Resource) gpu.Resource {
	own := gpu.Whole(held.keep(h.NewBuffer(r.Size)))
	h.Run(gpu.Copy{From: r, To: own})
	return own
}

// visitChunks reads parts of one size side by side.
func visitChunks(visit func(at int, chunks [][]byte), parts ...gpu.Resource) error {
	for at := 0; at < parts[0].Size; at += chunkBytes {
		size := min(chunkBytes, parts[0].Size-at)
		readings := lists.Map(parts, func(part gpu.Resource) gpu.Reading { return part.Buffer.Read(part.Offset+at, size) })
		chunks, errs := make([][]byte, len(parts)), make([]error, len(parts))
		for i, reading := range readings {
			chunks[i], errs[i] = reading.Wait()
		}
		if err := cmp.Or(errs...); err != nil {
			return err
		}
		visit(at, chunks)
	}
	return nil
}
