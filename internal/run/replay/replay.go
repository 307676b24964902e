// Package replay runs the very shaders of an earlier result again, so that only the browser differs.
package replay

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/graph"
	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/recording"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/run/runner"
)

// Script is what an earlier run ran.
type Script struct {
	Calls   []*op.Call
	entries map[string][]*result.Entry // by OP/NAME
	device  device.Info                // the one that they were planned for
}

// Load takes the cases from a result file, with the entries that keep accepts. The library gives only the operators'
// contracts and references, and none of the shaders under test. A file has no graph, so the steps of its models
// must be built anew and given here; one that is not becomes a skip.
func Load(f *result.File, lib *library.Library, keep func(*result.Entry) bool, steps ...*op.Call) (*Script, error) {
	s := &Script{entries: map[string][]*result.Entry{}, device: f.Environment.Info}
	planned := false
	for _, e := range f.Entries() {
		if e.Peer || e.Idle || !keep(e) {
			continue
		}
		if s.entries[e.ID()] == nil {
			call, err := callOf(e, f.Definitions[e.ID()], lib, steps)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", e.ID(), err)
			}
			s.Calls = append(s.Calls, call)
		}
		if !intact(e) {
			return nil, fmt.Errorf("%s %s: the shaders do not match their hash, so the file was changed", e.ID(), e.Variant)
		}
		s.entries[e.ID()] = append(s.entries[e.ID()], e)
		planned = planned || e.Plan != nil || e.Model != nil
	}
	if !planned {
		return nil, errors.New("it has no shaders to run, or none of the variant asked for")
	}
	return s, nil
}

func intact(e *result.Entry) bool {
	if e.Model == nil {
		return e.Plan == nil || e.Plan.Hash() == e.ShaderHash
	}
	return !slices.ContainsFunc(e.Model.Calls, func(c result.ModelCall) bool { return c.Plan == nil || c.Plan.Hash() != c.ShaderHash })
}

func callOf(e *result.Entry, d result.Definition, lib *library.Library, steps []*op.Call) (*op.Call, error) {
	if !e.OfModel() && e.Op != graph.ModelOp && e.Op != recording.Op {
		return bind(e, d, lib)
	}
	if i := slices.IndexFunc(steps, func(step *op.Call) bool { return step.IsModel() && step.Case.ID() == e.ID() }); i >= 0 {
		return steps[i], nil
	}
	absent := &casefile.Case{Op: e.Op, Name: e.Case, Unsupported: "its model is not where it was, or the result file does not say where that is"}
	if e.Op == recording.Op {
		absent.Unsupported = "a recording has its own shaders, so give its folder as a PATH, with no --replay"
	}
	if d.Case != nil {
		absent.Preset = d.Case.Preset
	}
	return &op.Call{Case: absent}, nil
}

func bind(e *result.Entry, d result.Definition, lib *library.Library) (*op.Call, error) {
	c, o := d.Case, lib.Find(e.Op)
	if check := e.Check; d.Origin == "" && e.Status == result.Pass && check != nil && check.Float64Elements == 0 && check.PlainElements > 0 {
		d.Origin = result.UserDefined // in older files, only a built-in operator was checked in float64
	}
	switch {
	case c == nil || c.ID() != e.ID():
		return nil, errors.New(`the file lacks the case's entry under "definitions"`)
	case o == nil || o.IsBuiltin() && d.Origin == result.UserDefined:
		return nil, fmt.Errorf("this %s is not built in: give the folder that defines it with --kernels, which is needed to check the results", e.Op)
	case lib.Hides(e.Op) && d.Origin == result.Builtin:
		return nil, fmt.Errorf("it ran the built-in %s, which a folder of --kernels hides", e.Op)
	}
	for _, t := range slices.Concat(c.Inputs, c.Outputs) {
		if !sound(&t) {
			return nil, fmt.Errorf("the tensor %s is damaged", t.Name)
		}
	}
	call, faults := o.Bind(c)
	if call == nil {
		return nil, fmt.Errorf("%s no longer accepts the case: %s", o.Name, faults[0].Message)
	}
	return call, nil
}

// sound reports whether every element of a stored tensor can be computed.
func sound(t *casefile.Tensor) bool {
	isShape := t.Shape.Fits() && !slices.ContainsFunc(t.Shape, func(size int) bool { return size < 0 })
	return t.DType != 0 && isShape && (t.Data == nil || t.Count() == 0 || t.Data.Sound(t.DType, t.Count()))
}

// Run is a job's step: it replays a case in a session.
func (s *Script) Run(ctx context.Context, session *runner.Session, call *op.Call) ([]result.Entry, error) {
	return session.Replay(ctx, call, s.entries[call.Case.ID()], s.device)
}
