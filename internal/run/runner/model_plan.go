package runner

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/graph"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/op/defined"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/result"
)

// assigner chooses a variant for each call of a model's step.
type assigner struct {
	*Session
	step *op.Call
	// wanted names the variant that takes every call that it can, or is "".
	wanted  string
	refused refusedDefaults
	// recorded, in a replay, has the plan of each call by its case's Key. Nothing else is then chosen.
	recorded map[string]*plan.Plan
	choices  map[*op.Call]*choice
}

// choice is how one call runs.
type choice struct {
	plan *plan.Plan
	err  error
	// wanted marks the wanted variant, and tuned one from the tuning file.
	wanted, tuned bool
	// userVariants names the users' variants that could take its place.
	userVariants []string
}

// variantAssignment is a step with a variant chosen for each call.
type variantAssignment struct {
	protocol.Step
	variant string
	// graph is the step's, fused and with its views.
	graph *op.Graph
	uses  []graph.Use
	// taken counts the nodes that the wanted variant runs, and tuned the calls that the tuning file decides.
	taken, tuned int
	userVariants []string
	err          error
}

func (a *variantAssignment) callOf(node *result.NodeAt) *protocol.StepCall {
	return &a.Calls[a.Nodes[node.Index].Call]
}

func (p *assigner) choose(node op.Node) *choice {
	if c := p.choices[node.Call]; c != nil {
		return c
	}
	c := &choice{err: plan.Fits(node.Call, p.device())}
	p.choices[node.Call] = c
	if c.err != nil {
		return c
	}
	if p.recorded != nil {
		c.err = plan.UnfitError("the earlier run had no shaders for this call: the model has changed, or its fusions need their --kernels")
		if built := p.recorded[node.Call.Case.Key()]; built != nil {
			c.plan, c.err, c.wanted = built, nil, built.Variant == p.wanted
		}
		return c
	}
	o := p.Library.Of(node.Operator)
	d := plan.DeviceFor(p.step.Case, p.device())
	options := Survey(o, node.Call, d)
	candidates := Ranking(options)
	if o.Fusion != nil && node.Replaces != nil { // a fusion is worth its place only where a variant of it is preferred
		options = slices.DeleteFunc(options, func(o Option) bool { return o.Variant.Name == manifest.Unfused })
		candidates = slices.DeleteFunc(Ranking(options), func(o Option) bool { return !o.Preferred && o.Err == nil })
	}
	for _, option := range options {
		if p.runsBeside(option) && (len(candidates) == 0 || option.Variant.Name != candidates[0].Variant.Name) {
			c.userVariants = append(c.userVariants, option.Variant.Name)
		}
	}
	tuned, note, _ := p.applyTuning(node.Call, Survey(o, node.Call, d), candidates)
	if note != "" {
		candidates, c.tuned = tuned, true
		if node.Replaces != nil && tuned[0].Variant.Name == manifest.Unfused {
			candidates = nil
		}
	}
	wanted := lists.Filter(options, p.wants)
	c.err = p.whyNone(o, options)
	for i, option := range slices.Concat(wanted, candidates) {
		if p.refused[o.Name+"/"+option.Variant.Name] != "" && i >= len(wanted) {
			continue
		}
		built, err := plan.Build(option.Request)
		if err == nil && p.clashes(node, built) {
			c.err = plan.UnfitError(built.Variant + " binds an input as read_write, and the model gives that tensor twice, which WebGPU refuses")
		} else if !plan.IsUnfit(err) {
			c.plan, c.err, c.wanted = built, err, i < len(wanted)
			break
		}
	}
	return c
}

// mayWriteInput is true of plain WGSL that declares every buffer read_write.
func mayWriteInput(call *op.Call, p *plan.Plan) bool {
	return slices.ContainsFunc(call.Case.Inputs, func(t casefile.Tensor) bool { return p.MayWrite(t.Name) })
}

// clashes reports whether a plan cannot be bound at some node of a call, as at Mul(x, x).
func (p *assigner) clashes(first op.Node, built *plan.Plan) bool {
	if !mayWriteInput(first.Call, built) {
		return false
	}
	for _, node := range append([]op.Node{first}, p.step.Graph.Nodes...) {
		inGraph := func(name string) program.Place {
			return cmp.Or(node.Tensors[name], program.Place{Tensor: "scratch " + name})
		}
		clashes := func(c program.Command) bool { return new(c.Relocated(inGraph)).Clash() != "" }
		if node.Call == first.Call && slices.ContainsFunc(built.AllSteps(), clashes) {
			return true
		}
	}
	return false
}

// runsBeside reports whether a user's variant would run beside the default, were the call a case.
func (p *assigner) runsBeside(o Option) bool {
	return o.Variant.IsUsers() && !o.Variant.IsPlain() && !plan.IsUnfit(o.Err) &&
		(o.Preferred || o.Err != nil || p.Variant == result.AllVariants)
}

func (p *assigner) wants(o Option) bool {
	if p.wanted == p.Variant { // it was asked for by name
		return p.wanted != "" && o.Variant.IsCalled(p.wanted)
	}
	return o.Variant.Name == p.wanted && p.runsBeside(o)
}

// arrange fuses the step's nodes and turns copies into views, but leaves the wanted variant its nodes.
// It also lists the users' variants that were met on the way.
func (p *assigner) arrange() (g *op.Graph, userVariants []string) {
	isWanted := func(node op.Node) bool { return p.wanted != "" && p.choose(node).wanted }
	var users, builtin []*defined.Fusion
	if !p.NoFusion {
		users, builtin = p.Library.Fusions()
	}
	g = p.step.Graph
	if !p.NoFusion && p.wanted == "" {
		g = graph.WithHeadNorms(g)
	}
	g = graph.Fuse(g, [][]*defined.Fusion{users, builtin}, func(fused op.Node, replaced []op.Node) bool {
		c := p.choose(fused)
		userVariants = append(userVariants, c.userVariants...)
		return !plan.IsUnfit(c.err) && (c.wanted || !slices.ContainsFunc(replaced, isWanted))
	})
	noView := p.ownBuffers(g)
	g = graph.WithViews(g, func(node op.Node) bool {
		return isWanted(node) || slices.ContainsFunc(node.Writes(), func(name string) bool { return noView[name] })
	})
	if slices.ContainsFunc(p.Library.Operators, hasUsersVariant) {
		for _, node := range p.step.Graph.Nodes {
			userVariants = append(userVariants, p.choose(node).userVariants...)
		}
	}
	return g, lists.SortedSet(userVariants)
}

// ownBuffers has the tensors that cannot be views: a start copies a whole buffer, and inputs may not share one that is bound for writing.
func (p *assigner) ownBuffers(g *op.Graph) map[string]bool {
	tensors := map[string]bool{}
	for _, node := range g.Nodes {
		chosen := p.choose(node).plan
		if chosen == nil {
			continue
		}
		for _, start := range chosen.Start {
			tensors[node.Tensors[start.From].Tensor] = true
		}
		if mayWriteInput(node.Call, chosen) {
			for _, name := range node.Reads() {
				tensors[name] = true
			}
		}
	}
	return tensors
}

func hasUsersVariant(o *library.Operator) bool {
	return slices.ContainsFunc(o.Variants, library.Variant.IsUsers)
}

// assign makes all that the engine needs to run a step, with the wanted variant wherever that can run.
func (s *Session) assign(step *op.Call, wanted string, refused refusedDefaults) *variantAssignment {
	return (&assigner{Session: s, step: step, wanted: wanted, refused: refused}).assignment()
}

func (p *assigner) assignment() *variantAssignment {
	p.choices = map[*op.Call]*choice{}
	g, userVariants := p.arrange()
	a := &variantAssignment{variant: cmp.Or(p.wanted, result.ModelVariant), graph: g, uses: graph.Distinct(p.step.Case.Name, g.Nodes), userVariants: userVariants}
	numbers := map[*op.Call]int{}
	for _, node := range g.Nodes {
		c := p.choose(node)
		if c.wanted {
			a.taken++
		}
		if _, seen := numbers[node.Call]; seen {
			continue
		}
		call, err := p.stepCall(a.uses[len(numbers)].Call, c)
		if err != nil {
			a.err = fmt.Errorf("node %s (%s): %w", node.Name, node.Operator.Name, err)
			return a
		}
		numbers[node.Call], a.Calls = len(a.Calls), append(a.Calls, call)
		if c.tuned {
			a.tuned++
		}
	}
	a.Schedule = graph.NewSchedule(p.step.Case, g, func(node op.Node) (int, *plan.Plan) { return numbers[node.Call], p.choose(node).plan })
	return a
}

// stepCall gives a call its plain variant however small it is, since most nodes are checked against that alone.
func (s *Session) stepCall(call *op.Call, c *choice) (protocol.StepCall, error) {
	if c.err != nil {
		return protocol.StepCall{}, c.err
	}
	call = c.plan.BoundsOf(call)
	references, err := s.references(call, !check.Small(call) || c.plan.Variant != manifest.Plain)
	return protocol.StepCall{Call: call, Plan: c.plan, References: references, Sanitizing: s.sanitizing(call, c.plan)}, err
}

// TunedCases replaces each step of a model by the distinct calls that it makes on this device, since those are what is tuned.
func (s *Session) TunedCases(calls []*op.Call) (cases []*op.Call) {
	seen := map[string]bool{}
	for _, call := range calls {
		if !call.IsModel() || call.Recording() != nil || plan.Fits(call, s.device()) != nil {
			cases = append(cases, call)
			continue
		}
		for _, use := range s.assign(call, "", nil).uses {
			if signature := use.Call.Case.Signature(); !seen[signature] {
				cases, seen[signature] = append(cases, use.Call), true
			}
		}
	}
	return cases
}
