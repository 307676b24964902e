package engine

import (
	"math"
	"testing"

	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/tensor/gen"
)

func (r *rig) expectOneDispatchTime(o protocol.Outcome) {
	r.Helper()
	if r.expect(o, "pass"); math.Abs(o.MedianUs-dispatchNs/1e3) > 0.01 {
		r.Errorf("the time is %g µs, where the kernel's one dispatch takes %g", o.MedianUs, dispatchNs/1e3)
	}
}

// Without its counter restored, such a kernel would find no work, and be timed for none.
func TestEveryTimedCallFindsItsStart(t *testing.T) {
	for _, cold := range []bool{false, true} {
		r := newRig(t, small)
		idle := 0
		queue := r.plan("queue", func(b []words) {
			if b[3][0]++; b[3][0] > 1 {
				idle++
				return
			}
			for i := range r.count() {
				b[2].set(i, b[2].at(i)+b[1].at(i))
			}
		})
		queue.Start = []program.Start{{Tensor: "c", From: "a"}, {Tensor: "scratch", Fill: []uint32{0, 0}}}
		o := r.run(protocol.Task{Timed: true, Cold: cold, Candidates: candidates(queue)})[0]
		if r.expectOneDispatchTime(o); idle > 0 || o.Sampling.Calls < 2 || o.LeastBytes != nil {
			t.Errorf("cold %v: %d calls found no work; sampled %+v, with least bytes %v", cold, idle, o.Sampling, o.LeastBytes)
		}
	}
}

func TestAnAppendCountsOnlyWhatMoves(t *testing.T) {
	r := newRig(t, small)
	row := small.Last()
	onlyFirstRow := gen.Elements(func(i int) uint64 { return uint64(math.Float32bits(float32(max(row-i, 0)))) })
	b := r.call.Case.Tensor("b")
	b.Data = &gen.Spec{Kind: gen.Values, Packed: onlyFirstRow.Pack(b.DType, 0, r.count())}
	appends := r.plan("appends", func(b []words) {
		for i := range row {
			b[2].set(i, b[0].at(i)+b[1].at(i))
		}
	})
	appends.Start, appends.Scratch[0].Shape = []program.Start{{Tensor: "c", From: "a"}}, []int{0}
	o := r.run(protocol.Task{Timed: true, Candidates: candidates(appends)})[0]
	r.expectOneDispatchTime(o)
	if want := float64(b.Bytes() + 4*row); o.LeastBytes == nil || *o.LeastBytes != want || o.Sampling.Copies != 0 {
		t.Errorf("got %+v; want %g bytes, and one set of buffers", o, want)
	}
}

func TestStepsAddUpToTheCall(t *testing.T) {
	r := newRig(t, small)
	p := r.plan("twice", r.add())
	p.Steps = append(p.Steps, p.Steps[0])
	o := r.run(protocol.Task{Timed: true, Candidates: candidates(p)})[0]
	if len(o.StepsUs) != 2 || math.Abs(o.StepsUs[0]-dispatchNs/1e3) > 0.01 || math.Abs(o.StepsUs[0]+o.StepsUs[1]-o.MedianUs) > 0.01 {
		t.Errorf("the steps take %v of %g µs", o.StepsUs, o.MedianUs)
	}
}
