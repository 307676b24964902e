package plan

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/text/formula"
)

// sequence turns a list of steps into commands. It writes out repeats, and follows swaps.
type sequence struct {
	*builder
	commands []program.Command
	// buffers has the buffer that each swapped name stands for now. A buffer is called by the name that it began with.
	buffers map[string]string
	// turns tells the present turn of each enclosing repeat, as in "stage=2".
	turns []string
}

// hostProgram plans the variant's starts and steps.
func (b *builder) hostProgram() error {
	if err := b.starts(); err != nil {
		return err
	}
	prepare, err := b.sequence(b.Variant.Prepare)
	if err != nil {
		return err
	}
	steps, err := b.sequence(b.Variant.Steps)
	if err != nil {
		return err
	}
	b.plan.Prepare, b.plan.Steps = prepare.commands, steps.commands
	for i, start := range b.plan.Start {
		b.plan.Start[i].Tensor = steps.finalName(start.Tensor)
	}
	return nil
}

func (b *builder) sequence(steps []manifest.Step) (*sequence, error) {
	s := &sequence{builder: b, buffers: map[string]string{}}
	if err := s.addSteps(steps); err != nil {
		return nil, err
	}
	// Each buffer takes the name that it ends with, so that after any number of swaps an output's name has the result.
	for i, c := range s.commands {
		s.commands[i] = renamed(c, s.finalName)
	}
	return s, nil
}

func (s *sequence) buffer(name string) string { return cmp.Or(s.buffers[name], name) }

func (s *sequence) finalName(buffer string) string {
	for name, held := range s.buffers {
		if held == buffer {
			return name
		}
	}
	return buffer
}

func renamed(c program.Command, newName func(string) string) program.Command {
	return c.Relocated(func(tensor string) program.Place { return program.Place{Tensor: newName(tensor)} })
}

func (s *sequence) addSteps(steps []manifest.Step) error {
	for _, step := range steps {
		for _, batch := range s.batches(step.Dispatch) {
			if err := s.addStep(step, batch); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *sequence) addStep(step manifest.Step, batch []int) error {
	if batch != nil {
		s.env.Scope["batch"] = formula.Ints(batch)
	}
	if err := s.budget.spendStep(); err != nil {
		return mistake(step.Node, err)
	}
	wanted, err := s.env.Holds(step.When)
	if err != nil || !wanted {
		return mistake(step.Node.Get("when"), err)
	}
	var c *program.Command // stays nil if there is nothing to do
	switch {
	case step.Repeat != nil:
		return s.repeat(step)
	case step.Swap != nil:
		return mistake(step.Node.Get("swap"), s.swap(step.Swap[0].Tensor, step.Swap[1].Tensor))
	case step.Copy != nil:
		c, err = s.copyBytes(step)
	case step.Clear != nil:
		c, err = s.clearBytes(step)
	default:
		c, err = s.dispatch(step.Dispatch, batch)
	}
	if err != nil || c == nil {
		return err
	}
	c.Name = s.name(step, c)
	s.commands = append(s.commands, renamed(*c, s.buffer))
	if len(s.commands) > maxCommands {
		return mistake(step.Node, fmt.Errorf("there are more than the limit of %d dispatches, copies and clears", maxCommands))
	}
	return nil
}

// name is empty for a step that its shader's name describes well enough.
func (s *sequence) name(step manifest.Step, c *program.Command) string {
	if len(s.turns) == 0 && c.IsDispatch() {
		return step.Name
	}
	return strings.Join(slices.Concat([]string{cmp.Or(step.Name, c.Entry, path.Base(c.Label()))}, s.turns), " ")
}

func (s *sequence) repeat(step manifest.Step) error {
	count, err := s.count(step.Node.Get("repeat"), step.Repeat.Count)
	if err != nil {
		return err
	}
	for turn := range count {
		if err := s.addTurn(step, turn); err != nil {
			return err
		}
	}
	return nil
}

func (s *sequence) addTurn(step manifest.Step, turn int) error {
	if err := s.budget.spendStep(); err != nil {
		return mistake(step.Node.Get("repeat"), err)
	}
	r := step.Repeat
	label := fmt.Sprintf("#%d", turn)
	var names []string
	if r.Counter != "" {
		label, names = fmt.Sprintf("%s=%d", r.Counter, turn), []string{r.Counter}
	}
	for _, let := range r.Let {
		names = append(names, let.Name)
	}
	for _, name := range names {
		if _, taken := s.env.Scope[name]; taken {
			return mistake(step.Node, fmt.Errorf("the operator or the device has a value called %q; give the repeat's another name", name))
		}
		s.perTurn[name] = true
	}
	s.turns = append(s.turns, label)
	defer func() {
		s.turns = s.turns[:len(s.turns)-1]
		for _, name := range names {
			delete(s.env.Scope, name)
			delete(s.perTurn, name)
		}
	}()

	if r.Counter != "" {
		s.env.Scope[r.Counter] = formula.Num(turn)
	}
	if failure := s.env.Define(r.Let); failure != nil {
		return s.inTurn(mistake(s.Variant.PlaceOf(failure.Expr), failure))
	}
	return s.inTurn(s.addSteps(r.Steps))
}

// inTurn adds to a mistake the turn in which it was met.
func (s *sequence) inTurn(err error) error {
	if err == nil || IsUnfit(err) {
		return err
	}
	return fmt.Errorf("%w (in turn %s)", err, s.turns[len(s.turns)-1])
}

// swap is left out where the case lacks an optional output that it names.
func (s *sequence) swap(first, second string) error {
	a, b := s.tensor(first), s.tensor(second)
	if a == nil || b == nil {
		return nil
	}
	if a.DType != b.DType || a.Count() != b.Count() {
		return fmt.Errorf("%s and %s must have one type and as many elements", a, b)
	}
	s.buffers[first], s.buffers[second] = s.buffer(second), s.buffer(first)
	return nil
}
