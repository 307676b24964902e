package result

import (
	"cmp"
	"slices"

	"example.com/wgslbench/internal/lists"
)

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
