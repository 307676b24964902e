package wgsl

import (
	"example.com/wgslbench/internal/wgsl/syntax"
	"example.com/wgslbench/internal/wgsl/types"
)

// Workgroup is what one workgroup of an entry point takes of a device. What cannot be worked out counts as the least it could be.
type Workgroup struct {
	Size [3]int
	// Bytes is its memory, as WebGPU counts it.
	Bytes int
	// Exact says that all could be worked out.
	Exact bool
}

// Threads is the number of invocations.
func (w Workgroup) Threads() int { return w.Size[0] * w.Size[1] * w.Size[2] }

// Workgroup measures an entry point. Overrides are by name or by @id.
func (m *Module) Workgroup(entry string, overrides map[string]float64) Workgroup {
	checker := types.NewChecker(m.file, types.Config{ForPipeline: true, Overrides: overrides, Loose: true})
	w := Workgroup{Size: [3]int{1, 1, 1}}
	if fn, isFunction := checker.Declaration(m.Entry(entry)).(*syntax.Function); isFunction {
		if size, err := checker.WorkgroupSize(fn); err == nil {
			w.Size, w.Exact = size, len(m.Errors) == 0
		}
	}
	for _, v := range m.variablesOf(entry, types.InWorkgroup) {
		if t, err := checker.TypeOf(v); err == nil {
			w.Bytes += (t.Size + 15) &^ 15
		} else {
			w.Exact = false
		}
	}
	return w
}
