package random

import "slices"

// Elements counts the elements of the case's inputs.
func (c Case) Elements() (n int) {
	for _, in := range c.Inputs {
		n += in.Shape.Count()
	}
	return n
}

// Shrink makes a failing case smaller, one drawn size at a time, until no smaller size fails or it has tried
// the given number of cases. redraw draws the same case within limits; see Drawer.Limits.
func Shrink(failing Case, tries int, redraw func(limits []int) (Case, error), fails func(Case) bool) Case {
	s := shrinker{best: failing, tries: tries, redraw: redraw, fails: fails, verdicts: map[string]bool{}}
	for before := 0; before != s.best.Elements(); {
		before = s.best.Elements()
		for i := 0; i < len(s.best.sizes); i++ {
			s.shrinkSize(i)
		}
	}
	return s.best
}

type shrinker struct {
	best     Case
	tries    int
	redraw   func(limits []int) (Case, error)
	fails    func(Case) bool
	verdicts map[string]bool // by case file, since a drawer may round several limits to one size
}

// nextSize steps through the smallest sizes, and then through each power of two and the number after it.
func nextSize(n int) int {
	if n < 8 || n&(n-1) == 0 {
		return n + 1
	}
	return 2 * (n - 1)
}

// shrinkSize raises a size from 1 until the case fails, and then bisects down to where it starts to.
func (s *shrinker) shrinkSize(i int) {
	passes, fails := 0, s.best.sizes[i]
	for n := 1; n < fails; n = nextSize(n) {
		if s.failsWith(i, n) {
			fails = n
		} else {
			passes = n
		}
	}
	for fails-passes > 1 {
		if n := (passes + fails) / 2; s.failsWith(i, n) {
			fails = n
		} else {
			passes = n
		}
	}
}

// failsWith tries the best case with size i at most n, and keeps the result if it is no larger and fails too.
func (s *shrinker) failsWith(i, n int) bool {
	if i >= len(s.best.sizes) {
		return false
	}
	limits := slices.Clone(s.best.sizes)
	limits[i] = n
	c, err := s.redraw(limits)
	if err != nil || c.Elements() > s.best.Elements() {
		return false
	}
	key := string(File([]Case{c}))
	failed, known := s.verdicts[key]
	if !known && s.tries > 0 {
		s.tries--
		failed = s.fails(c)
		s.verdicts[key] = failed
	}
	if failed {
		s.best = c
	}
	return failed
}
