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

	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/program"
)

// Plan is all that is needed to run one variant on one case.
type Plan struct {
	Variant  string             `json:"variant"`
	Tunables map[string]int     `json:"tunables,omitempty"`
	Features []string           `json:"features,omitempty"`
	Accuracy *manifest.Accuracy `json:"accuracy,omitempty"`
	program.Program

	// Preferred is the value of the variant's "prefer".
	Preferred bool `json:"-"`
}

// BoundName names the scratch tensor in which a reference plan leaves an output's error bound.
func BoundName(output string) string { return "bound_" + output }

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
