package engine

import (
	"fmt"
	"slices"
	"strings"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/wgsl"
)

// mostTurns is how many turns lavapipe lets all the loops of one thread take together. It then ends them, and reports nothing.
const mostTurns = 65535

// loopsAreCut is the end of a message that begins with a kernel's name.
const loopsAreCut = "has a thread whose loops take over 65,535 turns, and this adapter (lavapipe) silently ends them there"

// cutsLoops reports whether the device ends long loops early.
func (h *harness) cutsLoops() bool {
	if h.loopsCut == nil {
		h.loopsCut = new(h.Info.Software && h.turnsTaken(2*mostTurns) <= mostTurns)
	}
	return *h.loopsCut
}

// turnsTaken runs a loop of the given length, and says how many turns it took. It says all of them if it could not tell.
func (h *harness) turnsTaken(turns uint32) uint32 {
	var held cleanup
	defer held.free()
	probe := h.Compile(harnessStep("turns.wgsl", 0, program.Uniform, program.ReadWrite))
	if probe.Wait() != nil {
		return turns
	}
	taken := held.keep(h.NewBuffer(8))
	h.Run(dispatchOn(probe, [3]int{1, 1, 1}, held.keep(h.NewWords([]uint32{turns})), taken))
	words, err := gpu.Words(taken.Read(0, 4))
	if err != nil {
		return turns
	}
	return words[0]
}

// isCut reports whether the device cuts a kernel's loops short on the trial's data. It runs a copy that counts their turns.
func (t *trial) isCut(k kernel) bool {
	planned, ok := k.(*planKernel)
	if !ok || !t.cutsLoops() {
		return false
	}
	var held cleanup
	defer held.free()
	var flag []uint64
	// A copy that cannot run, for want of one more binding, tells nothing.
	err := t.Catch(func() error {
		counting := t.compile(countingTurns(planned.plan))
		if _, err := counting.ready(); err != nil {
			return err
		}
		in, err := counting.bind(&held, t.tensors)
		if err != nil {
			return err
		}
		t.Run(in.program...)
		flag, err = t.elements(in.scratch[len(in.scratch)-1], []int{0})
		return err
	})
	return err == nil && flag[0] == 1
}

// countingTurns copies a plan, with a last scratch tensor that becomes 1 if a thread's loops come near to mostTurns.
func countingTurns(p *plan.Plan) *plan.Plan {
	const flag = "wgslbench_cut"
	counting := *p
	counting.Scratch = append(slices.Clip(p.Scratch), casefile.Tensor{Name: flag, DType: tensor.Uint32, Shape: tensor.Shape{1}})
	steps := p.AllSteps()
	for i := range steps {
		step, slot := &steps[i], 0
		for _, b := range step.Bindings {
			slot = max(slot, b.Index+1)
		}
		step.Bindings = append(slices.Clip(step.Bindings), program.Binding{Index: slot, Access: program.ReadWrite, Tensor: flag})
		step.Code = withTurnsCounted(step.Code) + harnessStep("count_turns.wgsl", struct{ Binding, Most int }{slot, mostTurns}).Code
	}
	counting.Prepare, counting.Steps = steps[:len(p.Prepare)], steps[len(p.Prepare):]
	return &counting
}

// withTurnsCounted counts at the start of each loop's body, and once before it, since leaving a loop takes a turn too.
func withTurnsCounted(code string) string {
	const count = " wgslbench_countTurn(); "
	var counted strings.Builder
	inHeader := false
	for _, token := range wgsl.Scan(code) {
		switch {
		case token.Kind == wgsl.Name && slices.Contains([]string{"for", "while", "loop"}, token.Text):
			inHeader = true
			fmt.Fprint(&counted, count, token.Text)
		case token.Kind == wgsl.Symbol && token.Text == "{" && inHeader:
			inHeader = false
			fmt.Fprint(&counted, token.Text, count)
		default:
			counted.WriteString(token.Text)
		}
	}
	return counted.String()
}

// dropCutReference leaves the trial without plain if the device cut its loops short. Where there
// is a float64 reference, that would have shown plain to be wrong. Few elements take few turns.
func (t *trial) dropCutReference() {
	const fewElements = 1 << 12
	elements := 0
	for _, s := range t.tensors {
		elements += s.Count()
	}
	if t.plain != nil && (t.truth == nil || t.plainFault != nil) && elements > fewElements && t.isCut(t.reference) {
		t.reference, t.plain, t.plainFault, t.plainIsCut = nil, nil, nil, true
	}
}
