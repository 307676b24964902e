package graph

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/wgslbench/internal/onnx"
)

// lackError says what of a valid node wgslbench cannot run. It is empty if the operator itself is unknown.
type lackError string

func (e lackError) Error() string { return string(e) }

const errNotBeforehand = lackError("on values that are not known beforehand")

func lacksOutput(position int) error { return lackError(fmt.Sprintf("with output %d", position)) }

// errOpenSize is that of a node which needs the shape of an input with a free size.
var errOpenSize = errors.New("a free size has no value")

// lacks are the reasons why a valid model cannot run.
type lacks struct {
	// nodes counts those of each operator and reason.
	nodes     map[string]int
	needsSize bool
}

func (l *lacks) any() bool { return len(l.nodes) > 0 || l.needsSize }

func (l *lacks) count(label string) {
	if l.nodes == nil {
		l.nodes = map[string]int{}
	}
	l.nodes[label]++
}

// take records a node's error and reports true, unless the error makes the model invalid.
func (l *lacks) take(n *onnx.Node, err error) bool {
	if errors.Is(err, errOpenSize) {
		l.needsSize = true
		return true
	}
	lack, ok := errors.AsType[lackError](err)
	if !ok {
		return false
	}
	label := n.Op
	if !n.Standard() {
		label = n.Domain + "." + n.Op
	}
	if lack != "" {
		label += " (" + string(lack) + ")"
	}
	l.count(label)
	return true
}

// text lists the nodes, the most frequent first, and then the free sizes if one is needed.
func (l *lacks) text(openSizes []string) string {
	var reasons []string
	labels := slices.SortedFunc(maps.Keys(l.nodes), func(a, b string) int { return cmp.Or(l.nodes[b]-l.nodes[a], cmp.Compare(a, b)) })
	for i, label := range labels {
		labels[i] = fmt.Sprintf("%d %s", l.nodes[label], label)
	}
	if len(labels) > 0 {
		reasons = append(reasons, "wgslbench lacks these nodes: "+strings.Join(labels, ", ")+"; --kernels DIR can supply operators")
	}
	switch {
	case !l.needsSize || len(openSizes) == 0:
	case len(openSizes) == 1:
		reasons = append(reasons, fmt.Sprintf("the free size %s has no value; give it with --dim %[1]s=N", openSizes[0]))
	default:
		reasons = append(reasons, fmt.Sprintf("the free sizes %s have no value; give each with --dim NAME=N", strings.Join(openSizes, ", ")))
	}
	return strings.Join(reasons, "; ")
}
