package sanitize

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/wgsl/interp"
)

// maxBytes is the size of all buffers that the sanitizer takes from a device. A browser's tab has 4 GiB at most.
const maxBytes = 512 << 20

// wholeRun is what one run of all workgroups left.
type wholeRun struct {
	conditions
	outputs    [][]byte
	workgroups int
	// wrong is the device's judgement, once judged is set.
	wrong  *result.Failure
	judged bool
}

// checkWhole gives errBudget, and leaves the device at its start, if the program is too large to run once.
func (c *checker) checkWhole() error {
	others := c.others(c.shaders)
	first, err := c.runWhole(c.usual(), c.budget.share(min(len(others), 2)+2))
	if err != nil || first == nil {
		return err
	}
	if !c.Foreign {
		c.report.Workgroups, c.report.AllWorkgroups = first.workgroups, first.workgroups
	} else {
		err := c.judge(first)
		if first.wrong != nil {
			c.blame(c.shaders, first.conditions, interp.Subgroup, first.wrong)
		}
		if err != nil {
			return err
		}
	}
	for _, under := range others {
		if c.report.found.Failed() {
			break
		}
		other, err := c.runWhole(under, c.budget.share(1))
		if errors.Is(err, errBudget) {
			c.report.Unjudged = c.report.Unjudged || under != conditions{subgroup: under.subgroup}
			continue
		}
		if err == nil && other != nil {
			err = c.compare(first, other)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// compare blames the conditions of one run if its outputs are wrong and those of the other are right.
// If both are wrong, though the device's were right, the interpreter rounds otherwise than the tolerance allows, and that is no hazard.
func (c *checker) compare(first, other *wholeRun) error {
	if slices.EqualFunc(first.outputs, other.outputs, bytes.Equal) {
		return nil
	}
	if err := errors.Join(c.judge(first), c.judge(other)); err != nil {
		return err
	}
	switch {
	case first.wrong != nil && other.wrong != nil:
		c.report.Unjudged = true
	case other.wrong != nil:
		c.blame(c.shaders, other.conditions, other.kind(), other.wrong)
	case first.wrong != nil:
		c.blame(c.shaders, first.conditions, other.kind(), first.wrong)
	}
	return nil
}

func (c *checker) judge(run *wholeRun) (err error) {
	if run.judged {
		return nil
	}
	for i, name := range c.Outputs {
		c.Device.Write(name, run.outputs[i])
	}
	run.wrong, err = c.Device.Judge()
	run.judged = true
	return err
}

// atStart gives a buffer as it is before the first command. One that a command may write is a copy.
func (c *checker) atStart(tensor string) ([]byte, error) {
	if c.start[tensor] == nil {
		held := c.Bytes[tensor]
		for _, data := range c.start {
			held += len(data)
		}
		if held > maxBytes {
			return nil, obstacle{fmt.Errorf("its buffers have over %d MiB", maxBytes>>20)}
		}
		data, err := c.Device.Read(tensor)
		if err != nil {
			return nil, err
		}
		c.start[tensor] = data
	}
	if (&program.Program{Steps: c.Commands}).MayWrite(tensor) {
		return slices.Clone(c.start[tensor]), nil
	}
	return c.start[tensor], nil
}

// runWhole gives errBudget as soon as it looks like more than a share. It gives nil if a thread never ends.
func (c *checker) runWhole(under conditions, most share) (*wholeRun, error) {
	run, watch, b := &wholeRun{conditions: under}, &interp.Watch{}, newBuffers(c.Bytes, c.atStart)
	defer c.keep(watch, under)
	for i := range c.Commands {
		command := &c.Commands[i]
		if err := b.load(command); err != nil {
			return nil, err
		}
		if !command.IsDispatch() {
			b.move(command)
			continue
		}
		d := b.dispatch(command, under)
		d.Watch = watch
		err := runAll(c.shaders[i], d, most)
		if errors.Is(err, interp.ErrNeverEnds) {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		run.workgroups += count(d.Groups)
	}
	for _, name := range c.Outputs {
		if err := b.load(&program.Command{Bindings: []program.Binding{{Tensor: name}}}); err != nil {
			return nil, err
		}
		watch.Output(name, b.byName[name], c.Bytes[name])
		run.outputs = append(run.outputs, b.byName[name].Data)
	}
	c.tried = append(c.tried, under.subgroup)
	return run, nil
}

// runAll gives errBudget as soon as the workgroups so far show that all of them will not fit a share.
func runAll(shader *interp.Shader, d interp.Dispatch, most share) error {
	r, err := start(shader, d, most)
	if err != nil {
		return err
	}
	n, left := count(d.Groups), float64(most.whole.work)*most.fraction-float64(most.whole.work-most.budget.work)
	for i := range n {
		group := i
		if d.Order == interp.Backwards {
			group = n - 1 - i
		}
		if err := r.run(group); err != nil {
			return err
		}
		if float64(r.Work())/float64(i+1)*float64(n) > left {
			return errBudget
		}
	}
	return nil
}
