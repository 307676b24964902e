package result

import (
	"cmp"
	"slices"

	"example.com/wgslbench/internal/lists"
)

// The values of Settings.Sanitize. A run that is given none takes SanitizeUser.
const (
	SanitizeUser = "user"
	SanitizeAll  = "all"
	SanitizeOff  = "off"
)

// Hazard is something that WGSL leaves free to go wrong on another GPU.
type Hazard struct {
	// Kind is race, order, bounds, subgroup, indeterminate or finite-math.
	Kind    string `json:"kind"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Message string `json:"message"`
	// Warning says that the entry does not fail for it.
	Warning bool `json:"warning,omitempty"`
	// OtherFile and OtherLine are those of a race's earlier access.
	OtherFile string `json:"otherFile,omitempty"`
	OtherLine int    `json:"otherLine,omitempty"`
	// AcrossWorkgroups says that another workgroup made it.
	AcrossWorkgroups bool `json:"acrossWorkgroups,omitempty"`
}

// Grave gives the position of the first hazard that is more than a warning, or -1.
func Grave(hazards []Hazard) int {
	return slices.IndexFunc(hazards, func(h Hazard) bool { return !h.Warning })
}

// Coverage is what the sanitizer looked at.
type Coverage struct {
	// Workgroups ran to their end, of AllWorkgroups in all dispatches.
	Workgroups    int `json:"workgroups"`
	AllWorkgroups int `json:"allWorkgroups"`
	// SubgroupSizes were tried, and UntriedSizes were not although the variant admits them. Both are empty if it uses no subgroups.
	SubgroupSizes []int `json:"subgroupSizes,omitempty"`
	UntriedSizes  []int `json:"untriedSizes,omitempty"`
	// Unjudged says that the results may depend on the order or the lanes of threads, and that not all others were judged.
	Unjudged bool `json:"unjudged,omitempty"`
	// Obstacle is why the interpreter could not run the kernel.
	Obstacle string `json:"obstacle,omitempty"`
}

// AddFindings adds to a model's entry the hazards and the coverage of one of its nodes.
func (e *Entry) AddFindings(node *Entry) {
	for _, h := range node.Hazards {
		if !slices.ContainsFunc(e.Hazards, func(known Hazard) bool {
			return known.Kind == h.Kind && known.File == h.File && known.Line == h.Line && known.Warning == h.Warning
		}) {
			e.Hazards = append(e.Hazards, h)
		}
	}
	if i := Grave(e.Hazards); i > 0 {
		e.Hazards[0], e.Hazards[i] = e.Hazards[i], e.Hazards[0]
	}
	if node.Sanitized == nil {
		return
	}
	e.Sanitized = cmp.Or(e.Sanitized, &Coverage{})
	all, one := e.Sanitized, node.Sanitized
	all.Workgroups += one.Workgroups
	all.AllWorkgroups += one.AllWorkgroups
	all.SubgroupSizes, all.UntriedSizes = lists.SortedSet(all.SubgroupSizes, one.SubgroupSizes), lists.SortedSet(all.UntriedSizes, one.UntriedSizes)
	all.Unjudged, all.Obstacle = all.Unjudged || one.Unjudged, cmp.Or(all.Obstacle, one.Obstacle)
}
