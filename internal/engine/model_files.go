package engine

import (
	"strconv"

	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/tensor/gen"
)

// bufferFiles is a browser that can also fetch from buffers on the GPU, as if they were data files.
type bufferFiles struct {
	gpu.Browser
	byURL map[string]*bufferFile
}

type bufferFile struct {
	gpu.Buffer
	// whole keeps a small buffer's bytes, since each read waits for the GPU.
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
func (b *bufferFiles) forget() { b.byURL = nil }

func (b *bufferFiles) Fetch(url string, offset, n int) (data []byte, err error) {
	const mostKept = 16 << 20
	f := b.byURL[url]
	if f == nil {
		return b.Browser.Fetch(url, offset, n)
	}
	first := offset &^ 3
	if f.Size() > mostKept {
		data, err = f.Read(first, (offset+n-first+3)&^3).Wait()
	} else if first, data = 0, f.whole; data == nil {
		data, err = f.Read(0, f.Size()).Wait()
		f.whole = data
	}
	if err != nil {
		return nil, err
	}
	return data[offset-first:][:n:n], nil
}
