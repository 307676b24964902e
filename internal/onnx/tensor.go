package onnx

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"

	"google.golang.org/protobuf/encoding/protowire"

	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/datafile"
	"example.com/wgslbench/internal/tensor/gen"
)

// ReadTensor reads a file that holds one tensor, as ONNX's test folders have them.
func ReadTensor(f datafile.File) (Tensor, error) {
	r := reader{decoder: &decoder{file: f}, external: &externalFiles{}}
	if datafile.IsLFSPointer(r.peek(span{0, min(f.Size, 64)})) {
		return Tensor{}, errors.New("this is a Git LFS pointer, not the tensor; `git lfs pull` fetches that")
	}
	t := r.tensor(span{0, f.Size})
	if t.Data == nil && t.Lacking == "" {
		r.fail("the tensor's data is in another file")
	}
	return t, r.err
}

// storage is how a tensor's message gives the contents: in one of these three ways.
type storage struct {
	raw      *span
	listed   []uint64
	external map[string]string
}

func (r reader) tensor(s span) (t Tensor) {
	stored := storage{external: map[string]string{}}
	code := 0
	for f := range r.fields(s) {
		switch f.number {
		case 1:
			for size := range r.numbers(f, protowire.VarintType) {
				t.Shape = append(t.Shape, int(size))
			}
		case 2:
			code = f.int()
		case 4:
			stored.listed = slices.AppendSeq(stored.listed, r.numbers(f, protowire.Fixed32Type))
		case 5, 7, 11:
			stored.listed = slices.AppendSeq(stored.listed, r.numbers(f, protowire.VarintType))
		case 10:
			stored.listed = slices.AppendSeq(stored.listed, r.numbers(f, protowire.Fixed64Type))
		case 8:
			t.Name = r.text(f)
		case 9:
			stored.raw = &f.span
		case 13:
			key, value := r.entry(f.span)
			stored.external[key] = value
		}
	}
	t.DType, t.Lacking = elementType(code)
	r.checkShape(&t)
	if r.err == nil && t.Lacking == "" {
		t.Data = r.contents(&t, stored)
	}
	return t
}

func (r reader) checkShape(t *Tensor) {
	if len(t.Shape) > tensor.MaxRank || !t.Shape.Fits() || slices.ContainsFunc(t.Shape, func(size int) bool { return size < 0 }) {
		r.fail("the tensor %s has shape %.200s; the limits are rank %d and 2^40 elements", t.Name, t.Shape, tensor.MaxRank)
	}
}

func (r reader) entry(s span) (key, value string) {
	for f := range r.fields(s) {
		switch f.number {
		case 1:
			key = r.text(f)
		case 2:
			value = r.text(f)
		}
	}
	return key, value
}

func (r reader) contents(t *Tensor, stored storage) *gen.Spec {
	switch {
	case stored.raw != nil && stored.raw.len() != t.Bytes():
		r.fail("the tensor %s has %d bytes, but %s%s needs %d", t.Name, stored.raw.len(), t.DType, t.Shape, t.Bytes())
		return nil
	case stored.raw != nil:
		return r.locate(t, r.decoder, stored.raw.at)
	case len(stored.external) > 0:
		return r.externalContents(t, stored.external)
	}
	unit := t.DType // 4-bit values are listed two to an item
	if unit.Bits() < 8 {
		unit = tensor.Uint8
	}
	if need := t.Bytes() * 8 / unit.Bits(); len(stored.listed) != need {
		r.fail("the tensor %s lists %d values, but shape %s needs %d", t.Name, len(stored.listed), t.Shape, need)
		return nil
	}
	return gen.Listed(unit, len(stored.listed), func(i int) uint64 { return stored.listed[i] })
}

// locate holds a small tensor in memory, and leaves a large one in its file.
// Wide integers may be sizes or a mask, which shapes depend on, so more of those are held.
func (r reader) locate(t *Tensor, source *decoder, at int) *gen.Spec {
	most := 1 << 10
	if !t.DType.IsFloat() && t.DType.Bits() >= 32 {
		most = 1 << 20
	}
	if t.Bytes() > most && !r.holdsAll {
		return &gen.Spec{Kind: gen.File, Path: source.file.Path, At: at}
	}
	if !r.hold(t.Bytes()) {
		return nil
	}
	packed := slices.Clone(source.peek(span{at, at + t.Bytes()}))
	r.err = cmp.Or(r.err, source.err)
	return &gen.Spec{Kind: gen.Values, Packed: packed}
}

func (r reader) externalContents(t *Tensor, entries map[string]string) *gen.Spec {
	name := entries["location"]
	at, err := strconv.Atoi(cmp.Or(entries["offset"], "0"))
	if err != nil || at < 0 || name == "" {
		r.fail("the tensor %s has no valid place in a data file", t.Name)
		return nil
	}
	if length := entries["length"]; length != "" && length != strconv.Itoa(t.Bytes()) {
		r.fail("the tensor %s has %s bytes, but %s%s needs %d", t.Name, length, t.DType, t.Shape, t.Bytes())
		return nil
	}
	source, err := r.external.get(name)
	switch {
	case err != nil:
		r.fail("%w", err)
	case source == nil:
	case t.Bytes() > source.file.Size-at:
		r.fail("its data file %s is too short: %s needs %d bytes from offset %d, but the file has %d", name, t.Name, t.Bytes(), at, source.file.Size)
	default:
		return r.locate(t, source, at)
	}
	return nil
}

// externalFiles keeps the latest data file open, since tensors of one file follow each other.
type externalFiles struct {
	open   datafile.Open
	name   string
	latest *decoder
}

// get returns nil for a file that is absent.
func (e *externalFiles) get(name string) (*decoder, error) {
	if e.open == nil || name == e.name {
		return e.latest, nil
	}
	e.close()
	e.name = name
	f, err := e.open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("its data file %w", err)
	}
	e.latest = &decoder{file: f}
	if datafile.IsLFSPointer(e.latest.peek(span{0, min(f.Size, 64)})) {
		return nil, fmt.Errorf("its data file %s is a Git LFS pointer; `git lfs pull` fetches the weights", name)
	}
	return e.latest, nil
}

func (e *externalFiles) close() {
	if e.latest != nil {
		_ = e.latest.file.Close() // nothing was written
	}
	e.latest = nil
}
