// Package plan turns a variant and a call into shaders, bindings and dispatch
// sizes. A plan is plain data: the engine runs it, and a result file keeps it.
package plan

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/kernel/wgsl"
)

// Plan is all that is needed to run one variant on one case.
type Plan struct {
	Variant  string             `json:"variant"`
	Tunables map[string]int     `json:"tunables,omitempty"`
	Features []string           `json:"features,omitempty"`
	Accuracy *manifest.Accuracy `json:"accuracy,omitempty"`
	Scratch  []casefile.Tensor  `json:"scratch,omitempty"`
	Start    []Start            `json:"start,omitempty"`
	Prepare  []Step             `json:"prepare,omitempty"`
	Steps    []Step             `json:"steps,omitempty"`

	// Preferred is the value of the variant's "prefer".
	Preferred bool `json:"-"`
}

// Step is one dispatch.
type Step struct {
	Shader    string             `json:"shader"`
	Code      string             `json:"code"`
	Entry     string             `json:"entry,omitempty"`
	Constants map[string]float64 `json:"constants,omitempty"`
	Bindings  []Binding          `json:"bindings"`
	Groups    [3]int             `json:"groups"`

	// Origins has, for each line of Code, the line that it came from.
	Origins []wgsl.Origin `json:"-"`
}

// Binding fills one slot of a shader.
type Binding struct {
	Group  int    `json:"group"`
	Index  int    `json:"binding"`
	Access Access `json:"access"`
	// Either Tensor names a buffer, or Words is the contents of one.
	Tensor string   `json:"tensor,omitempty"`
	Words  []uint32 `json:"words,omitempty"`
	// Exact leaves the guard words outside, for a shader that measures its arrays.
	Exact bool `json:"exact,omitempty"`
	// Offset is the first byte that is bound. A Size of 0 binds all from there on.
	Offset int `json:"offset,omitempty"`
	Size   int `json:"size,omitempty"`
}

// Access is a buffer binding's type, as WebGPU spells it.
type Access string

// The types of binding.
const (
	Read      Access = "read-only-storage"
	ReadWrite Access = "storage"
	Uniform   Access = "uniform"
)

// BoundName names the scratch tensor in which a reference plan leaves an output's error bound.
func BoundName(output string) string { return "bound_" + output }

// AllSteps lists the prepare steps, then the timed ones.
func (p *Plan) AllSteps() []Step { return slices.Concat(p.Prepare, p.Steps) }

// Hash identifies what runs: the shaders, their constants and bindings, the dispatch sizes, and any starts.
func (p *Plan) Hash() string {
	data, _ := json.Marshal(p.AllSteps()) // plain data with finite numbers
	if len(p.Start) > 0 {
		starts, _ := json.Marshal(p.Start)
		data = append(data, starts...)
	}
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:8])
}

// Experimental reports whether the plan needs a feature whose WGSL is not settled.
func (p *Plan) Experimental() bool {
	return slices.ContainsFunc(p.Features, func(f string) bool { return strings.Contains(f, "experimental") })
}

// TunableText spells the tunables as "a=1 b=2".
func TunableText(tunables map[string]int) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(tunables)) {
		parts = append(parts, fmt.Sprintf("%s=%d", name, tunables[name]))
	}
	return strings.Join(parts, " ")
}

// Locate describes a line of the step's code by the file and line that its author wrote.
func (s *Step) Locate(line int) string {
	switch {
	case line < 1:
		return s.Shader
	case s.Origins == nil:
		return fmt.Sprintf("%s:%d", s.Shader, line)
	case line > len(s.Origins):
		return s.Shader + ", in the declarations that wgslbench adds"
	}
	return fmt.Sprintf("%s:%d", s.Origins[line-1].File, s.Origins[line-1].Line)
}
