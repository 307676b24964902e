package app

import (
	"slices"
	"strings"
	"time"

	"example.com/wgslbench/internal/page/history"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/result/compare"
)

// siding is how the sides came about since the page was loaded.
type siding struct {
	byHand bool
	// opened are the files that were lined up as they came.
	opened []*run
}

// sides gives the chosen sides, less any run that is gone. Until there is a choice, it is the last two runs.
func (a *App) sides() (sides [][]*run) {
	for _, ids := range a.choices.Sides {
		var side []*run
		for _, id := range ids {
			if r := a.find(id); r != nil {
				side = append(side, r)
			}
		}
		if side != nil {
			sides = append(sides, side)
		}
	}
	if a.choices.Sides == nil {
		return apart(byAge(a.runs[max(len(a.runs)-2, 0):]))
	}
	return sides
}

func (a *App) setSides(sides [][]*run) {
	a.choices.Sides = [][]string{}
	for _, side := range sides {
		var ids []string
		for _, r := range side {
			ids = append(ids, r.ID)
		}
		if ids != nil {
			a.choices.Sides = append(a.choices.Sides, ids)
		}
	}
	a.compared.options.Kept = ""
	a.saveChoices()
}

// sideOf is -1 for a run that is not compared.
func (a *App) sideOf(r *run) int {
	return slices.IndexFunc(a.sides(), func(side []*run) bool { return slices.Contains(side, r) })
}

// byAge sorts runs by their start. Where the files do not tell, the order stays.
func byAge(runs []*run) []*run {
	started := map[*run]time.Time{}
	for _, r := range runs {
		t, err := time.Parse(time.RFC3339, r.File.Started)
		if started[r] = t; err != nil {
			return runs
		}
	}
	return slices.SortedStableFunc(slices.Values(runs), func(x, y *run) int { return started[x].Compare(started[y]) })
}

// apart gives each run a side of its own.
func apart(runs []*run) [][]*run { return slices.Collect(slices.Chunk(runs, 1)) }

// sideOpened lines up files from the oldest to the newest, whether they come together or one by one. A first
// file alone is set against the run that showed. It reports whether the user has opened files to compare.
func (a *App) sideOpened(last *run, opened []*run) bool {
	s := &a.siding
	switch {
	case len(opened) > 1:
		*s = siding{opened: opened}
	case s.byHand:
		if a.sideOf(opened[0]) < 0 {
			a.setSides(append(a.sides(), opened))
		}
		return false
	default:
		s.opened = append(slices.DeleteFunc(s.opened, func(r *run) bool { return a.find(r.ID) == nil || r == opened[0] }), opened[0])
	}
	if len(s.opened) > 1 {
		a.setSides(apart(byAge(s.opened)))
	} else if last != nil && last != opened[0] {
		a.setSides(apart(byAge([]*run{last, opened[0]})))
	}
	return len(s.opened) > 1
}

// sideOwnRun sets a new run against the one that showed, unless the user has chosen or opened a base.
func (a *App) sideOwnRun(last, r *run) {
	sides := a.sides()
	a.siding.opened = nil
	switch {
	case last == nil:
	case a.choices.Sides == nil || len(sides) == 0 || !a.siding.byHand && sides[0][0].Origin != history.Opened:
		a.setSides(apart([]*run{last, r}))
	case len(sides) > 2 && r.Origin != history.Rerun:
		a.setSides(append(sides, []*run{r}))
	default:
		a.setSides([][]*run{sides[0], {r}})
	}
}

// move puts a run on a side, which may be one past the last, or on none.
func (a *App) move(r *run, to int) {
	sides := append(a.sides(), nil)
	for i := range sides {
		if sides[i] = slices.DeleteFunc(slices.Clone(sides[i]), func(other *run) bool { return other == r }); i == to {
			sides[i] = append(sides[i], r)
		}
	}
	a.setSides(sides)
}

// makeBase puts a run first, on a side of its own.
func (a *App) makeBase(r *run) {
	a.move(r, -1)
	a.setSides(slices.Insert(a.sides(), 0, []*run{r}))
}

// grouping is a way to line up all runs: those with the same key share a side.
type grouping struct {
	Value, Label string
	key          func(*run) string
}

var groupings = []grouping{
	{"runs", "One by one", func(r *run) string { return r.ID }},
	{"browsers", "By browser", func(r *run) string { return report.Adapter(&r.File.Environment) }},
	{"labels", "By label", func(r *run) string {
		if r.File.Label == "" {
			return r.ID
		}
		return r.File.Label + " " + report.Adapter(&r.File.Environment)
	}},
}

func (a *App) lineUp(by grouping) {
	var sides [][]*run
	for _, r := range byAge(a.runs) {
		if i := slices.IndexFunc(sides, func(side []*run) bool { return by.key(side[0]) == by.key(r) }); i >= 0 {
			sides[i] = append(sides[i], r)
		} else {
			sides = append(sides, []*run{r})
		}
	}
	a.setSides(sides)
}

func newSide(runs []*run) compare.Side {
	var side compare.Side
	var names []string
	for _, r := range runs {
		side.Runs, names = append(side.Runs, r.File), append(names, r.title())
	}
	if side.Name = strings.Join(names, " + "); len(names) > 2 {
		side.Name = names[0] + " + " + report.Count(len(names)-1, "other")
	}
	return side
}
