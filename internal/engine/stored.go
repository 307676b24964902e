package engine

import (
	"errors"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/tensor/gen"
)

// mostReadBack is how many bytes of a node's inputs Go holds: the largest weights of a model of a billion parameters.
const mostReadBack = 160 << 20

// storedData reads the contents that are not generated. They lie in data files or, for a node of a model, on the GPU.
type storedData struct {
	gen.Files
	browser gpu.Browser
	urls    map[string]string
	// onGPU is by the Path in a tensor's Data.
	onGPU    map[string]*storedBuffer
	readBack int // bytes
}

type storedBuffer struct {
	gpu.Buffer
	// whole keeps the bytes if there is room, since each read waits for the GPU.
	whole []byte
}

// newStoredData takes the URL of each data file, by its path.
func (h *harness) newStoredData(urls map[string]string) *storedData {
	d := &storedData{browser: h.browser, urls: urls, onGPU: map[string]*storedBuffer{}}
	d.Fetch = d.fetch
	return d
}

// contentsOf gives the Data of a tensor that holds what a slot does now.
func (d *storedData) contentsOf(s *slot) *gen.Spec {
	d.onGPU[s.Name] = &storedBuffer{Buffer: s.buffer}
	return &gen.Spec{Kind: gen.File, Path: s.Name}
}

// isUnchanged reports whether a tensor's contents are stored bytes as they are.
func isUnchanged(t *casefile.Tensor) bool { return t.Data.Kind == gen.File && t.Data.Change.Kind == "" }

// bufferOf gives the buffer that has a tensor's very contents, or nil.
func (d *storedData) bufferOf(t *casefile.Tensor) gpu.Buffer {
	if b := d.onGPU[t.Data.Path]; b != nil && isUnchanged(t) {
		return b.Buffer
	}
	return nil
}

// chunk gives the packed bytes of a tensor's data, for elements from first up to end.
func (d *storedData) chunk(t *casefile.Tensor, first, end int) []byte {
	if isUnchanged(t) {
		return d.Read(t.Data.Path, t.Data.At+t.DType.Bytes(first), t.DType.Bytes(end-first))
	}
	return t.Data.Elements(t.DType, t.Count(), d.Read).Pack(t.DType, first, end)
}

func (d *storedData) fetch(path string, offset, n int) ([]byte, error) {
	if b := d.onGPU[path]; b != nil {
		return d.fetchFromGPU(b, offset, n)
	}
	if d.urls[path] == "" {
		return nil, errors.New("this browser cannot reach the file")
	}
	return d.browser.Fetch(d.urls[path], offset, n)
}

func (d *storedData) fetchFromGPU(b *storedBuffer, offset, n int) ([]byte, error) {
	if b.whole == nil && d.readBack+b.Size() <= mostReadBack {
		whole, err := b.Read(0, b.Size()).Wait()
		if err != nil {
			return nil, err
		}
		b.whole, d.readBack = whole, d.readBack+b.Size()
	}
	if b.whole != nil {
		return b.whole[offset:][:n:n], nil
	}
	skipped := offset & 3
	data, err := b.Read(offset-skipped, (skipped+n+3)&^3).Wait()
	if err != nil {
		return nil, err
	}
	return data[skipped:][:n], nil
}
