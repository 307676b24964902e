// Package profile counts the work of a case's variants on the interpreter, line by line. WebGPU has no profiler,
// so these are counts under a model of a GPU, and never times.
package profile

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/engine/sanitize"
	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/wgsl"
	"example.com/wgslbench/internal/wgsl/interp"
)

// Profile is the work of some variants on one case.
type Profile struct {
	Call   *op.Call
	Device device.Info
	// Variants are shown line by line. Default, unless it is nil, is only there to be compared with.
	Variants []*Variant
	Default  *Variant
}

// Variant is the work of one call, without its prepare steps.
type Variant struct {
	Name       string
	Dispatches []sanitize.Counted
	// Lines are in the order of their files.
	Lines []Line
	Total interp.Counts
}

// Line is one that a person wrote, with all that it calls of wgslbench's helpers.
type Line struct {
	wgsl.Origin
	interp.Counts
	// Text is as it stands in the final code.
	Text string
}

// Count runs a plan on its case's data. Fetch gives the bytes of data files.
func Count(call *op.Call, p *plan.Plan, d device.Info, fetch gen.Fetch) (*Variant, error) {
	files := gen.Files{Fetch: fetch}
	tensors, bytes := map[string]*casefile.Tensor{}, map[string]int{}
	for _, t := range slices.Concat(call.Case.Inputs, call.Case.Outputs, p.Scratch) {
		tensors[t.Name], bytes[t.Name] = &t, t.Bytes()
	}
	contents := func(name string) ([]byte, error) {
		if tensors[name] == nil {
			return nil, errors.New("the case has no tensor " + name)
		}
		data := make([]byte, (bytes[name]+15)&^15+16)
		if i := slices.IndexFunc(p.Start, func(s program.Start) bool { return s.Tensor == name }); i >= 0 {
			fill, _ := binary.Append(nil, binary.LittleEndian, p.Start[i].Fill) // words always encode
			repeat(data, fill)
			name = p.Start[i].From
		}
		if slices.ContainsFunc(call.Case.Inputs, func(t casefile.Tensor) bool { return t.Name == name }) {
			repeat(data[:min(bytes[name], len(data))], firstElements(tensors[name], files.Read))
		}
		return data, files.Err
	}
	dispatches, err := sanitize.Count(p.AllSteps(), len(p.Prepare), cmp.Or(d.SubgroupMin, 32), bytes, contents)
	if err != nil {
		return nil, fmt.Errorf("the variant %s cannot be profiled: %w", p.Variant, err)
	}
	return summarize(p.Variant, dispatches), nil
}

// firstElements spares the making of all of a huge tensor, whose values seldom decide what a kernel does.
func firstElements(t *casefile.Tensor, read gen.ReadFile) []byte {
	const most = 1 << 22
	return t.Data.Elements(t.DType, t.Count(), read).Pack(t.DType, 0, min(t.Count(), most))
}

func repeat(data, pattern []byte) {
	for len(data) > 0 && len(pattern) > 0 {
		data = data[copy(data, pattern):]
	}
}

// unrolledTurn is what stands in the final code for the header of an unrolled loop.
var unrolledTurn = regexp.MustCompile(`\{ const \w+ = -?\d+[iu];`)

func summarize(name string, dispatches []sanitize.Counted) *Variant {
	v, lines := &Variant{Name: name, Dispatches: dispatches}, map[wgsl.Origin]*Line{}
	for _, d := range dispatches {
		for origin, counts := range d.Lines {
			lines[origin] = cmp.Or(lines[origin], &Line{Origin: origin})
			lines[origin].Add(counts, 1)
			v.Total.Add(counts, 1)
		}
		for i, text := range strings.Split(d.Code, "\n") {
			if line := lines[d.Origin(i+1)]; line != nil && line.Text == "" {
				line.Text = strings.TrimSpace(unrolledTurn.ReplaceAllString(text, "@unroll … {"))
			}
		}
	}
	for _, line := range lines {
		v.Lines = append(v.Lines, *line)
	}
	slices.SortFunc(v.Lines, func(a, b Line) int { return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line) })
	return v
}
