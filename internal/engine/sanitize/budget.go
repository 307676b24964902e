package sanitize

import (
	"errors"
	"time"

	"example.com/wgslbench/internal/wgsl/interp"
)

// Work is in interp's units, and so the same on every machine. A deadline matters only on a slow one.
const (
	smallWork, smallTime = 16e8, time.Minute
	largeWork, largeTime = 4e8, 1500 * time.Millisecond // which leaves time for the step that is under way
	// leastWork is done however late it is, so that a busy machine does not let a hazard through.
	leastWork = 3e7
)

// Budget is what the targets of one entry may take together.
type Budget struct {
	work, spent int64
	deadline    time.Time
}

// NewBudget begins the budget of a small case, which is meant to run whole, or that of a large one.
func NewBudget(small bool) *Budget {
	if small {
		return &Budget{work: smallWork, deadline: time.Now().Add(smallTime)}
	}
	return &Budget{work: largeWork, deadline: time.Now().Add(largeTime)}
}

// narrow leaves no more than a large case has, for one that only looked small.
func (b *Budget) narrow() {
	b.work, b.spent = min(b.work, largeWork), 0
	b.deadline = time.Now().Add(min(time.Until(b.deadline), largeTime))
}

// renew allows leastWork again, however late it is.
func (b *Budget) renew() {
	b.spent = 0
	if b.work <= 0 {
		b.work = leastWork
	}
}

func (b *Budget) isLate() bool  { return time.Now().After(b.deadline) }
func (b *Budget) isSpent() bool { return b.work <= 0 || b.spent > leastWork && b.isLate() }

// errBudget ends a run that would take too long.
var errBudget = errors.New("the budget is spent")

// share is a part of a budget, which begins when it is made.
type share struct {
	budget *Budget
	// whole is what the budget had then, and fraction how much of that is the share's.
	whole    Budget
	began    time.Time
	fraction float64
}

// share is one of n equal parts of what is left.
func (b *Budget) share(n int) share { return share{b, *b, time.Now(), 1 / float64(n)} }

// used is 1 or more once the share is spent.
func (s share) used() float64 {
	work := float64(s.whole.work-s.budget.work) / float64(max(s.whole.work, 1))
	if s.budget.spent <= leastWork {
		return work / s.fraction
	}
	elapsed := float64(time.Since(s.began)) / float64(max(s.whole.deadline.Sub(s.began), 1))
	return max(work, elapsed) / s.fraction
}

// meteredMachine is a machine that draws on a budget.
type meteredMachine struct {
	*interp.Machine
	budget  *Budget
	charged int64
}

// start makes a machine that gives errBudget once a share is spent.
func start(shader *interp.Shader, d interp.Dispatch, most share) (*meteredMachine, error) {
	r := &meteredMachine{budget: most.budget}
	d.Interrupt = func() error {
		r.charge()
		if most.used() >= 1 {
			return errBudget
		}
		return nil
	}
	var err error
	if r.Machine, err = shader.Start(d); err != nil {
		return nil, obstacle{err}
	}
	return r, nil
}

func (r *meteredMachine) charge() {
	r.budget.work -= r.Work() - r.charged
	r.budget.spent += r.Work() - r.charged
	r.charged = r.Work()
}

// run runs a workgroup. Its error is errBudget, interp.ErrNeverEnds or an obstacle.
func (r *meteredMachine) run(workgroup int) error {
	err := r.Run(workgroup)
	r.charge()
	if err == nil || errors.Is(err, errBudget) || errors.Is(err, interp.ErrNeverEnds) {
		return err
	}
	return obstacle{err}
}
