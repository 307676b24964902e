package engine

import (
	"encoding/binary"
	"errors"
	"fmt"

	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/result"
)

// setGuards changes what follows the end of every input.
func (t *trial) setGuards(guard check.Guard) error {
	t.guard = guard
	for _, s := range t.inputs {
		s.guard = guard.Word(s.DType)
		writeGuard(s, t.files)
	}
	return t.files.err
}

// writeGuard writes an input's guard words, and the part of its last word that holds no element.
func writeGuard(s *slot, f *files) {
	wholeWords := s.Count() * s.DType.Bits() / 32
	var data []byte
	for len(data) < s.buffer.Size()-4*wholeWords {
		data = binary.LittleEndian.AppendUint32(data, s.guard)
	}
	if first := wholeWords * 32 / s.DType.Bits(); first < s.Count() {
		last := f.chunk(s.Tensor, first, s.Count())
		for i := range s.Count() - first {
			s.DType.Put(data, i, s.DType.Get(last, i))
		}
	}
	if len(data) > 0 {
		s.buffer.Write(4*wholeWords, data)
	}
}

// verifyAgain judges a call after the first. If a kernel that failed it passes with NaN guards, and fails
// once more with the present ones, the failure says that it reads past an input's end.
func (t *trial) verifyAgain(c *candidate, later bool) error {
	_, err := t.verify(c, c.instance, later)
	failure, wrong := errors.AsType[*result.Failure](err)
	if guard := t.guard; wrong && guard != check.NaNGuard {
		passesWith := func(guard check.Guard) bool { return t.setGuards(guard) == nil && t.callAfresh(c) == nil }
		if withNaN, withGuard := passesWith(check.NaNGuard), passesWith(guard); withNaN && !withGuard {
			failure.When = fmt.Sprintf("when %s follows each input, so the kernel reads past an input's end", guard)
		}
	}
	return err
}
