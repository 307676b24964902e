package engine

import (
	"encoding/binary"
	"errors"
	"hash/fnv"
	"math"
	"time"

	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/engine/timing"
	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/tensor/gen"
)

// words is a binding as a fake shader sees it. Tensors have 32-bit elements.
type words []uint32

func (w words) at(i int) float32         { return math.Float32frombits(w[i]) }
func (w words) set(i int, value float32) { w[i] = math.Float32bits(value) }

// shader is a Go function that stands for WGSL. It gets its bindings in order.
type shader func(b []words)

// dispatchNs is what any dispatch takes on the fake device.
const dispatchNs = 250e3

// fake is a browser and its device. It finds a step's shader by the step's name.
type fake struct {
	shaders  map[string]shader
	compiled map[string]int
	// peer is what a session dispatches, with the inputs and then the outputs as its bindings.
	peer  shader
	bytes int
	lost  error
}

func newFake() *fake {
	return &fake{compiled: map[string]int{}, shaders: map[string]shader{
		"fill.wgsl": unlessSweep(fakeFill), "digest.wgsl": unlessSweep(fakeDigest), "start.wgsl": fakeStart,
		"pick.wgsl": fakePick, "compare.wgsl": fakeCompare, "fma.wgsl": func([]words) {},
	}}
}

func (f *fake) Open(gpu.Options) (gpu.Device, error)   { return f, nil }
func (f *fake) UserAgent() string                      { return "fake" }
func (f *fake) Threads() int                           { return 3 }
func (f *fake) HeapBytes() int                         { return 1 }
func (f *fake) Fetch(string, int, int) ([]byte, error) { return nil, errors.ErrUnsupported }
func (f *fake) Allocated() (now, peak int)             { return f.bytes, 0 }
func (f *fake) Idle() error                            { return f.lost }
func (f *fake) Catch(work func() error) error          { return work() }
func (f *fake) Lost() error                            { return f.lost }
func (f *fake) Close()                                 {}

func (f *fake) NewSession(string, gpu.Device, gpu.SessionModel) (gpu.Session, error) { return f, nil }
func (f *fake) Compute(_, _ []gpu.Tensor) error                                      { return errors.ErrUnsupported }

func (f *fake) Record(inputs, outputs []gpu.Tensor) (gpu.Recording, error) {
	f.shaders["peer"] = f.peer
	step, recording := program.Command{Shader: "peer", Code: "peer"}, gpu.Recording{Buffers: map[string]gpu.Buffer{}}
	for i, t := range append(inputs, outputs...) {
		name := "recorded " + t.Name
		step.Bindings, recording.Buffers[name] = append(step.Bindings, program.Binding{Index: i, Tensor: name}), t.Buffer
	}
	recording.Steps = []program.Command{step}
	return recording, nil
}

func (f *fake) Describe() device.Info {
	info := device.Baseline()
	info.Software = true
	return info
}

func (f *fake) Compile(step *program.Command) gpu.Pipeline {
	f.compiled[step.Shader]++
	return f.shaders[step.Shader]
}

func (s shader) CompileTime() time.Duration { return time.Millisecond }

func (s shader) Wait() error {
	if s == nil {
		return &gpu.CompileError{Messages: []gpu.Message{{Line: 7, Text: "no such shader"}}}
	}
	return nil
}

func wordsOf(r gpu.Resource) words { return r.Buffer.(*fakeBuffer).words[r.Offset/4:][:r.Size/4] }

func (s shader) Bind(resources ...gpu.Resource) gpu.BoundPipeline {
	var bindings []words
	for _, r := range resources {
		bindings = append(bindings, wordsOf(r))
	}
	return func() { s(bindings) }
}

func (f *fake) Run(commands ...gpu.Command) {
	for _, command := range commands {
		switch c := command.(type) {
		case *gpu.Dispatch:
			c.Pipeline.(func())()
		case gpu.Copy:
			copy(wordsOf(c.To), wordsOf(c.From))
		case gpu.Clear:
			clear(wordsOf(c.Resource))
		}
	}
}

func (f *fake) TimeHost(program gpu.Program) time.Duration {
	f.Run(program...)
	return time.Duration(len(program)) * time.Microsecond
}

func (f *fake) Time(passes []gpu.Pass) (batch timing.Batch, _ error) {
	now := uint64(1)
	for i, pass := range passes {
		begin := now
		for _, call := range pass.Calls {
			f.Run(call...)
			now += dispatchNs * uint64(len(call))
		}
		if now += uint64(i % 2); pass.Timed { // uneven, so that the timer's step is seen to be fine
			batch.Stamps = append(batch.Stamps, timing.Stamps{Begin: begin, End: now})
		}
	}
	batch.Wall = time.Duration(now) + 100*time.Microsecond
	return batch, f.lost
}

type fakeBuffer struct {
	device *fake
	words  words
}

func (f *fake) NewBuffer(size int) gpu.Buffer { return f.NewWords(make([]uint32, size/4)) }

func (f *fake) NewWords(w []uint32) gpu.Buffer {
	f.bytes += 4 * len(w)
	return &fakeBuffer{f, w}
}

func (b *fakeBuffer) Size() int { return 4 * len(b.words) }
func (b *fakeBuffer) Destroy()  { b.device.bytes -= b.Size() }

func (b *fakeBuffer) Write(offset int, data []byte) {
	for i := 0; i < len(data); i += 4 {
		b.words[(offset+i)/4] = binary.LittleEndian.Uint32(data[i:])
	}
}

type reading []byte

func (r reading) Wait() ([]byte, error) { return r, nil }

func (b *fakeBuffer) Read(offset, size int) gpu.Reading { return b.words[offset/4:][:size/4].bytes() }

func (w words) bytes() (data reading) {
	for _, word := range w {
		data = binary.LittleEndian.AppendUint32(data, word)
	}
	return data
}

// The harness's own shaders follow. Each takes the bindings and parameters of its file in shaders/.

// unlessSweep spares the time of the large buffer with which a cold run empties the cache.
func unlessSweep(s shader) shader {
	return func(b []words) {
		if len(b[1]) < 1<<20 {
			s(b)
		}
	}
}

func fakeFill(b []words) {
	var recipe gen.Recipe
	if _, err := binary.Decode(b[0].bytes(), binary.LittleEndian, &recipe); err != nil {
		panic(err)
	}
	count, guard := b[0][len(b[0])-3], b[0][len(b[0])-1]
	for i := range b[1] {
		if b[1][i] = guard; uint32(i) < count {
			b[1][i] = recipe.Element(uint32(i))
		}
	}
}

func fakeStart(b []words) {
	pattern, count, copied, counting := b[0][:2], int(b[0][2]), int(b[0][3]), b[0][4] != 0
	changed := map[int]bool{}
	for i := range count {
		want := pattern[i%2]
		if i < copied {
			want = b[1][i]
		}
		if !counting {
			b[2][i] = want
		} else if b[2][i] != want {
			changed[i/lineWords] = true
		}
	}
	if counting {
		b[3][0] += uint32(len(changed))
	}
}

func fakeDigest(b []words) {
	hash := fnv.New32a()
	_, _ = hash.Write(b[1][:b[0][0]].bytes())
	b[2][0] = hash.Sum32()
}

func fakePick(b []words) {
	for i := range b[2] {
		b[2][i] = b[1][b[0][i]]
	}
}

// fakeCompare knows tolerances and no bounds.
func fakeCompare(b []words) {
	params, got, want, report := b[0], b[1], b[2], b[4]
	for i := range int(params[0]) {
		allowed := float64(params.at(5)) + float64(params.at(6))*math.Abs(float64(want.at(i)))
		if near := math.Abs(float64(got.at(i)-want.at(i))) <= allowed; !near {
			report[0] = max(report[0], ^uint32(i))
			report[2]++
		}
	}
}
