package engine

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/tensor/gen"
)

// ranNode is a node that has just run, each of its tensors in a buffer of its own.
type ranNode struct {
	launch  int
	tensors slots
	outputs []*slot
	*instance
}

// runNodes runs a way's nodes with no buffer reused, and visits each. It relies on none of the program's
// plan of memory. The outputs of the model stay, under the names by which the graph knows them.
func (j *modelJob) runNodes(w *way, outputsHeld *cleanup, visit func(ranNode) error) (slots, error) {
	live, holders, lastUse := maps.Clone(j.sources), map[string]*cleanup{}, map[string]int{}
	for i, l := range w.Launches {
		for _, place := range l.Tensors {
			lastUse[place.Tensor] = i
		}
	}
	for _, place := range w.Results {
		lastUse[place.Tensor] = len(w.Launches)
	}
	defer func() {
		for _, held := range holders {
			outputsHeld.add(held.free)
		}
	}()
	ran := make([]bool, len(w.Calls))
	for i, l := range w.Launches {
		unwatched := func() error { return j.runNode(w, i, live, holders, visit) }
		run := unwatched
		// Asking for errors waits for the GPU, so only a call's first node asks. Its others run the same shaders on the same sizes.
		if !ran[l.Call] {
			ran[l.Call], run = true, func() error { return j.catchInModel(unwatched) }
		}
		if err := run(); err != nil {
			return nil, nodeError{err, i}
		}
		for _, place := range l.Tensors {
			if held := holders[place.Tensor]; held != nil && lastUse[place.Tensor] == i {
				held.free()
			}
		}
	}
	return live, nil
}

func (j *modelJob) runNode(w *way, index int, live slots, holders map[string]*cleanup, visit func(ranNode) error) error {
	var held cleanup
	defer held.free()
	defer j.exposed.forget()
	l := w.Launches[index]
	c, k, node := w.Calls[l.Call].Case, w.kernels[l.Call], ranNode{launch: index, tensors: slots{}}
	_, err := k.ready()
	for i := 0; i < len(c.Inputs) && err == nil; i++ {
		place := l.Tensors[c.Inputs[i].Name]
		node.tensors[c.Inputs[i].Name], err = j.inputOf(&held, c.Inputs[i], live[place.Tensor], place)
	}
	if err != nil {
		return err
	}
	for i := range c.Outputs {
		name := l.Tensors[c.Outputs[i].Name].Tensor
		holders[name] = &cleanup{}
		s := j.newSlot(holders[name], &c.Outputs[i], outputGuard)
		live[name], node.tensors[s.Name], node.outputs = s, s, append(node.outputs, s)
	}
	j.poison(check.Poison, node.outputs...)
	if node.instance, err = k.bind(&held, node.tensors); err != nil {
		return err
	}
	j.Run(node.program...)
	return visit(node)
}

// inputOf gives a node's input the contents that it has in this step. A view of a part of a tensor is copied.
func (j *modelJob) inputOf(held *cleanup, t casefile.Tensor, whole *slot, place op.Place) (*slot, error) {
	if t.Data = whole.Data; whole.Bytes() == t.Bytes() {
		return whole.seenAs(&t), nil
	}
	f := &files{browser: j.exposed, urls: map[string]string{}}
	t.Data = j.exposed.asFile(whole.buffer, place.Offset, f.urls)
	part := j.newSlot(held, &t, inputGuard)
	err := j.load(part, f)
	part.Data = nil
	return part, err
}

// checkNodes runs the step with every node checked, and keeps its outputs.
func (j *modelJob) checkNodes(w *way) error {
	live, err := j.runNodes(w, &j.held, func(node ranNode) error {
		written := slices.Concat(node.outputs, node.scratch)
		guards := readGuards(written)
		if err := cmp.Or(j.checkNode(w, node), judgeGuards(written, guards)); err != nil {
			if _, wrong := errors.AsType[*result.Failure](err); wrong && j.Dump {
				w.Dump = j.dumpNode(w, node)
			}
			return err
		}
		w.Check.WorstShare = max(w.Check.WorstShare, w.Model.Nodes[node.launch].WorstShare)
		return j.studyScratch(w, node)
	})
	for i := 0; i < len(j.Case.Outputs) && err == nil; i++ {
		output := &j.Case.Outputs[i]
		w.checked[output.Name] = live[w.Results[output.Name].Tensor].seenAs(output)
	}
	return err
}

// checkNode holds every element to plain's. The first node of each call also gets all the
// checks of an ordinary case, on the same inputs, and so does one that plain cannot vouch for.
func (j *modelJob) checkNode(w *way, node ranNode) error {
	call := w.Launches[node.launch].Call
	task := w.Calls[call]
	disagreement := j.againstReference(w, node)
	if _, wrong := errors.AsType[*result.Failure](disagreement); disagreement != nil && !wrong {
		return disagreement
	}
	key := w.keys[call]
	if earlier, done := j.judged[key]; done && disagreement == nil && (w.references[call] != nil || earlier.Unchecked) {
		earlier.Check = nil // that evidence is of another node
		return w.takeVerdict(node, earlier)
	}
	outcome, err := j.judgeNode(task, node)
	if err != nil {
		return err
	} else if err := w.takeVerdict(node, outcome); err != nil {
		return err
	}
	j.judged[key] = outcome
	// The ordinary check excuses some differences from plain. That holds for this node only if it gave the same outputs.
	if disagreement != nil && outcome.Check != nil && outcome.Check.Digest == j.digestOf(node.outputs) {
		return nil
	}
	return disagreement
}

// againstReference returns a *result.Failure if the node's outputs are not within twice the bound of plain's.
func (j *modelJob) againstReference(w *way, node ranNode) error {
	call := w.Launches[node.launch].Call
	reference, task := w.references[call], w.Calls[call]
	if reference == nil {
		return nil
	}
	t := j.bareTrial()
	defer t.free()
	t.call = &op.Call{Case: task.Case}
	tensors := maps.Clone(node.tensors)
	wanted := t.newOutputs(&t.held, tensors)
	j.poison(check.Poison, wanted...)
	if _, err := reference.ready(); err != nil {
		return nil // the ordinary check says what is wrong with it
	}
	in, err := reference.bind(&t.held, tensors)
	if err != nil {
		return err
	}
	j.runSingly(in.program)
	for _, s := range in.scratch {
		tensors[s.Name] = s
	}
	rule := func(s *slot) check.Rule {
		return check.NewRule(s.DType, task.Tolerance, task.Plans[0].Accuracy).Twice()
	}
	var pending []func() (comparison, error)
	for i, got := range node.outputs {
		pending = append(pending, j.startCompare(got, wanted[i], tensors[plan.BoundName(got.Name)], rule(got)))
	}
	var first error
	for i, got := range node.outputs {
		c, err := pending[i]()
		if err == nil && first == nil && c.wrong > 0 {
			err = (&verifier{trial: t}).describe(c, got, wanted[i], tensors[plan.BoundName(got.Name)], rule(got), "are wrong, going by plain")
		}
		entry := &w.Model.Nodes[node.launch]
		first, entry.WorstShare, w.Check.PlainElements = cmp.Or(first, err), max(entry.WorstShare, c.worst), w.Check.PlainElements+got.Count()
	}
	return first
}

// runSingly gives each dispatch a submission, since a reference can be slow enough to wake a desktop's watchdog.
func (h *harness) runSingly(program gpu.Program) {
	for _, dispatch := range program {
		h.Run(dispatch)
	}
}

// judgeNode runs a node's call as an ordinary case, on the inputs that the node got.
func (j *modelJob) judgeNode(task *protocol.Task, node ranNode) (protocol.Outcome, error) {
	own, call, c := *task, *task.Call, *task.Case
	own.Call, call.Case, own.URLs, c.Inputs = &call, &c, maps.Collect(maps.All(j.URLs)), slices.Clone(c.Inputs)
	for i := range c.Inputs {
		// A contract reads listed values, such as a step's lengths, from the case itself.
		if t, s := &c.Inputs[i], node.tensors[c.Inputs[i].Name]; t.Data.Kind != gen.Values {
			if t.Data = s.Data; s.Data == nil || s.Data.Kind == gen.File {
				t.Data = j.exposed.asFile(s.buffer, 0, own.URLs)
			}
		}
	}
	outcomes, err := j.run(&own)
	if err != nil {
		return protocol.Outcome{}, err
	}
	return outcomes[0], nil
}

// verdictError is an outcome other than a pass, as the error that caused it.
func verdictError(o protocol.Outcome) error {
	switch {
	case o.Failure != nil:
		return o.Failure
	case o.Diagnostics != nil:
		return compileError(o.Diagnostics)
	case o.Status == result.Error:
		return errors.New(o.Reason)
	case o.Status == result.Skip && !o.Unchecked:
		return plan.UnfitError(o.Reason)
	}
	return nil
}

// takeVerdict goes on past a node that nothing can check, since those after it still can be.
func (w *way) takeVerdict(node ranNode, o protocol.Outcome) error {
	entry := &w.Model.Nodes[node.launch]
	if entry.Status = o.Status; o.Unchecked && !w.Unchecked {
		l := w.Launches[node.launch]
		w.Unchecked, w.Reason = true, fmt.Sprintf("unchecked: node %s (%s): %s", l.Name, w.Calls[l.Call].Case.Op, strings.TrimPrefix(o.Reason, "unchecked: "))
	}
	if o.Check != nil {
		entry.WorstShare, w.Check.Float64Elements = max(entry.WorstShare, o.Check.WorstShare), w.Check.Float64Elements+o.Check.Float64Elements
		w.Check.RelativeError = max(w.Check.RelativeError, o.Check.RelativeError)
	}
	return verdictError(o)
}

// digestOf is the digest that an ordinary check would give these outputs, or "" if the device fails.
func (j *modelJob) digestOf(outputs []*slot) string {
	c := &candidate{Outcome: protocol.Outcome{Entry: result.Entry{Check: &result.Check{}}}}
	_ = (&trial{harness: j.harness, outputs: outputs}).recordDigest(c) // the caller's Catch has the cause
	return c.Check.Digest
}

// studyScratch finds whether a call puts its started scratch back itself, as one does that counts its workgroups.
func (j *modelJob) studyScratch(w *way, node ranNode) error {
	call := w.Launches[node.launch].Call
	if w.keepsScratch[call] {
		return nil
	}
	for _, s := range node.started {
		if slices.Contains(node.outputs, s.slot) {
			continue
		}
		if changed, err := j.changedBytes(s); err != nil || changed > 0 || s.source != nil {
			return err
		}
	}
	w.keepsScratch[call] = true
	return nil
}
