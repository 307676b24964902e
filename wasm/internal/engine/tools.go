//go:build js && wasm

package engine

import (
	"embed"
	"errors"
	"math"
	"strings"
	"text/template"

	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/wasm/internal/webgpu"
)

//go:embed shaders
var shaderFiles embed.FS

var shaders = template.Must(template.ParseFS(shaderFiles, "shaders/*.wgsl"))

// ownStep makes a step of one of the harness's shaders, whose bindings are numbered from 0.
func ownStep[T any](name string, data T, bindings ...plan.Access) *plan.Step {
	var code strings.Builder
	if err := shaders.ExecuteTemplate(&code, name, data); err != nil {
		panic(err) // embedded templates with fixed data
	}
	step := &plan.Step{Shader: name, Code: code.String()}
	for i, access := range bindings {
		step.Bindings = append(step.Bindings, plan.Binding{Index: i, Access: access})
	}
	return step
}

// tools are the shaders that fill and inspect tensors.
type tools struct {
	fill, digest, pick, compare *webgpu.Pipeline
}

func newTools(d *webgpu.Device) (tools, error) {
	fill := ownStep("fill.wgsl", 0, plan.Uniform, plan.ReadWrite)
	fill.Code += gen.Shader
	t := tools{
		fill:    d.Compile(fill),
		digest:  d.Compile(ownStep("digest.wgsl", 0, plan.Uniform, plan.Read, plan.ReadWrite)),
		pick:    d.Compile(ownStep("pick.wgsl", 0, plan.Read, plan.Read, plan.ReadWrite)),
		compare: d.Compile(ownStep("compare.wgsl", 0, plan.Uniform, plan.Read, plan.Read, plan.Read, plan.ReadWrite)),
	}
	return t, errors.Join(t.fill.Wait(), t.digest.Wait(), t.pick.Wait(), t.compare.Wait())
}

// sweep prepares a tool's pass over some words, with params in its first binding.
// The grid keeps every thread's loop far below lavapipe's 65,535 iterations.
func (g *gpu) sweep(held *cleanup, tool *webgpu.Pipeline, words int, params []uint32, buffers ...*webgpu.Buffer) webgpu.Dispatch {
	const threads, wordsPerThread, mostGroups = 256, 32, 2048
	resources := []webgpu.Resource{held.keep(g.NewWords(params)).Whole()}
	for _, b := range buffers {
		resources = append(resources, b.Whole())
	}
	return tool.Bind([3]int{min(words/(threads*wordsPerThread)+1, mostGroups), 1, 1}, resources...)
}

// fill writes a recipe's words, and then the slot's guard words.
func (g *gpu) fill(s *slot, recipe gen.Recipe) {
	var held cleanup
	defer held.free()
	params := append(recipe.Words(), uint32(s.words()), uint32(s.buffer.Size/4), s.guard)
	g.Run(g.sweep(&held, g.tools.fill, s.words(), params, s.buffer))
}

func (g *gpu) digestPass(held *cleanup, s *slot) (webgpu.Dispatch, *webgpu.Buffer) {
	sums := held.keep(g.NewBuffer(8))
	lastMask := uint32(math.MaxUint32) >> (32*s.words() - s.Count()*s.DType.Bits())
	return g.sweep(held, g.tools.digest, s.words(), []uint32{uint32(s.words()), lastMask}, s.buffer, sums), sums
}

// digest hashes a tensor's elements into 8 bytes.
func (g *gpu) digest(s *slot) ([]byte, error) {
	var held cleanup
	defer held.free()
	pass, sums := g.digestPass(&held, s)
	g.Run(pass)
	return sums.Read(0, 8).Wait()
}

// elements reads the bits of chosen elements.
func (g *gpu) elements(s *slot, indices []int) ([]uint64, error) {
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
	picked := held.keep(g.NewBuffer(4 * len(places)))
	g.Run(g.sweep(&held, g.tools.pick, len(places), places, s.buffer, picked))
	data, err := picked.Read(0, picked.Size).Wait()
	for i := 0; i < len(indices) && err == nil; i++ {
		bits[i] = s.DType.Get(data[8*i:], indices[i]%perPair)
	}
	return bits, err
}

// comparison is what the GPU found on comparing every element.
type comparison struct {
	worst        float64
	wrong, first int
	cells        *result.Map
}

// compare judges got against want. Without bounds, elements are held to the rule's tolerance alone.
func (g *gpu) compare(got, want, bounds *slot, rule check.Rule) (comparison, error) {
	flag := func(b bool) uint32 {
		if b {
			return 1
		}
		return 0
	}
	single := func(f float64) uint32 { return math.Float32bits(float32(f)) }
	c := comparison{cells: check.NewMap(got.Shape)}
	params := []uint32{
		uint32(got.Count()), uint32(got.DType.Bits()), flag(got.DType.IsFloat()), flag(bounds != nil),
		single(rule.Scale), single(rule.Tolerance.Abs), single(rule.Tolerance.Rel), check.Poison,
		uint32(max(got.Shape.Last(), 1)), uint32(c.cells.CellRows), uint32(c.cells.CellCols), uint32(c.cells.Cols),
	}
	if bounds == nil {
		bounds = want
	}
	var held cleanup
	defer held.free()
	report := held.keep(g.NewBuffer(4 * (2 + len(c.cells.Counts))))
	g.Run(g.sweep(&held, g.tools.compare, got.words(), params, got.buffer, want.buffer, bounds.buffer, report))
	words, err := report.Read(0, report.Size).Words()
	if err != nil {
		return c, err
	}
	c.first, c.worst = int(^words[0]), float64(math.Float32frombits(words[1]))
	for i, n := range words[2:] {
		c.cells.Counts[i] = int(n)
		c.wrong += int(n)
	}
	return c, nil
}
