package runner_test

import (
	"fmt"
	"testing"

	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
)

func TestComingCasesAreCompiledOnceAndOnlyOnAGPU(t *testing.T) {
	for _, software := range []bool{false, true} {
		e, s, call := script(t, "")
		s.File.Environment.Software = software
		var calls []*op.Call
		for range protocol.TasksAhead + 2 {
			calls = append(calls, new(*call))
		}
		for i, want := range []int{protocol.TasksAhead, 1, 0} {
			if software {
				want = 0
			}
			s.Expect(calls[i+1:])
			if _, err := s.Run(t.Context(), calls[i]); err != nil || len(e.lastTask.Ahead) != want {
				t.Errorf("software %v, case %d: %d steps ahead, want %d; error %v", software, i, len(e.lastTask.Ahead), want, err)
			}
		}
	}
}

func TestACrashWhileCompilingAheadIsNotTheKernels(t *testing.T) {
	e, s, call := script(t, "", "flaky")
	s.Expect([]*op.Call{new(*call)})
	entries, err := s.Run(t.Context(), call)
	if err != nil || entries[0].Status != result.Pass || e.lastTask.Ahead != nil {
		t.Errorf("got %s with error %v, and %d steps ahead on the second try", verdicts(entries), err, len(e.lastTask.Ahead))
	}
}

func TestManyVariantsAreNotAllCompiledAhead(t *testing.T) {
	var variants []string
	for i := range 20 {
		variants = append(variants, fmt.Sprint("v", i))
	}
	e, s, call := script(t, result.AllVariants, variants...)
	s.Expect([]*op.Call{new(*call), new(*call)})
	if _, err := s.Run(t.Context(), call); err != nil || len(e.lastTask.Ahead) != 16 {
		t.Errorf("%d steps ahead, with error %v", len(e.lastTask.Ahead), err)
	}
}
