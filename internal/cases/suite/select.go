package suite

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/wgslbench/internal/op"
)

// SoftwarePreset is what a software adapter runs when nothing is selected.
const SoftwarePreset = "smoke"

// Selection narrows a list of cases. The zero value takes them all, but for the large built-in models.
type Selection struct {
	// Preset is one preset's name, several joined by commas, or "all".
	Preset string
	// Filter is a regular expression that OP/NAME must contain.
	Filter string
	// Primary keeps only headline cases.
	Primary bool
}

// Apply returns the selected cases, in their order.
func (s Selection) Apply(calls []*op.Call) ([]*op.Call, error) {
	filter, err := regexp.Compile(s.Filter)
	if err != nil {
		// A case's name pasted as a filter selects it, whatever characters it has.
		if !slices.ContainsFunc(calls, func(c *op.Call) bool { return c.Case.ID() == s.Filter }) {
			return nil, fmt.Errorf("bad filter: %w", err)
		}
		filter = regexp.MustCompile("^" + regexp.QuoteMeta(s.Filter) + "$")
	}
	presets := strings.Split(strings.ToLower(s.Preset), ",")
	var selected []*op.Call
	for _, call := range calls {
		c := call.Case
		if s == (Selection{}) && isLargeModel(call) {
			continue
		}
		inPreset := s.Preset == "" || slices.Contains(presets, "all") || c.Preset != "" && slices.Contains(presets, c.Preset)
		if inPreset && (c.Primary || !s.Primary) && (filter.MatchString(c.ID()) || c.ID() == s.Filter) {
			selected = append(selected, call)
		}
	}
	return selected, nil
}
