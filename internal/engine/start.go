package engine

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/tensor"
)

// lineWords is the unit in which changes are counted, since memory moves no less than 32 bytes at once.
const lineWords = 8

// started is an output or a scratch buffer that each call must find with known contents.
type started struct {
	*slot
	Start  program.Start
	source *slot // nil if the start's Fill covers all of it
}

func (s started) command() *program.Command {
	sourceBytes := 0
	if s.source != nil {
		sourceBytes = s.source.Bytes()
	}
	return startCommand(s.Start, s.Bytes(), sourceBytes)
}

var startShader = sync.OnceValue(func() *program.Command {
	return harnessStep("start.wgsl", lineWords, program.Uniform, program.Read, program.ReadWrite, program.ReadWrite)
})

// The bindings of start.wgsl.
const startParams, startSource, startData, startChangedLines = 0, 1, 2, 3

// startCommand gives a tensor its start. What the source does not cover is poisoned.
func startCommand(start program.Start, bytes, sourceBytes int) *program.Command {
	words := (bytes + 3) / 4
	params := []uint32{check.Poison, check.Poison, uint32(words), uint32((sourceBytes + 3) / 4), flagWord(false)}
	copy(params, start.Fill)
	c := *startShader()
	c.Groups, c.Bindings = toolGroups(words), slices.Clone(c.Bindings)
	c.Bindings[startParams].Words, c.Bindings[startSource].Tensor, c.Bindings[startData].Tensor = params, start.From, start.Tensor
	return &c
}

// changedBytes is how much of a tensor differs from its start.
func (h *harness) changedBytes(s started) (int, error) {
	const counter = "changed lines"
	var held cleanup
	defer held.free()
	c := s.command()
	params := c.Bindings[startParams].Words
	params[len(params)-1], c.Bindings[startChangedLines].Tensor = flagWord(true), counter
	count := h.newSlot(&held, &casefile.Tensor{DType: tensor.Uint32}, 0)
	h.Run(h.bindCommand(&held, c, h.tools.start, slots{s.Start.Tensor: s.slot, s.Start.From: s.source, counter: count}))
	lines, err := gpu.Words(count.buffer.Read(0, 4))
	if err != nil {
		return 0, err
	}
	return min(4*lineWords*int(lines[0]), s.Bytes()), nil
}

// withOwnStart makes another instance that shares all buffers but the started ones.
func (h *harness) withOwnStart(held *cleanup, in *instance) (*instance, error) {
	own := maps.Clone(in.tensors)
	for _, s := range in.started {
		own[s.Name] = h.cloneSlot(held, s.slot)
	}
	return in.of.instantiate(held, own)
}

// startUse is what one call does to the tensors that have a start.
type startUse struct {
	// untouchedBytes need not move: what an output keeps of its start, and the input of one that keeps most of it.
	untouchedBytes int
	// repeatable says that a call can follow another with nothing restored, and does the same work then.
	repeatable bool
}

// studyStart finds a kernel repeatable if it leaves its scratch as it found it, changes only a small part of
// each output, and gives the same results a second time. Such is a cache append, which takes far less time than
// restoring its cache. A sort in place also gives the same results again, but with less work.
func (h *harness) studyStart(in *instance, outputs []*slot) (startUse, error) {
	use := startUse{repeatable: true}
	h.Run(in.call()...)
	for _, s := range in.started {
		changed, err := h.changedBytes(s)
		if err != nil {
			return use, err
		}
		if !slices.Contains(outputs, s.slot) {
			use.repeatable = use.repeatable && changed == 0
			continue
		}
		use.untouchedBytes += s.Bytes() - changed
		if 2*changed > s.Bytes() {
			use.repeatable = false
		} else if s.source != nil {
			use.untouchedBytes += s.source.Bytes()
		}
	}
	if !use.repeatable {
		return use, nil
	}
	first, errFirst := h.digestAll(outputs)
	for _, output := range outputs {
		if !slices.ContainsFunc(in.started, func(s started) bool { return s.slot == output }) {
			h.poison(check.Poison, output)
		}
	}
	h.Run(in.steps...)
	second, errSecond := h.digestAll(outputs)
	use.repeatable = first == second
	return use, cmp.Or(errFirst, errSecond)
}

// leastBytes takes what need not move from the operator's count, if that has every tensor whole.
// An operator that counts less already knows what is done in place.
func (use startUse) leastBytes(call *op.Call) float64 {
	whole := 0
	for _, t := range slices.Concat(call.Case.Inputs, call.Case.Outputs) {
		if !slices.Contains(call.Unread, t.Name) {
			whole += t.Bytes()
		}
	}
	if call.Bytes != float64(whole) {
		return call.Bytes
	}
	return float64(max(whole-use.untouchedBytes, 0))
}
