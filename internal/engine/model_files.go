package engine

import (
	"strconv"

	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/tensor/gen"
)

// mostKept is how many bytes of a node's inputs Go holds: the largest weights of a model of a billion parameters.
const mostKept = 160 << 20

// bufferFiles is a browser that can also fetch from buffers on the GPU, as if they were data files.
type bufferFiles struct {
	gpu.Browser
	byURL map[string]*bufferFile
	kept  int // bytes
}

type bufferFile struct {
	gpu.Buffer
	// whole keeps the bytes if there is room, since each read waits for the GPU.
	whole []byte
}

// asFile gives the contents of a tensor that starts at an offset in a buffer, and adds their place to the URLs.
func (b *bufferFiles) asFile(buffer gpu.Buffer, offset int, urls map[string]string) *gen.Spec {
	if b.byURL == nil {
		b.byURL = map[string]*bufferFile{}
	}
	url := "buffer:" + strconv.Itoa(len(b.byURL))
	b.byURL[url], urls[url] = &bufferFile{Buffer: buffer}, url
	return &gen.Spec{Kind: gen.File, Path: url, At: offset}
}

// forget ends all the files so far.
func (b *bufferFiles) forget() { b.byURL, b.kept = nil, 0 }

func (b *bufferFiles) Fetch(url string, offset, n int) (data []byte, err error) {
	f := b.byURL[url]
	if f == nil {
		return b.Browser.Fetch(url, offset, n)
	}
	if f.whole == nil && b.kept+f.Size() <= mostKept {
		if f.whole, err = f.Read(0, f.Size()).Wait(); err != nil {
			return nil, err
		}
		b.kept += f.Size()
	}
	if f.whole != nil {
		return f.whole[offset:][:n:n], nil
	}
	skipped := offset & 3
	if data, err = f.Read(offset-skipped, (skipped+n+3)&^3).Wait(); err != nil {
		return nil, err
	}
	return data[skipped:][:n], nil
}
