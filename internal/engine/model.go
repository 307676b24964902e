package engine

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/graph"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
)

// modelJob is a model's step in progress.
type modelJob struct {
	*harness
	*protocol.Step
	held  cleanup
	files *files
	// sources are the weights and the step's inputs. All ways share them.
	sources slots
	// exposed lets a node's ordinary check read the tensors that the node got.
	exposed *bufferFiles
	// judged has the outcome of the ordinary check of each call and plan that has had one.
	judged map[string]protocol.Outcome
}

// way is one choice of variants on its way to a verdict.
type way struct {
	protocol.Way
	protocol.Outcome
	kernels, references []*planKernel
	// keys identify each call with its plan, across ways.
	keys []string
	// checked has the outputs of the step whose nodes were checked, by the model's names.
	checked slots
	// keepsScratch marks the calls that leave their scratch as it started, so that it needs no restoring.
	keepsScratch []bool
	step         *timedStep
}

// runModel gives each way its outcome. First every node runs in buffers of its own, and is checked
// on the inputs that it got. Then the step runs with its buffers reused, and must give the same outputs.
func (h *harness) runModel(m *protocol.Step) []protocol.Outcome {
	// WebAssembly's memory never shrinks, and the collector would let it double while a large weight is held.
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(2 * mostKept))
	own := *h
	exposed := &bufferFiles{Browser: h.browser}
	own.browser = exposed
	j := &modelJob{
		harness: &own, Step: m, files: &files{browser: exposed, urls: m.URLs},
		sources: slots{}, exposed: exposed, judged: map[string]protocol.Outcome{},
	}
	defer j.held.free()
	var ways []*way
	for _, planned := range m.Ways {
		ways = append(ways, j.newWay(planned))
	}
	loadErr := j.loadSources()
	for _, w := range ways {
		w.settle(loadErr)
	}
	for _, stage := range []func(*way) error{j.checkNodes, j.checkOutputs, j.buildStep, j.checkStep} {
		j.eachWay(ways, stage)
	}
	peer := j.recordPeer(ways[0])
	if m.Timed {
		j.timeWays(ways, peer)
		j.eachWay(ways, j.checkStep)
	}
	var outcomes []protocol.Outcome
	for _, w := range ways {
		w.conclude()
		outcomes = append(outcomes, w.Outcome)
	}
	if peer != nil {
		outcomes = append(outcomes, peer.Outcome)
	}
	return outcomes
}

// newWay starts to compile all of a way's shaders, so that the browser can work on them side by side.
func (j *modelJob) newWay(planned protocol.Way) *way {
	w := &way{Way: planned, checked: slots{}, keepsScratch: make([]bool, len(planned.Calls))}
	w.Check = &result.Check{}
	w.Model = &result.Model{Calls: make([]result.ModelCall, len(w.Calls)), Nodes: make([]result.ModelNode, len(w.Launches))}
	for _, task := range w.Calls {
		var reference *planKernel
		if r := task.Reference; r != nil && r.Variant != task.Plans[0].Variant {
			reference = j.compile(r)
		}
		w.keys = append(w.keys, task.Case.Signature()+task.Plans[0].Hash())
		w.kernels, w.references = append(w.kernels, j.compile(task.Plans[0])), append(w.references, reference)
	}
	return w
}

func (j *modelJob) eachWay(ways []*way, stage func(*way) error) {
	for _, w := range ways {
		if w.Status == "" {
			w.settle(j.catchInModel(func() error { return stage(w) }))
		}
	}
}

// catchInModel is Catch, and makes a skip of a device that has too little memory.
func (j *modelJob) catchInModel(f func() error) error {
	before, _ := j.Allocated()
	err := j.Catch(f)
	if !errors.Is(err, gpu.ErrOutOfMemory) {
		return err
	}
	needed := 0
	for _, t := range slices.Concat(j.Case.Inputs, j.Case.Outputs, j.Case.Outputs) {
		needed += t.Bytes()
	}
	_, peak := j.Allocated()
	return plan.UnfitError(fmt.Sprintf("the model needs at least %d MiB of GPU memory, and the device ran out after %d MiB", max(needed, peak)>>20, before>>20))
}

// loadSources looks for errors every so many bytes, so that it can tell how much the device held.
func (j *modelJob) loadSources() (err error) {
	const batchBytes = 64 << 20
	for next := 0; next < len(j.Case.Inputs) && err == nil; {
		err = j.catchInModel(func() (err error) {
			for bytes := 0; next < len(j.Case.Inputs) && bytes < batchBytes && err == nil; next++ {
				s := j.newSlot(&j.held, &j.Case.Inputs[next], inputGuard)
				j.sources[s.Name], bytes, err = s, bytes+s.Bytes(), j.load(s, j.files)
			}
			return err
		})
	}
	return err
}

// nodeError is what ended a way at one of its nodes.
type nodeError struct {
	error
	launch int
}

func (e nodeError) Unwrap() error { return e.error }

// settle ends a way on an error. Whatever time it had goes with it.
func (w *way) settle(err error) {
	if err == nil {
		return
	}
	var c candidate
	c.Dump = w.Dump
	c.settle("", err)
	c.Model, c.Notes = &result.Model{Nodes: w.Model.Nodes, Calls: make([]result.ModelCall, len(w.Calls))}, w.Notes
	if at, ok := errors.AsType[nodeError](err); ok {
		l := w.Launches[at.launch]
		task := w.Calls[l.Call]
		if c.Model.Nodes[at.launch].Status = c.Status; c.Failure != nil {
			c.Failure.Node, c.Failure.Tensor = l.Name, cmp.Or(l.Tensors[c.Failure.Tensor].Tensor, c.Failure.Tensor)
			c.Reason = c.Failure.Error()
		}
		c.Reason = fmt.Sprintf("node %s (%s %s): %s", l.Name, task.Case.Op, task.Plans[0].Variant, c.Reason)
	}
	w.Outcome = c.Outcome
}

// conclude gives a verdict to a way that nothing has failed.
func (w *way) conclude() {
	if w.Status != "" {
		return
	}
	if w.Status = result.Pass; w.Unchecked {
		w.Status, w.Check = result.Skip, nil
	}
}

// checkOutputs holds the checked step's outputs to the expected data, if there is any.
func (j *modelJob) checkOutputs(w *way) error {
	t := j.bareTrial()
	defer t.free()
	for _, output := range j.Case.Outputs {
		s := w.checked[output.Name]
		v := &verifier{trial: t}
		err := v.againstExpected(s, nil)
		if _, wrong := errors.AsType[*result.Failure](err); wrong && j.Bounds != nil && t.plain == nil {
			if t.plain, err = j.outputBounds(&t.held, w.Program); err == nil {
				v = &verifier{trial: t}
				err = v.againstExpected(s, nil)
			}
		}
		if err != nil {
			return err
		}
		t.outputs = append(t.outputs, s)
		w.Check.ExpectedElements += v.evidence.ExpectedElements
		w.Check.WorstShare, w.Check.RelativeError = max(w.Check.WorstShare, v.evidence.WorstShare), max(w.Check.RelativeError, v.evidence.RelativeError)
	}
	// Expected outputs vouch for the nodes that nothing else could check.
	if w.Unchecked && w.Check.ExpectedElements > 0 {
		w.Notes, w.Reason, w.Unchecked = append(w.Notes, "only the expected outputs check "+strings.TrimPrefix(w.Reason, "unchecked: ")), "", false
	}
	return t.recordDigest(&candidate{Outcome: protocol.Outcome{Entry: result.Entry{Check: w.Check}}})
}

// bareTrial has no references. It serves to compare tensors and to describe how they differ.
func (j *modelJob) bareTrial() *trial {
	return &trial{harness: j.harness, files: j.files, call: &op.Call{Case: &casefile.Case{}}, answers: newAnswers()}
}

// outputBounds runs the whole model's reference, and gives each output's bounds under the name that a verifier looks for.
func (j *modelJob) outputBounds(held *cleanup, p *graph.Program) (slots, error) {
	k, tensors, bounds := j.compile(j.Bounds), slots{}, slots{}
	if _, err := k.ready(); err != nil {
		return nil, err
	}
	for name, s := range j.sources {
		tensors[name] = s
	}
	in, err := k.bind(held, tensors)
	if err != nil {
		return nil, err
	}
	j.runSingly(in.program)
	for output, place := range p.Results {
		if i := slices.IndexFunc(in.scratch, func(s *slot) bool { return s.Name == plan.BoundName(place.Tensor) }); i >= 0 {
			bounds[plan.BoundName(output)] = in.scratch[i]
		}
	}
	return bounds, nil
}

// seenAs is the same buffer as another tensor of no more bytes.
func (s *slot) seenAs(t *casefile.Tensor) *slot {
	view := *s
	view.Tensor = t
	return &view
}
