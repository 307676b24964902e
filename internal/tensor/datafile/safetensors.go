package datafile

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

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

// openShard closes the index of a sharded model, and opens the file that it names for a tensor.
func openShard(open Open, index File, indexPath, name string) (shard File, shardPath string, err error) {
	defer func() { _ = index.Close() }() // nothing was written
	var contents struct {
		Shards map[string]string `json:"weight_map"`
	}
	data, err := readHeader(index, 0, uint64(index.Size))
	if err != nil || json.Unmarshal(data, &contents) != nil || contents.Shards == nil {
		return shard, "", fmt.Errorf(`%s: not a safetensors index, which is JSON with a "weight_map"`, indexPath)
	}
	file, listed := contents.Shards[name]
	if !listed {
		return shard, "", fmt.Errorf("%s: has no tensor %q%s", indexPath, name, spell.Hint(name, slices.Sorted(maps.Keys(contents.Shards))))
	}
	shardPath = indexPath[:strings.LastIndexAny(indexPath, `/\`)+1] + file
	shard, err = openData(open, shardPath)
	return shard, shardPath, err
}
