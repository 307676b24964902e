package sanitize

import (
	"errors"
	"time"

	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/wgsl/interp"
)

// Counted is the work of one dispatch.
type Counted struct {
	*program.Command
	Threads, WorkgroupBytes int
	// Workgroups is all of them. Lines is for all, scaled up from those that Ran.
	Workgroups, Ran int
	Lines           interp.Profile
}

// Count runs a program, and counts the work of each dispatch from the command first on. Bytes has the size of each tensor, and contents
// gives its buffer. Of a large dispatch, workgroups at even distances run, so later ones may not find all the data that they expect.
func Count(commands []program.Command, first, subgroupSize int, bytes map[string]int, contents func(tensor string) ([]byte, error)) ([]Counted, error) {
	const work, mostForADispatch = 2e9, 2e10
	shaders, err := compileAll(commands, subgroupSize)
	if err != nil {
		return nil, err
	}
	var all []Counted
	b := newBuffers(bytes, contents)
	for i := range commands {
		command := &commands[i]
		if err := b.load(command); err != nil {
			return nil, err
		}
		if !command.IsDispatch() {
			b.move(command)
			continue
		}
		d := b.dispatch(command, conditions{subgroup: subgroupSize})
		d.Profile = interp.Profile{}
		r, err := start(shaders[i], d, (&Budget{work: mostForADispatch, deadline: time.Now().Add(time.Hour)}).share(1))
		c := Counted{Command: command, Threads: shaders[i].Threads(), WorkgroupBytes: shaders[i].WorkgroupBytes, Workgroups: count(d.Groups), Lines: interp.Profile{}}
		if err == nil {
			c.Ran, err = runSpread(r, c.Workgroups, work/int64(len(commands)))
		}
		if errors.Is(err, errBudget) {
			err = errors.New(command.Label() + " has a workgroup that does not end, or not soon enough")
		}
		if err != nil {
			return nil, err
		}
		for line, counts := range d.Profile {
			c.Lines[line] = &interp.Counts{}
			c.Lines[line].Add(counts, float64(c.Workgroups)/float64(c.Ran))
		}
		if i >= first {
			all = append(all, c)
		}
	}
	return all, nil
}

// runSpread runs all of n workgroups if the first shows that they take at most the given work, and else a sample.
func runSpread(r *meteredMachine, n int, work int64) (ran int, err error) {
	if n == 0 {
		return 0, nil
	}
	err = r.run(0)
	step := int(r.Work()*int64(n)/work) | 1 // an odd step does not keep to one column of a grid whose width is a power of two
	for ran = 1; err == nil && ran*step < n; ran++ {
		err = r.run(ran * step)
	}
	return ran, err
}
