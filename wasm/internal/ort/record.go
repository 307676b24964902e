//go:build js && wasm

package ort

import (
	"encoding/json"
	"sync"
	"syscall/js"

	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/wasm/internal/promise"
)

// recorder is that of peer.js. It is made when the peer is first wanted, since it watches all of WebGPU from then on.
var recorder = sync.OnceValue(func() js.Value { return js.Global().Call("newPeerRecorder") })

// Record runs the model once, and returns its work on the GPU.
func (s *Session) Record(inputs, outputs []gpu.Tensor) (gpu.Recording, error) {
	recorder().Call("start")
	err := s.run(inputs, outputs)
	recorded := recorder().Call("stop")
	s.kept = append(s.kept, recorded.Get("destroyed"))
	if err != nil {
		return gpu.Recording{}, err
	}
	r := gpu.Recording{Buffers: map[string]gpu.Buffer{}, Uploads: recorded.Get("uploads").Int()}
	for i := range recorded.Get("buffers").Length() {
		r.Buffers[recorded.Get("names").Index(i).String()] = s.device.Borrow(recorded.Get("buffers").Index(i))
	}
	return r, json.Unmarshal([]byte(recorded.Get("steps").String()), &r.Steps)
}

func (s *Session) run(inputs, outputs []gpu.Tensor) (err error) {
	defer refuseIfThrown(&err)
	if _, err := promise.Await(s.session.Call("run", s.inPlace(inputs), s.inPlace(outputs))); err != nil {
		return refusal(err)
	}
	return nil
}
