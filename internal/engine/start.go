package engine

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/program"
)

// lineWords is the unit in which changes are counted, since memory moves no less than 32 bytes at once.
const lineWords = 8

// started is an output or a scratch buffer that each call must find with known contents.
type started struct {
	*slot
	source  *slot // nil if the pattern fills all of it
	pattern [2]uint32
}

func findStarted(starts []program.Start, tensors slots) ([]started, error) {
	var list []started
	for _, start := range starts {
		s := started{slot: tensors[start.Tensor], source: tensors[start.From], pattern: [2]uint32{check.Poison, check.Poison}}
		if s.slot == nil || s.source == nil && start.From != "" {
			return nil, fmt.Errorf("the start of %q names a tensor that the case does not have", start.Tensor)
		}
		copy(s.pattern[:], start.Fill)
		list = append(list, s)
	}
	return list, nil
}

// startDispatch restores a tensor or, if counting, adds the lines that have changed to the buffer that it returns.
func (h *harness) startDispatch(held *cleanup, s started, counting bool) (gpu.Command, gpu.Buffer) {
	params := []uint32{s.pattern[0], s.pattern[1], uint32(s.words()), 0, 0}
	source, count := held.keep(h.NewBuffer(4)), held.keep(h.NewBuffer(4))
	if s.source != nil {
		source, params[3] = s.source.buffer, uint32(s.source.words())
	}
	if counting {
		params[4] = 1
	}
	return h.toolDispatch(held, h.tools.start, s.words(), params, source, s.buffer, count), count
}

// restoring is the program that gives tensors their start.
func (h *harness) restoring(held *cleanup, list []started) (program gpu.Program) {
	for _, s := range list {
		dispatch, _ := h.startDispatch(held, s, false)
		program = append(program, dispatch)
	}
	return program
}

// changedBytes is how much of a tensor differs from its start.
func (h *harness) changedBytes(s started) (int, error) {
	var held cleanup
	defer held.free()
	dispatch, count := h.startDispatch(&held, s, true)
	h.Run(dispatch)
	lines, err := gpu.Words(count.Read(0, 4))
	if err != nil {
		return 0, err
	}
	return min(4*lineWords*int(lines[0]), s.Bytes()), nil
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
func (t *trial) studyStart(in *instance) (startUse, error) {
	use := startUse{repeatable: true}
	t.Run(in.program...)
	for _, s := range in.started {
		changed, err := t.changedBytes(s)
		if err != nil {
			return use, err
		}
		if !slices.Contains(t.outputs, s.slot) {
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
	first, errFirst := t.outputDigests()
	for _, output := range t.outputs {
		if !slices.ContainsFunc(in.started, func(s started) bool { return s.slot == output }) {
			t.poison(check.Poison, output)
		}
	}
	t.Run(in.steps...)
	second, errSecond := t.outputDigests()
	use.repeatable = bytes.Equal(first, second)
	return use, cmp.Or(errFirst, errSecond)
}

func (t *trial) outputDigests() (digests []byte, err error) {
	for _, s := range t.outputs {
		digest, err := t.digest(s)
		if err != nil {
			return nil, err
		}
		digests = append(digests, digest...)
	}
	return digests, nil
}

// leastBytes takes what need not move from the operator's count, if that has every tensor whole.
// An operator that counts less already knows what is done in place.
func (t *trial) leastBytes(use startUse) float64 {
	whole := 0
	for _, tensor := range slices.Concat(t.call.Case.Inputs, t.call.Case.Outputs) {
		if !slices.Contains(t.call.Unread, tensor.Name) {
			whole += tensor.Bytes()
		}
	}
	if t.call.Bytes != float64(whole) {
		return t.call.Bytes
	}
	return float64(max(whole-use.untouchedBytes, 0))
}
