package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"

	"example.com/wgslbench/headless/internal/disk"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/run/job"
	"example.com/wgslbench/internal/text/filekind"
)

// replaceable refuses a path that the command has read, or that cannot be written.
func (a *app) replaceable(path string, byResults bool) error {
	if path == stdoutPath {
		return nil
	}
	return cmp.Or(expendable(path, byResults), a.reads.Spare(path))
}

// expendable refuses a path that holds something a user would miss, even if this command has not read it.
func expendable(path string, byResults bool) error {
	if path == stdoutPath {
		return nil
	}
	switch kind := disk.KindOf(path); kind {
	case filekind.Unknown, filekind.OtherJSON:
	case filekind.Results, filekind.RawData: // a report may be named like raw data
		if !byResults && holdsResults(path) {
			return wouldBeLost(path, filekind.Results)
		}
	default:
		return wouldBeLost(path, kind)
	}
	return disk.Writable(path)
}

func wouldBeLost(path string, kind filekind.Kind) error {
	return fmt.Errorf("%s is %s, and would be lost; give another name", path, kind)
}

func holdsResults(path string) bool {
	if !disk.IsFile(path) {
		return false
	}
	f, err := readResult(path)
	return err == nil && len(f.Results) > 0
}

// backUpResults keeps the results that an empty run is about to replace. Left in place, they would pass for that run's.
func (a *app) backUpResults(path string) error {
	if path == stdoutPath || !holdsResults(path) {
		return nil
	}
	backup := path + ".bak"
	for n := 2; ; n++ {
		if _, err := os.Lstat(backup); err != nil {
			break
		}
		backup = path + ".bak" + strconv.Itoa(n)
	}
	data, err := os.ReadFile(path)
	if err == nil {
		err = disk.Write(backup, func(w io.Writer) error { _, err := w.Write(data); return err })
	}
	if err == nil {
		a.say("No case was run; the results that were in %s are kept in %s", path, backup)
	}
	return err
}

// checkDestinations refuses, before a long run, the reports and dumps that would replace one of its inputs.
func (a *app) checkDestinations(r *checkedRun) error {
	if r.tuning != "" {
		a.reads.Add(r.tuning)
	}
	names := lists.Map(r.job.Lanes, func(lane *job.Lane) string { return lane.Name })
	if err := cmp.Or(a.validateOutputs(&r.outputFlags, names), a.reads.Spare(r.device.log)); err != nil || r.dump == "" {
		return err
	}
	for _, name := range names {
		dir := r.dump
		if len(names) > 1 {
			dir = filepath.Join(dir, unsafeInName.ReplaceAllString(name, "-"))
		}
		d, err := newDumper(dir, r.in.calls, &a.reads)
		if err != nil {
			return err
		}
		r.dumpers = append(r.dumpers, d)
	}
	return nil
}
