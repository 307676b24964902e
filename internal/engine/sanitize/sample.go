package sanitize

import (
	"bytes"
	"errors"
	"slices"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/wgsl/interp"
)

// difference is where a sample of one dispatch gave other results under other conditions.
type difference struct {
	conditions
	command int
	patches map[string][]patch
}

type patch struct {
	offset int
	data   []byte
}

// checkSamples has the device run the commands one by one, and before each dispatch runs a sample of it on the device's data.
func (c *checker) checkSamples() error {
	watch, b := &interp.Watch{}, newBuffers(c.Bytes, c.atStart)
	var differences []difference
	stale, due := map[string]bool{}, firstsAndLasts(c.Commands)
	for i := range c.Commands {
		command := &c.Commands[i]
		if due[i] {
			c.budget.renew()
		}
		if command.IsDispatch() && !c.budget.isSpent() && !c.report.found.Failed() {
			if err := c.refresh(b, command, stale); err != nil {
				return err
			}
			found, err := c.checkSample(i, b, watch)
			if err != nil {
				return err
			}
			differences = append(differences, found...)
		} else {
			c.report.AllWorkgroups += count(command.Groups)
			for _, name := range written(command) {
				delete(b.byName, name) // with its doubts, which this command may have ended
			}
		}
		for _, name := range written(command) {
			stale[name] = true
		}
		if i < len(c.Commands)-1 && !c.report.found.Failed() {
			c.Device.Run(i, i+1)
		}
	}
	for _, name := range c.Outputs {
		if output := b.byName[name]; output != nil {
			watch.Output(name, output, c.Bytes[name])
		}
	}
	c.keep(watch, c.usual())
	return c.judgeDifferences(differences)
}

// firstsAndLasts has the first and the last dispatch of each entry point. Those are sampled however long the others took.
func firstsAndLasts(commands []program.Command) map[int]bool {
	due := map[int]bool{}
	dispatches := lists.Filter(lists.Indices(len(commands)), func(i int) bool { return commands[i].IsDispatch() })
	for _, turns := range lists.GroupBy(dispatches, func(i int) string { return commands[i].Shader + " " + commands[i].Entry }) {
		due[turns[0]], due[turns[len(turns)-1]] = true, true
	}
	return due
}

func written(c *program.Command) (names []string) {
	for name, access := range c.Tensors() {
		if access == program.ReadWrite && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// refresh loads a command's buffers as the device has them now. Those that it only reads keep their doubts.
func (c *checker) refresh(b *buffers, command *program.Command, stale map[string]bool) error {
	for name, access := range command.Tensors() {
		if !stale[name] {
			continue
		}
		data, err := c.Device.Read(name)
		if err != nil {
			return err
		}
		if b.byName[name] == nil || access == program.ReadWrite {
			b.byName[name] = &interp.Buffer{}
		}
		b.byName[name].Data, stale[name] = data, false
	}
	return b.load(command)
}

// checkSample runs as many workgroups of one dispatch as its share of the budget allows, and then the same under other conditions.
func (c *checker) checkSample(i int, b *buffers, watch *interp.Watch) ([]difference, error) {
	command, shader := &c.Commands[i], c.shaders[i]
	others := c.others(c.shaders[i : i+1])
	before := map[string][]byte{}
	for _, name := range written(command) {
		if len(others) > 0 {
			before[name] = slices.Clone(b.byName[name].Data)
		}
	}
	d := b.dispatch(command, c.usual())
	d.Watch = watch
	cost := 1
	for _, under := range others {
		cost += under.cost()
	}
	parts := (len(c.Commands)-i)*cost + cost/2 // the last are for judging
	sample, err := c.runSample(shader, d, sampleOf(d.Groups), c.budget.share(parts))
	c.report.Workgroups += len(sample)
	c.report.AllWorkgroups += count(d.Groups)
	if err != nil || len(sample) == 0 || watch.Failed() {
		return nil, err
	}
	c.tried = append(c.tried, c.usual().subgroup)

	var differences []difference
	for _, under := range others {
		again := newBuffers(c.Bytes, func(name string) ([]byte, error) {
			if data, isWritten := before[name]; isWritten {
				return slices.Clone(data), nil
			}
			return b.byName[name].Data, nil
		})
		whole, err := c.runAgain(i, again, sample, under)
		switch {
		case err != nil || c.report.found.Failed():
			return nil, err
		case !whole:
			c.report.Unjudged = true
		case shader.UsesStorageAtomics && len(sample) < count(d.Groups): // what a sample leaves there is not what all workgroups do
			c.report.Unjudged = true
		default:
			differences = append(differences, difference{under, i, patchesBetween(b, again, before, shader.WritesHalves)})
		}
	}
	return differences, nil
}

// runSample gives the workgroups that ran to their end. It goes on past its share for the first few.
func (c *checker) runSample(shader *interp.Shader, d interp.Dispatch, wanted []int, own share) (done []int, err error) {
	const least = 3
	r, err := start(shader, d, c.budget.share(1))
	for i := 0; err == nil && i < len(wanted) && (i < least || own.used() < 1); i++ {
		if err = r.run(wanted[i]); err == nil {
			done = wanted[:i+1]
		}
	}
	if errors.Is(err, errBudget) || errors.Is(err, interp.ErrNeverEnds) {
		err = nil
	}
	return done, err
}

// runAgain reports whether all of a sample ran under other conditions.
func (c *checker) runAgain(i int, b *buffers, sample []int, under conditions) (whole bool, err error) {
	if c.budget.isSpent() {
		return false, nil
	}
	_ = b.load(&c.Commands[i]) // from memory
	d := b.dispatch(&c.Commands[i], under)
	d.Watch = &interp.Watch{}
	if under.order == interp.Backwards {
		sample = slices.Clone(sample)
		slices.Reverse(sample)
	}
	done, err := c.runSample(c.shaders[i], d, sample, c.budget.share(1))
	for _, name := range c.Outputs {
		if output := b.byName[name]; output != nil && i == len(c.Commands)-1 {
			d.Watch.Output(name, output, c.Bytes[name])
		}
	}
	c.keep(d.Watch, under)
	return len(done) == len(sample), err
}

// patchesBetween lists where the buffers that a dispatch writes differ after two runs.
func patchesBetween(usual, other *buffers, written map[string][]byte, halves bool) map[string][]patch {
	const block = 1 << 12
	unit := 4
	if halves {
		unit = 2
	}
	patches := map[string][]patch{}
	for name := range written {
		a, b := usual.byName[name].Data, other.byName[name].Data
		for first := 0; first < len(a); first += block {
			end := min(first+block, len(a))
			if bytes.Equal(a[first:end], b[first:end]) {
				continue
			}
			for at := first; at < end; at += unit {
				if !bytes.Equal(a[at:at+unit], b[at:at+unit]) {
					patches[name] = append(patches[name], patch{at, slices.Clone(b[at : at+unit])})
				}
			}
		}
	}
	return patches
}

// judgeDifferences has the device run the program with each difference put in after its dispatch. Most are only rounding.
func (c *checker) judgeDifferences(differences []difference) error {
	untried := map[int]bool{}
	for _, d := range differences {
		if len(d.patches) > 0 && (c.budget.isLate() || c.report.found.Failed()) {
			untried[d.subgroup], c.report.Unjudged = true, c.report.Unjudged || c.budget.isLate()
		} else if err := c.judgeDifference(d); err != nil {
			return err
		}
	}
	for _, d := range differences {
		if !untried[d.subgroup] {
			c.tried = append(c.tried, d.subgroup)
		}
	}
	return nil
}

func (c *checker) judgeDifference(d difference) error {
	if len(d.patches) == 0 {
		return nil
	}
	c.Device.Reset()
	c.Device.Run(0, d.command+1)
	for name, patches := range d.patches {
		data, err := c.Device.Read(name)
		if err != nil {
			return err
		}
		for _, p := range patches {
			copy(data[p.offset:], p.data)
		}
		c.Device.Write(name, data)
	}
	c.Device.Run(d.command+1, len(c.Commands))
	wrong, err := c.Device.Judge()
	if wrong != nil {
		c.blame(c.shaders[d.command:], d.conditions, d.kind(), wrong)
	}
	return err
}
