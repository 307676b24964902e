package datafile

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/spell"
)

func safetensorsHeader(f File, name string) (stored, error) {
	start, err := readHeader(f, 0, 8)
	if err != nil {
		return stored{}, err
	}
	header, err := readHeader(f, 8, binary.LittleEndian.Uint64(start))
	if err != nil {
		return stored{}, err
	}
	var entries map[string]json.RawMessage
	if err := json.Unmarshal(header, &entries); err != nil {
		return stored{}, fmt.Errorf("not a safetensors file: %w", err)
	}
	delete(entries, "__metadata__")
	if entries[name] == nil {
		return stored{}, fmt.Errorf("has no tensor %q%s", name, spell.Hint(name, slices.Sorted(maps.Keys(entries))))
	}
	var entry struct {
		DType   string       `json:"dtype"`
		Shape   tensor.Shape `json:"shape"`
		Offsets [2]int       `json:"data_offsets"`
	}
	if err := json.Unmarshal(entries[name], &entry); err != nil {
		return stored{}, fmt.Errorf("the entry of %q is damaged: %w", name, err)
	}
	dtype, ok := tensor.ParseDType(entry.DType)
	if !ok {
		return stored{}, fmt.Errorf("%q has type %q, which is not supported", name, entry.DType)
	}
	first, end := entry.Offsets[0], entry.Offsets[1]
	if first < 0 || end < first || end-first != dtype.Bytes(entry.Shape.Count()) {
		return stored{}, fmt.Errorf("the offsets of %q do not match its shape %s", name, entry.Shape)
	}
	if first > f.Size {
		return stored{}, fmt.Errorf("truncated: %q starts at offset %d, but the file has %d bytes", name, first, f.Size)
	}
	return stored{dtype, entry.Shape, 8 + len(header) + first}, nil
}
