package cli

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/result/version"
	"example.com/wgslbench/internal/tensor/gen"
)

// lane is one browser's part in a run.
type lane struct {
	target
	// name tells it from the others, in messages and in the names of files. The label is empty for a lone, unlabelled run.
	name, label string
	// conn is nil until the browser has started.
	conn *connection
}

func (f *runFlags) newLanes() ([]*lane, error) {
	targets, err := f.device.browsers()
	if err != nil {
		return nil, err
	}
	labels := strings.Split(f.label, ",")
	if len(targets) > 1 && len(labels) > 1 && len(labels) != len(targets) {
		return nil, fmt.Errorf("--label has %d names for %d browsers", len(labels), len(targets))
	}
	var lanes []*lane
	for i, t := range targets {
		l := &lane{target: t, name: t.Kind}
		if slices.ContainsFunc(slices.Concat(targets[:i], targets[i+1:]), func(other target) bool { return other.Kind == t.Kind }) {
			l.name = fmt.Sprintf("%s-%d", t.Kind, i+1)
		}
		switch {
		case f.label == "":
		case len(targets) == 1:
			l.name = f.label
		case len(labels) > 1:
			l.name = labels[i]
		default:
			l.name = f.label + "-" + l.name
		}
		if f.label != "" || len(targets) > 1 {
			l.label = l.name
		}
		lanes = append(lanes, l)
	}
	return lanes, nil
}

// results holds each lane's to the demands. They are empty if the lane never had a device.
func (j *job) results(complete bool) (runs []result.Part) {
	for _, l := range j.lanes {
		file := &result.File{
			Format: result.Format, Version: version.String(), Generator: gen.Version, Settings: j.options.Settings,
			Started: time.Now().UTC().Format(time.RFC3339),
		}
		if l.conn != nil {
			file = l.conn.File
		}
		file.Complete, file.Label, file.Shard, file.Violations = complete, l.label, j.shard.String(), nil
		j.gate.Apply(file)
		runs = append(runs, result.Part{Name: l.name, File: file})
	}
	return runs
}
