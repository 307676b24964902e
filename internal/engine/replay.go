package engine

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"math"
	"slices"

	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/engine/sanitize"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/recording"
	"example.com/wgslbench/internal/result"
)

// replayer checks and times the candidates for a recording.
type replayer struct {
	*playback
	// all has the steps of all candidates, to tell which buffers change.
	all program.Program
}

// replayed is one candidate on its way to a verdict.
type replayed struct {
	wholeStep
	*protocol.Replay
	kernel *compiled
	// differing counts the dispatches that did not give the recorded bits.
	differing int
}

// replay gives each candidate its outcome. First every dispatch runs on its recorded inputs, and must give what it gave
// there, within rounding. Then the step runs by itself, and must give the outputs that the page got.
func (h *harness) replay(task *protocol.Task) (outcomes []protocol.Outcome) {
	r := &replayer{playback: h.newPlayback(task.Recording, task.URLs)}
	defer r.held.free()
	candidates := lists.Map(task.Candidates, r.newCandidate)
	runStages(h, task, candidates, r.bind, r.checkDispatches, r.checkOutputs)
	h.timeWholeSteps(task, lists.Map(candidates, (*replayed).whole))
	for _, c := range candidates {
		c.conclude(task.TimeUnchecked)
		c.Model = cmp.Or(c.Model, c.untimedModel(slices.Max(c.Calls)+1))
		if at, ok := errors.AsType[nodeError](c.err); ok {
			c.Cause.Node = &result.NodeAt{Index: at.node}
		}
		outcomes = append(outcomes, c.Outcome)
	}
	return outcomes
}

// newCandidate has a part for each command of the recording, and a node for each dispatch.
func (r *replayer) newCandidate(given protocol.Candidate) *replayed {
	c, whole := &replayed{Replay: given.Replay}, &program.Program{Scratch: given.Replay.Scratch}
	for i, steps := range c.Steps {
		c.addPart(whole, c.Calls[i], steps)
	}
	r.all.Steps = append(r.all.Steps, whole.Steps...)
	c.nodes = make([]result.ModelNode, len(r.Dispatches()))
	c.kernel, c.Check, c.Model = r.compile(whole), &result.Check{}, c.untimedModel(slices.Max(c.Calls)+1)
	return c
}

func (r *replayer) bind(c *replayed) error {
	if err := r.rewind(&r.all); err != nil {
		return err
	}
	c.Model.Dispatches = len(c.nodes)
	return c.bind(c.kernel, &r.held, r.buffers)
}

// checkDispatches goes on after a wrong dispatch, since each gets its recorded inputs whatever those before it did.
func (r *replayer) checkDispatches(c *replayed) error {
	if err := r.rewind(&r.all); err != nil {
		return err
	}
	var firstFault error
	var hazards sanitize.Report
	node := 0
	for i := range r.Commands {
		command := &r.Commands[i]
		if !command.IsDispatch() {
			r.Run(c.commandsOf(i)...)
			continue
		}
		if slices.Contains(c.Sanitize, i) {
			if err := r.sanitizeDispatch(&hazards, command, c.Steps[i], c.Scratch); err != nil {
				return err
			}
		}
		for _, w := range command.Writes {
			if err := r.poisonWrite(w); err != nil {
				return err
			}
		}
		r.Run(c.commandsOf(i)...)
		err := r.checkWrites(c, command, &c.nodes[node])
		if err != nil && !isFailure(err) {
			return err
		}
		if err != nil && firstFault == nil {
			firstFault = nodeError{err, node}
		}
		node++
	}
	if c.Check.ExpectedElements == 0 {
		c.unvouched = &result.Cause{Kind: result.NothingWritten}
	}
	if len(c.Sanitize) == 0 {
		return firstFault
	}
	return cmp.Or(firstFault, c.takeHazards(&hazards))
}

// checkWrites leaves the recorded results in the buffers.
func (r *replayer) checkWrites(c *replayed, command *recording.Command, node *result.ModelNode) (fault error) {
	variables, hash := r.shaders.Variables(&command.Command), sha256.New()
	node.Status = result.Pass
	for _, w := range command.Writes {
		if w.Unkept {
			continue
		}
		v := &variables[w.Binding]
		comparison := &recording.Comparison{Variable: v, Allowed: v.Rounding()}
		if err := r.compareWith(comparison, r.resource(w.Contents), w.Contents, 0, w.Offset-command.Bindings[w.Binding].Offset, hash); err != nil {
			return err
		}
		if comparison.Different > 0 {
			c.differing++
			if err := r.put(w.Contents); err != nil {
				return err
			}
		}
		if w.Varies {
			node.Varies = true
			continue
		}
		name := cmp.Or(v.Name, w.Tensor)
		c.Check.ExpectedElements += comparison.Compared
		node.WorstShare = max(node.WorstShare, comparison.Worst.Error/comparison.Allowed)
		if worst := comparison.Worst; comparison.Different > 0 && (node.Difference == nil || worst.Error > node.Difference.Error) {
			node.Difference = &result.Difference{Tensor: name, WrongElement: spellElement(worst, comparison.Allowed), Error: worst.Error, Elements: comparison.Different}
		}
		if comparison.Wrong > 0 {
			node.Status, fault = result.Fail, cmp.Or[error](fault, failureOf(name, comparison))
		}
	}
	node.Digest = hex.EncodeToString(hash.Sum(nil)[:8])
	c.Check.WorstShare = max(c.Check.WorstShare, node.WorstShare)
	return fault
}

// compareWith holds a part of a buffer to recorded contents, from their byte inWant on. It starts at the byte inVariable of the comparison's variable.
// It hashes what it read.
func (p *playback) compareWith(comparison *recording.Comparison, got gpu.Resource, want recording.Contents, inWant, inVariable int, hash io.Writer) error {
	err := visitChunks(func(at int, chunks [][]byte) {
		_, _ = hash.Write(chunks[0]) // a hash never fails to write
		comparison.Add(inVariable+at, chunks[0], p.recorded(want, inWant+at, len(chunks[0])))
	}, got)
	return cmp.Or(err, p.stored.Err)
}

func spellElement(e recording.Element, allowed float64) result.WrongElement {
	return check.WrongElement(e.DType, []int{e.Index}, e.Got, check.Poison, check.Spell(e.DType, e.Want), allowed*e.Size)
}

func failureOf(tensor string, c *recording.Comparison) *result.Failure {
	f := &result.Failure{Tensor: tensor, Shape: []int{c.Compared}, Kind: result.UnlikeRecorded, Wrong: c.Wrong, Compared: c.Compared}
	for _, e := range c.FirstWrong {
		f.Elements = append(f.Elements, spellElement(e, c.Allowed))
	}
	return f
}

// checkOutputs lets the errors of the dispatches that rounded otherwise add up as at random, with room for the step to magnify them.
func (r *replayer) checkOutputs(c *replayed) (err error) {
	const magnified, mostAllowed = 4, 0.25
	if err := r.rewind(&r.all); err != nil {
		return err
	}
	if c.costed, err = r.runCautiously(c.bound.steps); err != nil {
		return err
	}
	varies := slices.ContainsFunc(c.nodes, func(n result.ModelNode) bool { return n.Varies })
	rounding := 0.0
	for _, i := range r.Dispatches() {
		for _, v := range r.shaders.Variables(&r.Commands[i].Command) {
			rounding = max(rounding, v.Rounding())
		}
	}
	hash := sha256.New()
	allowed := min(magnified*math.Sqrt(float64(1+c.differing))*rounding, mostAllowed)
	for _, output := range r.Outputs {
		part := r.resource(output)
		for _, source := range r.Sources(output.Place, output.Size, r.shaders) {
			part.Size = source.Size
			comparison := &recording.Comparison{Variable: source.Variable, Allowed: allowed}
			if err := r.compareWith(comparison, part, output, part.Offset-output.Offset, source.Offset, hash); err != nil {
				return err
			}
			if comparison.Wrong > 0 && !varies {
				return failureOf(cmp.Or(source.Variable.Name, output.Tensor), comparison)
			}
			c.Check.OutputsVary = c.Check.OutputsVary || comparison.Wrong > 0
			c.Check.RelativeError = max(c.Check.RelativeError, comparison.Worst.Error)
			part.Offset += source.Size
		}
	}
	c.Check.Digest = hex.EncodeToString(hash.Sum(nil)[:8])
	return nil
}
