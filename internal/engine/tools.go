package engine

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"errors"
	"math"
	"slices"
	"strings"
	"text/template"

	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/tensor/gen"
)

//go:embed shaders
var shaderFiles embed.FS

var shaders = template.Must(template.ParseFS(shaderFiles, "shaders/*.wgsl"))

// harnessStep makes a step of one of the harness's shaders, whose bindings are numbered from 0.
func harnessStep[T any](name string, data T, bindings ...program.Access) *program.Command {
	var code strings.Builder
	if err := shaders.ExecuteTemplate(&code, name, data); err != nil {
		panic(err) // embedded templates with fixed data
	}
	step := &program.Command{Shader: name, Code: code.String()}
	for i, access := range bindings {
		step.Bindings = append(step.Bindings, program.Binding{Index: i, Access: access})
	}
	return step
}

// tools are the shaders that fill and inspect tensors.
type tools struct {
	fill, start, digest, pick, compare gpu.Pipeline
}

func newTools(d gpu.Device) (tools, error) {
	fill := harnessStep("fill.wgsl", 0, program.Uniform, program.ReadWrite)
	fill.Code += gen.Shader
	t := tools{
		fill:    d.Compile(fill),
		start:   d.Compile(startShader()),
		digest:  d.Compile(harnessStep("digest.wgsl", 0, program.Uniform, program.Read, program.ReadWrite)),
		pick:    d.Compile(harnessStep("pick.wgsl", 0, program.Read, program.Read, program.ReadWrite)),
		compare: d.Compile(harnessStep("compare.wgsl", 0, program.Uniform, program.Read, program.Read, program.Read, program.ReadWrite)),
	}
	return t, errors.Join(t.fill.Wait(), t.start.Wait(), t.digest.Wait(), t.pick.Wait(), t.compare.Wait())
}

// toolDispatch prepares a tool's pass over some words, with params in its first binding.
func (h *harness) toolDispatch(held *cleanup, tool gpu.Pipeline, words int, params []uint32, buffers ...gpu.Buffer) gpu.Command {
	return dispatchOn(tool, toolGroups(words), slices.Insert(buffers, 0, held.keep(h.NewWords(params)))...)
}

// toolGroups keeps every thread's loop far below lavapipe's 65,535 iterations.
func toolGroups(words int) [3]int {
	const threads, wordsPerThread, mostGroups = 256, 32, 2048
	return [3]int{min(words/(threads*wordsPerThread)+1, mostGroups), 1, 1}
}

// flagWord and floatWord are a tool's parameters.
func flagWord(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}

func floatWord(f float64) uint32 { return math.Float32bits(float32(f)) }

// dispatchOn binds whole buffers.
func dispatchOn(pipeline gpu.Pipeline, groups [3]int, buffers ...gpu.Buffer) gpu.Command {
	resources := lists.Map(buffers, gpu.Whole)
	return &gpu.Dispatch{Pipeline: pipeline.Bind(resources...), Groups: groups}
}

// fill writes a recipe's words, and then the slot's guard words.
func (h *harness) fill(s *slot, recipe gen.Recipe) {
	var held cleanup
	defer held.free()
	params := append(recipe.Words(), uint32(s.words()), uint32(s.buffer.Size()/4), s.guard)
	h.Run(h.toolDispatch(&held, h.tools.fill, s.words(), params, s.buffer))
}

func (h *harness) digestPass(held *cleanup, s *slot) (gpu.Command, gpu.Buffer) {
	sums := held.keep(h.NewBuffer(8))
	lastMask := uint32(math.MaxUint32) >> (32*s.words() - s.Count()*s.DType.Bits())
	return h.toolDispatch(held, h.tools.digest, s.words(), []uint32{uint32(s.words()), lastMask}, s.buffer, sums), sums
}

// digest hashes a tensor's elements into 8 bytes.
func (h *harness) digest(s *slot) ([]byte, error) {
	var held cleanup
	defer held.free()
	pass, sums := h.digestPass(&held, s)
	h.Run(pass)
	return sums.Read(0, 8).Wait()
}

// digestAll hashes several tensors. It is equal for bit-identical ones.
func (h *harness) digestAll(all []*slot) (string, error) {
	digests, err := lists.TryMap(all, h.digest)
	sum := sha256.Sum256(slices.Concat(digests...))
	return hex.EncodeToString(sum[:8]), err
}

// elements reads the bits of chosen elements.
func (h *harness) elements(s *slot, indices []int) ([]uint64, error) {
	const readWhole = 1 << 20
	bits := make([]uint64, len(indices))
	if len(indices) == 0 {
		return bits, nil
	}
	if s.Bytes() <= readWhole {
		data, err := s.buffer.Read(0, 4*s.words()).Wait()
		for i := 0; i < len(indices) && err == nil; i++ {
			bits[i] = s.DType.Get(data, indices[i])
		}
		return bits, err
	}
	// Each element is picked with the aligned 8 bytes around it.
	perPair := 64 / s.DType.Bits()
	var places []uint32
	for _, index := range indices {
		places = append(places, uint32(index/perPair*2), uint32(index/perPair*2+1))
	}
	var held cleanup
	defer held.free()
	picked := held.keep(h.NewBuffer(4 * len(places)))
	h.Run(h.toolDispatch(&held, h.tools.pick, len(places), places, s.buffer, picked))
	data, err := picked.Read(0, picked.Size()).Wait()
	for i := 0; i < len(indices) && err == nil; i++ {
		bits[i] = s.DType.Get(data[8*i:], indices[i]%perPair)
	}
	return bits, err
}
