package engine

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/wgsl/syntax"
)

// mostTurns is how many turns lavapipe lets all the loops of one thread take together. It then ends them, and reports nothing.
const mostTurns = 65535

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

// isCut reports whether the device cuts a program's loops short on the present data. It runs a copy, into outputs of its own.
func (o *operands) isCut(p *program.Program) bool {
	if !o.cutsLoops() {
		return false
	}
	var held cleanup
	defer held.free()
	var flag []uint64
	// A copy that cannot run, for want of one more binding, tells nothing.
	err := o.Catch(func() error {
		probing := o.compile(withLoopProbe(p))
		if _, err := probing.ready(); err != nil {
			return err
		}
		in, _, err := o.bindApart(&held, probing, o.call, o.tensors)
		if err != nil {
			return err
		}
		o.Run(in.call()...)
		flag, err = o.elements(in.scratch[len(in.scratch)-1], []int{0})
		return err
	})
	return err == nil && flag[0] == 1
}

// withLoopProbe copies a program, with a last scratch tensor that becomes 1 if a thread ends with no turns left.
// Counting the turns would not do, since the compiler unrolls some loops, and those take none.
func withLoopProbe(p *program.Program) *program.Program {
	const flag = "wgslbench_cut"
	probing := *p
	probing.Scratch = append(slices.Clip(p.Scratch), casefile.Tensor{Name: flag, DType: tensor.Uint32, Shape: tensor.Shape{2}})
	steps := p.AllSteps()
	for i := range steps {
		step, slot := &steps[i], 0
		if !step.IsDispatch() {
			continue
		}
		for _, b := range step.Bindings {
			slot = max(slot, b.Index+1)
		}
		step.Bindings = append(slices.Clip(step.Bindings), program.Binding{Index: slot, Access: program.ReadWrite, Tensor: flag})
		step.Code = endingWith(step.Code, "wgslbench_probeLoops();") + harnessStep("probe_loops.wgsl", slot).Code
	}
	probing.Prepare, probing.Steps = steps[:len(p.Prepare)], steps[len(p.Prepare):]
	return &probing
}

// endingWith makes each entry point end with a statement, however it returns: its body becomes a function that it calls first.
func endingWith(code, statement string) string {
	tokens := slices.DeleteFunc(syntax.Scan(code), func(t syntax.Token) bool { return t.Kind == syntax.Comment })
	var out strings.Builder
	header, inEntry, afterAt := "", false, false
	for _, token := range tokens {
		inEntry = inEntry || afterAt && token.Text == "compute"
		afterAt = token.Text == "@" || afterAt && token.Kind == syntax.Space
		switch {
		case inEntry && token.Text == "{":
			signature := attribute.ReplaceAllString(header[fnKeyword.FindStringIndex(header)[1]:], "")
			name, _, _ := strings.Cut(signature, "(")
			arguments := strings.ReplaceAll(strings.Join(parameter.FindAllString(signature, -1), ","), ":", "")
			fmt.Fprintf(&out, "{ wgslbench_%s(%s); %s }\nfn wgslbench_%s", name, arguments, statement, signature)
			header, inEntry = "", false
		case inEntry:
			header += token.Text
		}
		out.WriteString(token.Text)
	}
	return out.String()
}

// The parts of an entry point's header.
var (
	fnKeyword = regexp.MustCompile(`\bfn\s+`)
	attribute = regexp.MustCompile(`@\s*builtin\s*\([^)]*\)`)
	parameter = regexp.MustCompile(`[\pL\pN_]+\s*:`)
)
