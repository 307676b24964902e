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
func (b *builder) hostProgram() {
	b.starts()
	prepare, steps := b.sequence(b.Variant.Prepare), b.sequence(b.Variant.Steps)
	b.plan.Prepare, b.plan.Steps = prepare.commands, steps.commands
	for i, start := range b.plan.Start {
		b.plan.Start[i].Tensor = steps.finalName(start.Tensor)
	}
}

func (b *builder) sequence(steps []manifest.Step) *sequence {
	s := &sequence{builder: b, buffers: map[string]string{}}
	s.addSteps(steps)
	// Each buffer takes the name that it ends with, so that after any number of swaps an output's name has the result.
	for i, c := range s.commands {
		s.commands[i] = renamed(c, s.finalName)
	}
	return s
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

func (s *sequence) addSteps(steps []manifest.Step) {
	for _, step := range steps {
		for _, batch := range s.batches(step.Dispatch) {
			s.addStep(step, batch)
		}
	}
}

func (s *sequence) addStep(step manifest.Step, batch []int) {
	if batch != nil {
		s.env.Scope["batch"] = formula.Ints(batch)
	}
	s.check(step.Node, s.budget.spendStep())
	if s.err != nil || !s.holds(step.Node.Get("when"), step.When) {
		return
	}
	var c *program.Command // stays nil if there is nothing to do
	switch {
	case step.Repeat != nil:
		s.repeat(step)
	case step.Swap != nil:
		s.swap(step)
	case step.Copy != nil:
		c = s.copyBytes(step)
	case step.Clear != nil:
		c = s.clearBytes(step)
	default:
		c = s.dispatch(step.Dispatch, batch)
	}
	if c == nil {
		return
	}
	c.Name = s.name(step, c)
	s.commands = append(s.commands, renamed(*c, s.buffer))
	if len(s.commands) > maxCommands {
		s.failAt(step.Node, "there are more than the limit of %d dispatches, copies and clears", maxCommands)
	}
}

// name is empty for a step that its shader's name describes well enough.
func (s *sequence) name(step manifest.Step, c *program.Command) string {
	if len(s.turns) == 0 && c.IsDispatch() {
		return step.Name
	}
	return strings.Join(slices.Concat([]string{cmp.Or(step.Name, c.Entry, path.Base(c.Label()))}, s.turns), " ")
}

// repeat gives the counter and the "let" values of each turn to the steps within it, and to no others.
func (s *sequence) repeat(step manifest.Step) {
	node := step.Node.Get("repeat")
	count, names := s.count(node, step.Repeat.Count), step.Repeat.Names
	for turn := range count {
		s.check(node, s.budget.spendStep())
		for _, name := range names {
			if _, taken := s.env.Scope[name]; taken {
				s.failAt(step.Node, "the operator or the device has a value called %q; give the repeat's another name", name)
			}
			s.perTurn[name] = true
		}
		if s.err != nil {
			return
		}
		s.addTurn(step.Repeat, turn)
		for _, name := range names {
			delete(s.env.Scope, name)
			delete(s.perTurn, name)
		}
	}
}

// addTurn adds to a mistake the turn in which it was met.
func (s *sequence) addTurn(r *manifest.Repeat, turn int) {
	label := fmt.Sprintf("#%d", turn)
	if r.Counter != "" {
		label = fmt.Sprintf("%s=%d", r.Counter, turn)
		s.env.Scope[r.Counter] = formula.Num(turn)
	}
	s.fail(s.define(r.Let))
	s.turns = append(s.turns, label)
	s.addSteps(r.Steps)
	s.turns = s.turns[:len(s.turns)-1]
	if s.err != nil && !IsUnfit(s.err) {
		s.err = fmt.Errorf("%w (in turn %s)", s.err, label)
	}
}

// swap is left out where the case lacks an optional output that it names.
func (s *sequence) swap(step manifest.Step) {
	first, second := step.Swap[0].Tensor, step.Swap[1].Tensor
	a, b := s.tensor(first), s.tensor(second)
	if a == nil || b == nil {
		return
	}
	if a.DType != b.DType || a.Count() != b.Count() {
		s.failAt(step.Node.Get("swap"), "%s and %s must have one type and as many elements", a, b)
	}
	s.buffers[first], s.buffers[second] = s.buffer(second), s.buffer(first)
}
