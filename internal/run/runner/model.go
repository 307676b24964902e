package runner

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/graph"
	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/tensor/gen"
)

// runModel gives a model's step an entry with the defaults, and one more for each user's variant
// that can take part in it. A variant that is asked for by name has the only entry.
func (s *Session) runModel(ctx context.Context, step *op.Call) ([]result.Entry, error) {
	if err := cmp.Or(s.modelFits(step), nothingToCheck(step)); err != nil {
		e := s.Unrun(step, result.ModelVariant, err)
		e.Default = true
		return s.record(step, nil, []result.Entry{e}), nil
	}
	refused := map[string]string{}
	for {
		ways := s.planWays(step, refused)
		answers, err := s.sendWays(ctx, step, ways, s.modelPeer(step))
		if err == nil && gaveWay(ways, answers, refused) {
			continue
		}
		var entries []result.Entry
		for i, answer := range answers {
			if i == len(ways) {
				s.describe(&answer.Entry, step, onnx.Variant)
				answer.Peer = true
				entries = append(entries, answer.Entry)
				continue
			}
			e := s.modelEntry(step, ways[i], answer)
			for _, name := range slices.Sorted(maps.Keys(refused)) {
				e.Warnings = append(e.Warnings, fmt.Sprintf("%s gave way to the next variant: %s", name, refused[name]))
			}
			entries = append(entries, e)
		}
		return s.record(step, nil, entries), err
	}
}

// nothingToCheck keeps a step from a pass if nothing in it could fail.
func nothingToCheck(step *op.Call) error {
	isExpected := func(t casefile.Tensor) bool { return t.Data != nil }
	if len(step.Graph.Nodes) > 0 || slices.ContainsFunc(step.Case.Outputs, isExpected) {
		return nil
	}
	return plan.UnfitError("the model runs no kernel and has no expected outputs, so there is nothing to check")
}

// modelFits also spares a software adapter a step that it could not check within the time limit.
func (s *Session) modelFits(step *op.Call) error {
	env := &s.File.Environment
	if err := plan.Fits(step, env.Info); err != nil {
		return err
	}
	for _, use := range graph.Distinct("", step.Graph.Nodes) {
		if err := plan.Fits(use.Call, env.Info); err != nil {
			return fmt.Errorf("node %s (%s): %w", use.Name, use.Operator.Name, err)
		}
	}
	// A user's own model gets the benefit of the doubt, which a preset that includes large ones does not.
	checkedPerSecond := 2e8
	if step.Case.Preset != "" {
		checkedPerSecond = 5e6
	}
	if env.Software && step.Flops > checkedPerSecond*s.Timeout.Seconds() {
		return plan.UnfitError(fmt.Sprintf("a software adapter is not likely to check %.3g operations within the time limit of %v; --timeout raises that", step.Flops, s.Timeout))
	}
	return nil
}

func (s *Session) planWays(step *op.Call, refused map[string]string) []*plannedWay {
	if s.Variant != "" && s.Variant != result.AllVariants {
		w := s.planWay(step, s.Variant, refused)
		if w.err == nil && w.taken == 0 {
			w.err = plan.UnfitError("no node of the model can take the variant " + s.Variant)
		}
		return []*plannedWay{w}
	}
	ways := []*plannedWay{s.planWay(step, "", refused)}
	for _, name := range ways[0].userVariants {
		if w := s.planWay(step, name, refused); w.err != nil || w.taken > 0 {
			ways = append(ways, w)
		}
	}
	return ways
}

// sendWays gives each way an outcome, and the peer the last. If the ways together break
// the device or the browser, it gets another and tries them one by one, as send does.
func (s *Session) sendWays(ctx context.Context, step *op.Call, ways []*plannedWay, peer *protocol.StepPeer) ([]protocol.Outcome, error) {
	m := &protocol.Step{
		Case: step.Case, URLs: s.dataURLs(step), Bounds: s.outputBounds(step), Peer: peer,
		Timed: s.Timed, TimeUnchecked: s.TimeUnchecked, Dump: s.Dump != nil,
	}
	for _, w := range ways {
		if w.err == nil {
			m.Ways = append(m.Ways, w.Way)
		}
	}
	wanted := len(m.Ways)
	if peer != nil && wanted > 0 {
		wanted++
	}
	var response protocol.Response
	var err, fatal error
	if wanted > 0 {
		response, err = s.call(ctx, s.Timeout, protocol.Request{Step: m})
	}
	if broken, ok := errors.AsType[brokenError](err); ctx.Err() != nil {
		return nil, ctx.Err()
	} else if ok {
		if fatal = s.recover(ctx, broken); fatal == nil && wanted > 1 {
			return s.sendWaysSingly(ctx, step, ways, peer != nil, err)
		}
	} else if err == nil && len(response.Outcomes) != wanted {
		err = errors.New("the engine's answer does not match its task: is it of another version?")
	}
	if err != nil {
		response.Outcomes = slices.Repeat([]protocol.Outcome{{Entry: s.Unrun(step, "", err)}}, wanted)
	}
	for i, w := range ways {
		if w.err != nil {
			response.Outcomes = slices.Insert(response.Outcomes, i, protocol.Outcome{Entry: s.Unrun(step, "", w.err)})
		}
	}
	return response.Outcomes, fatal
}

// sendWaysSingly leaves the peer the error, since it cannot run without a way to be checked against.
func (s *Session) sendWaysSingly(ctx context.Context, step *op.Call, ways []*plannedWay, withPeer bool, cause error) (outcomes []protocol.Outcome, fatal error) {
	for i := 0; i < len(ways) && fatal == nil; i++ {
		var alone []protocol.Outcome
		if alone, fatal = s.sendWays(ctx, step, ways[i:i+1], nil); len(alone) > 0 && alone[0].Status == result.Pass {
			alone[0].Warnings = append(alone[0].Warnings, "this passed alone, after a first attempt ended with: "+cause.Error())
		}
		outcomes = append(outcomes, alone...)
	}
	if withPeer && fatal == nil {
		outcomes = append(outcomes, protocol.Outcome{Entry: s.Unrun(step, "", cause)})
	}
	return outcomes, fatal
}

// outputBounds plans the whole graph as a reference, if its expected outputs may be within our bound. That holds all tensors at once.
func (s *Session) outputBounds(step *op.Call) *plan.Plan {
	const mostNodes = 200
	if t := step.Case.Outputs[0].Tolerance; t == nil || !t.OrBound || len(step.Graph.Nodes) > mostNodes {
		return nil
	}
	whole := op.Call{Case: &casefile.Case{Inputs: step.Case.Inputs}, Graph: step.Graph}
	p, _ := plan.Build(plan.Request{Call: &whole, Variant: s.Library.PlainParts(), Device: s.File.Environment.Info, WithBounds: true})
	return p // without one, the tolerance alone holds
}

func (s *Session) modelPeer(step *op.Call) *protocol.StepPeer {
	if s.PeerURL == "" {
		return nil
	}
	model := step.Graph.Model
	peer := &protocol.StepPeer{URL: s.PeerURL, Graph: model.Encode(), Feeds: model.Feeds, InPlaceOf: graph.UpdatedInPlace(step)}
	for _, t := range step.Case.Inputs {
		if model.Constant[t.Name] && t.Data.Kind != gen.Values {
			peer.Weights = append(peer.Weights, t.Name)
		}
	}
	return peer
}

// blamed is the task of the node at which a way ended, or nil.
func (w *plannedWay) blamed(answer protocol.Outcome) *protocol.Task {
	if answer.Model == nil {
		return nil
	}
	if i := slices.IndexFunc(answer.Model.Nodes, func(n result.ModelNode) bool { return n.Status == result.Error }); i >= 0 {
		return w.Calls[w.Launches[i].Call]
	}
	return nil
}

// gaveWay notes the defaults whose experimental shaders did not compile, and reports whether there are new ones.
func gaveWay(ways []*plannedWay, answers []protocol.Outcome, refused map[string]string) bool {
	known := len(refused)
	for i, w := range ways {
		if task := w.blamed(answers[i]); task != nil && len(answers[i].Diagnostics) > 0 && !answers[i].Diagnostics[0].Reference {
			if p := task.Plans[0]; p.Experimental() && p.Variant != w.variant {
				refused[task.Case.Op+"/"+p.Variant] = explain(answers[i].Diagnostics, p, nil)
			}
		}
	}
	return len(refused) > known
}

// modelEntry joins what the engine found to what was planned.
func (s *Session) modelEntry(step *op.Call, w *plannedWay, answer protocol.Outcome) result.Entry {
	e := answer.Entry
	s.describe(&e, step, w.variant)
	if e.Default = w.variant == result.ModelVariant; e.Model == nil {
		return e
	}
	if task := w.blamed(answer); task != nil && len(answer.Diagnostics) > 0 {
		node, _, _ := strings.Cut(e.Reason, "): ")
		e.Reason = node + "): " + explain(answer.Diagnostics, task.Plans[0], task.Reference)
	}
	e.Model.Tokens = step.Graph.Model.Tokens
	hash := sha256.New()
	for i, task := range w.Calls {
		c, call, p := &e.Model.Calls[i], w.uses[i].Call, task.Plans[0]
		c.Case, c.Variant, c.Plan, c.ShaderHash = call.Case, p.Variant, p, p.Hash()
		c.Work = result.Work{Bytes: call.Bytes, Flops: call.Flops, MatrixUnits: call.MatrixUnits}
		if c.FloorUs, c.Work.Limit = s.File.Ceilings.Floor(c.Work); p.Accuracy != nil {
			e.Notes = append(e.Notes, fmt.Sprintf("%s %s declares its accuracy: %s", c.Case.ID(), p.Variant, p.Accuracy.Label))
		}
	}
	for i, l := range w.Launches {
		node := &e.Model.Nodes[i]
		if node.Name, node.Call, node.Replaces = l.Name, l.Call, w.nodes[i].Replaces; !l.Once {
			e.Model.Calls[l.Call].Count++
		}
		hash.Write([]byte(e.Model.Calls[l.Call].ShaderHash))
	}
	e.ShaderHash = hex.EncodeToString(hash.Sum(nil)[:8])
	s.noteOnModel(&e, step, w)
	s.dump(&e, answer.Dump)
	return e
}

func (s *Session) noteOnModel(e *result.Entry, step *op.Call, w *plannedWay) {
	note := func(applies bool, format string, args ...any) {
		if applies {
			e.Notes = append(e.Notes, fmt.Sprintf(format, args...))
		}
	}
	generated := step.Graph.Model.Generated
	note(generated > 0, "weights were generated, since the model has no data for %d of them", generated)
	note(generated > 0 && step.Case.Outputs[0].Tolerance != nil, "the expected outputs are of other weights, and were not used")
	note(w.taken > 0, "%s runs %d of the %d nodes", w.variant, w.taken, len(w.nodes))
	note(w.tuned > 0, "the tuning file decides %d of the %d distinct calls", w.tuned, len(w.Calls))
	note(s.Dump != nil && e.Status == result.Pass, "nothing was dumped, since only a node that fails is")
	note(s.Cache == result.Cold && e.Timed(), "a model runs on its own weights, so a cold cache changes nothing")
	if s.Tuning != nil && w.tuned == 0 {
		e.Warnings = append(e.Warnings, "the tuning file has no choice for any of this model's calls, adapter and browser, so the defaults ran")
	}
	if e.Default {
		e.Notes = append(e.Notes, s.idleKernels(step, w)...)
	}
}

// idleKernels keeps a run of the defaults from passing for a run of the user's kernels.
func (s *Session) idleKernels(step *op.Call, w *plannedWay) (notes []string) {
	for _, o := range s.Library.Operators {
		isOwn := func(node op.Node) bool { return node.Operator == o.Operator }
		if o.Fusion != nil && !o.IsBuiltin() && !s.NoFusion && !slices.ContainsFunc(w.nodes, isOwn) {
			notes = append(notes, o.Name+" took no node's place: its graph does not occur, or none of its variants is preferred there")
		}
		if !o.IsBuiltin() || !slices.ContainsFunc(step.Graph.Nodes, isOwn) {
			continue
		}
		for _, v := range o.Variants {
			if v.Folder != "" && v.Variant.Name != manifest.Plain && !slices.Contains(w.userVariants, v.Name) {
				notes = append(notes, fmt.Sprintf("%s/%s ran no node: none of the model's calls meets its conditions", o.Name, v.Name))
			}
		}
	}
	return notes
}
