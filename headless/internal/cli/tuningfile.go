package cli

import (
	"errors"
	"fmt"
	"io/fs"

	"example.com/wgslbench/headless/internal/disk"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/run/tune"
)

func readTuning(path string) (f *tune.File, err error) {
	data, err := disk.ReadLimited(path)
	if err == nil {
		f, err = tune.Parse(data)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, disk.Cause(err))
	}
	return f, nil
}

// tuningSoFar is readTuning for a file that need not exist yet.
func tuningSoFar(path string) (*tune.File, error) {
	f, err := readTuning(path)
	if errors.Is(err, fs.ErrNotExist) {
		return &tune.File{}, nil
	}
	return f, err
}

// addChoice reads the file anew, since another tune may have added to it meanwhile.
func addChoice(path string, choice tune.Choice) error {
	return disk.Exclusively(func() error {
		f, err := tuningSoFar(path)
		if err != nil {
			return err
		}
		f.Put(choice)
		return disk.Write(path, f.Write)
	})
}

// warnOfUnusedTuning keeps a run of the defaults from passing for a tuned one.
func (a *app) warnOfUnusedTuning(r *checkedRun, runs []result.Part) {
	if r.options.Tuning == nil {
		return
	}
	for _, run := range runs {
		if why := r.options.Tuning.Unused(run.File); why != "" {
			a.say("warning: %s has no choice for any case of this run in %s: %s", r.tuning, run.Name, why)
		}
	}
}
