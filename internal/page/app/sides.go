package app

import (
	"slices"
	"strings"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/page/history"
	"example.com/wgslbench/internal/page/query"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/report/view"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/result/compare"
)

// sides decides which runs are compared with which.
type sides struct {
	*savedRuns
	// last is the last comparison that was made.
	last *view.Lineup
}

// keptReruns is how many of the runs that saving a file caused are kept. All other runs stay until they are removed.
const keptReruns = 3

// all gives the chosen sides, less any run that is gone. Until there is a choice, it is the last two runs.
func (s *sides) all() [][]*run {
	if s.choices.Sides == nil {
		return apart(byAge(s.list[max(len(s.list)-2, 0):]))
	}
	return occupied(lists.Map(s.choices.Sides, s.withIDs))
}

func occupied(sides [][]*run) [][]*run {
	return lists.Filter(sides, func(side []*run) bool { return len(side) > 0 })
}

func (s *sides) set(sides [][]*run) {
	s.choices.Sides = append([][]string{}, lists.Map(occupied(sides), idsOf)...) // nil would be no choice
	s.saveChoices()
}

// arrange sets sides that the user chose. Later runs and files join them.
func (s *sides) arrange(sides [][]*run) {
	s.choices.ByHand, s.choices.Opened = true, nil
	s.set(sides)
}

// sideOf is -1 for a run that is not compared.
func (s *sides) sideOf(r *run) int {
	return slices.IndexFunc(s.all(), func(side []*run) bool { return slices.Contains(side, r) })
}

// without gives the sides less one run. Its side stays, even if it is then empty.
func (s *sides) without(r *run) [][]*run {
	return lists.Map(s.all(), func(side []*run) []*run { return lists.Except(side, func(other *run) bool { return other == r }) })
}

// apart gives each run a side of its own.
func apart(runs []*run) [][]*run { return slices.Collect(slices.Chunk(runs, 1)) }

// open adds result files, and lines them up from the oldest to the newest, whether they
// come together or one by one. A first file alone is set against the run that showed.
func (s *sides) open(files []history.Run) {
	last, sides := s.shown(), s.all()
	opened, c := s.addOpened(files), &s.choices
	switch {
	case len(opened) > 1:
		c.ByHand, c.Opened = false, idsOf(opened)
	case !c.ByHand && !slices.Contains(c.Opened, opened[0].ID):
		c.Opened = append(c.Opened, opened[0].ID)
	}
	lined := s.withIDs(c.Opened)
	switch {
	case len(lined) > 1:
		s.set(apart(byAge(lined)))
	case c.ByHand && s.sideOf(opened[0]) < 0:
		s.set(append(sides, opened))
	case !c.ByHand && last != nil && last != opened[0]:
		s.set(apart(byAge([]*run{last, opened[0]})))
	}
	if len(lined) > 1 {
		s.setView(query.CompareView)
	} else if s.query.View != query.CompareView || len(s.all()) < 2 {
		s.setView(query.ResultsView)
	}
}

// placeOwn sets a new run against the one before it, unless the user has chosen a base, or opened one from this device.
func (s *sides) placeOwn(r *run) {
	sides := occupied(s.without(r))
	s.choices.Opened = nil
	keepsBase := len(sides) > 0 && (s.choices.ByHand || sides[0][0].Origin == history.Opened && sides[0][0].comparableTo(r))
	switch {
	case !keepsBase && s.before(r) != nil:
		sides = [][]*run{{s.before(r)}}
	case !keepsBase:
		sides = nil
	case len(sides) == 2 || len(sides) > 2 && sides[len(sides)-1][0].Origin == history.Rerun:
		sides = sides[:len(sides)-1]
	}
	s.set(append(sides, []*run{r}))

	reruns := lists.Filter(s.list, func(r *run) bool { return r.Origin == history.Rerun })
	for _, old := range reruns[:max(len(reruns)-keptReruns, 0)] {
		if s.sideOf(old) < 0 {
			s.forget(old)
		}
	}
}

// lineup compares the sides. It is nil unless there are two.
func (s *sides) lineup() *view.Lineup {
	sides := lists.Map(s.all(), newSide)
	if len(sides) < 2 {
		return nil
	}
	sameRuns := func(x, y compare.Side) bool { return slices.Equal(x.Runs, y.Runs) }
	if s.last == nil || !slices.EqualFunc(s.last.Source.Sides, sides, sameRuns) || s.last.Source.Comparisons[0].Threshold != s.query.Share() {
		s.last = view.NewLineup(compare.LineUp(sides, s.query.Share()))
	}
	return s.last
}

func newSide(runs []*run) compare.Side {
	names := lists.Map(runs, (*run).title)
	side := compare.Side{Name: strings.Join(names, " + "), Runs: lists.Map(runs, func(r *run) *result.File { return r.File })}
	if len(names) > 2 {
		side.Name = names[0] + " + " + report.Count(len(names)-1, "other")
	}
	return side
}
