package job

import (
	"fmt"
	"slices"
	"strings"

	"example.com/wgslbench/internal/run/runner"
)

// Lane is one browser's part in a run.
type Lane struct {
	// Name tells it from the others, in messages and in the names of files.
	Name string
	// Label is that of its result file. It is empty for a lone, unlabelled run.
	Label string
	// Session is nil until the browser has started.
	Session *runner.Session
}

// NewLanes names a lane for each kind of browser. The label is empty, one name for all, or a name for each joined by commas.
func NewLanes(browsers []string, label string) ([]*Lane, error) {
	labels := strings.Split(label, ",")
	if len(browsers) > 1 && len(labels) > 1 && len(labels) != len(browsers) {
		return nil, fmt.Errorf("--label has %d names for %d browsers", len(labels), len(browsers))
	}
	var lanes []*Lane
	for i, kind := range browsers {
		l := &Lane{Name: kind}
		if slices.Contains(slices.Concat(browsers[:i], browsers[i+1:]), kind) {
			l.Name = fmt.Sprintf("%s-%d", kind, i+1)
		}
		switch {
		case label == "":
		case len(browsers) == 1:
			l.Name = label
		case len(labels) > 1:
			l.Name = labels[i]
		default:
			l.Name = label + "-" + l.Name
		}
		if label != "" || len(browsers) > 1 {
			l.Label = l.Name
		}
		lanes = append(lanes, l)
	}
	return lanes, nil
}
