package query

import (
	"regexp"
	"slices"
	"strings"

	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/text/shell"
)

// Command is the line that runs the selected cases with the same options. The arguments name the files that have the calls,
// which include those of models: the command has them among its cases.
func (q Query) Command(calls, selected []*op.Call, arguments []string) string {
	s := q.flags(calls, selected)
	words := []string{"wgslbench", "run"}
	flag := func(name, value string) {
		if value != "" {
			words = append(words, "--"+name, value)
		}
	}
	flag("preset", s.Preset)
	if s.Primary {
		words = append(words, "--primary")
	}
	flag("filter", s.Filter)
	flag("variant", q.Variant)
	flag("cache", q.Cache)
	flag("without", strings.Join(q.Without, ","))
	flag("limits", q.Limits)
	flag("adapter", q.Adapter)
	if q.Timeout > 0 {
		flag("timeout", q.Timeout.String())
	}
	return shell.Join(append(words, arguments...))
}

// flags finds the shortest filter with which the command takes exactly the selected cases.
func (q Query) flags(calls, selected []*op.Call) suite.Selection {
	ops := lists.Distinct(lists.Map(selected, func(call *op.Call) string { return regexp.QuoteMeta(call.Case.Op) }))
	ids := lists.Map(selected, func(call *op.Call) string { return regexp.QuoteMeta(call.Case.ID()) })
	prefix := "^" + oneOf(ops) + "/"
	for _, filter := range []string{q.Filter, "(?i)" + q.Filter, prefix, "(?i)" + prefix + ".*(" + q.Filter + ")"} {
		if taken, err := q.selection(filter).Apply(calls); err == nil && slices.Equal(taken, selected) {
			return q.selection(filter)
		}
	}
	return suite.Selection{Filter: "^" + oneOf(ids) + "$"}
}

func oneOf(patterns []string) string {
	if len(patterns) == 1 {
		return patterns[0]
	}
	return "(" + strings.Join(patterns, "|") + ")"
}
