package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/graph"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/tensor"
)

// timedStep is a way on the buffers that its program plans.
type timedStep struct {
	buffers []*slot
	// before runs once: the calls on weights alone, and what prepares weights or starts scratch.
	before gpu.Program
	// launches has the dispatches of each launch in the step, and all has them in one list.
	launches []gpu.Program
	all      gpu.Program
	// costs has a rough time of each of those, by which long steps are cut into submissions.
	costs []float64
}

// home is the buffer in which the timed step has a tensor.
func (j *modelJob) home(w *way, name string) *slot {
	if buffer, ok := w.BufferOf[name]; ok {
		return w.step.buffers[buffer]
	}
	return j.sources[cmp.Or(w.InPlace[name], name)]
}

func (j *modelJob) buildStep(w *way) error {
	w.step = &timedStep{}
	for _, bytes := range w.Buffers {
		w.step.buffers = append(w.step.buffers, j.newSlot(&j.held, &casefile.Tensor{DType: tensor.Uint8, Shape: tensor.Shape{bytes}}, outputGuard))
		w.Model.GPUBytes += bytes
	}
	for _, s := range j.sources {
		w.Model.GPUBytes += s.Bytes()
	}
	for _, l := range w.Launches {
		before, dispatches, err := j.bindLaunch(w, l)
		if err != nil {
			return err
		}
		if l.Once {
			before, dispatches = append(before, dispatches...), nil
		}
		w.step.before, w.step.launches = append(w.step.before, before...), append(w.step.launches, dispatches)
	}
	w.step.all = slices.Concat(w.step.launches...)
	w.Model.Dispatches = len(w.step.all)
	return nil
}

// bindLaunch gives what a launch does once beforehand, and what it does in every step.
// Unlike a case's time, the step's includes every start that a real runtime would have to restore.
func (j *modelJob) bindLaunch(w *way, l graph.Launch) (before, each gpu.Program, err error) {
	c, k, tensors := w.Calls[l.Call].Case, *w.kernels[l.Call], slots{}
	for _, t := range slices.Concat(c.Inputs, c.Outputs, k.plan.Scratch) {
		tensors[t.Name] = j.home(w, l.Tensors[t.Name].Tensor).seenAs(&t)
	}
	k.steps = withOffsets(k.steps, l, tensors)
	in, err := k.instantiate(&j.held, tensors)
	if err != nil {
		return nil, nil, err
	}
	if l.PrepareOnce {
		before = in.prepare
	} else {
		each = in.prepare
	}
	for i, s := range in.started {
		switch _, inPlace := w.InPlace[l.Tensors[s.Name].Tensor]; {
		case inPlace:
		case c.Tensor(s.Name) == nil && w.keepsScratch[l.Call]:
			before = append(before, in.restore[i])
		default:
			each = append(each, in.restore[i])
		}
	}
	return before, append(each, in.steps...), nil
}

// withOffsets moves the bindings of views to where those lie in their buffers.
func withOffsets(steps []program.Command, l graph.Launch, tensors slots) []program.Command {
	steps = slices.Clone(steps)
	for i := range steps {
		steps[i].Bindings = slices.Clone(steps[i].Bindings)
		for n, b := range steps[i].Bindings {
			if offset := l.Tensors[b.Tensor].Offset; offset > 0 {
				if b.Exact {
					b.Size = cmp.Or(b.Size, 4*tensors[b.Tensor].words()-b.Offset)
				}
				b.Offset += offset
				steps[i].Bindings[n] = b
			}
		}
	}
	return steps
}

// restoreSources loads again the inputs that any way's step writes over.
func (j *modelJob) restoreSources() error {
	done := map[string]bool{}
	for _, w := range j.Ways {
		for _, name := range w.InPlace {
			if s := j.sources[name]; s != nil && !done[name] {
				if err := j.load(s, j.files); err != nil {
					return err
				}
			}
			done[name] = true
		}
	}
	return nil
}

// beginStep leaves nothing of an earlier step, so that no call can pass on what it wrote then.
func (j *modelJob) beginStep(w *way) error {
	j.poison(check.Poison, w.step.buffers...)
	j.runSingly(w.step.before)
	return j.restoreSources()
}

// checkStep runs the step as it is timed, and wants the very outputs of the checked one.
func (j *modelJob) checkStep(w *way) (err error) {
	if err := j.beginStep(w); err != nil {
		return err
	}
	if w.step.costs == nil {
		w.step.costs, err = j.runCautiously(w.step.all)
	} else {
		for _, submission := range cut(w.step.all, w.step.costs) {
			j.Run(submission...)
		}
	}
	if err == nil {
		err = j.compareOutputs(w, func(tensor.DType) casefile.Tolerance { return casefile.Tolerance{} })
	}
	if _, differs := errors.AsType[*result.Failure](err); differs {
		err = j.explainDifference(w, err)
	}
	return cmp.Or(err, j.restoreSources())
}

const differsWhenTimed = "of the timed step differ from the checked one's"

func (j *modelJob) compareOutputs(w *way, allowed func(tensor.DType) casefile.Tolerance) error {
	v := &verifier{trial: j.bareTrial()}
	for i := range j.Case.Outputs {
		t := &j.Case.Outputs[i]
		got := j.home(w, w.Results[t.Name].Tensor).seenAs(t)
		if err := v.differences(got, w.checked[t.Name], check.Rule{DType: t.DType, Tolerance: allowed(t.DType)}, differsWhenTimed); err != nil {
			return err
		}
	}
	return nil
}

// orderTolerance is what a whole model's outputs may move by when atomics change the order of a sum.
func orderTolerance(t tensor.DType) casefile.Tolerance {
	if t == tensor.Float16 {
		return casefile.Tolerance{Abs: 0.02, Rel: 0.01}
	}
	return casefile.Tolerance{Abs: 1e-4, Rel: 1e-4}
}

// explainDifference runs both steps side by side, and blames the first node at which they part.
// Only a kernel that uses atomics may vary from run to run, and the model's outputs must then stay close.
func (j *modelJob) explainDifference(w *way, atOutputs error) error {
	nearly := j.compareOutputs(w, orderTolerance)
	if err := j.beginStep(w); err != nil {
		return err
	}
	var held cleanup
	defer held.free()
	v := &verifier{trial: j.bareTrial()}
	_, err := j.runNodes(w, &held, func(node ranNode) error {
		j.Run(w.step.launches[node.launch]...)
		for _, want := range node.outputs {
			got := j.home(w, w.Launches[node.launch].Tensors[want.Name].Tensor).seenAs(want.Tensor)
			if err := v.differences(got, want, check.Rule{DType: want.DType}, differsWhenTimed); err != nil {
				return err
			}
		}
		return nil
	})
	at, found := errors.AsType[nodeError](err)
	if !found {
		return atOutputs
	}
	l := w.Launches[at.launch]
	usesAtomics := slices.ContainsFunc(w.kernels[l.Call].steps, func(s program.Command) bool {
		return strings.Contains(s.Code, "atomicAdd") || strings.Contains(s.Code, "atomicCompareExchangeWeak")
	})
	if _, wrong := errors.AsType[*result.Failure](err); !wrong || !usesAtomics || nearly != nil {
		return err
	}
	if note := fmt.Sprintf("node %s varies from run to run, so the timed step gave nearly, and not exactly, the checked outputs", l.Name); !slices.Contains(w.Notes, note) {
		w.Notes = append(w.Notes, note)
	}
	return nil
}
