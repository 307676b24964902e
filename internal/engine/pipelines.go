package engine

import (
	"fmt"
	"maps"

	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/program"
)

// pipelineCache keeps shaders for a few tasks, so that a task finds those that an earlier one had compiled ahead.
type pipelineCache struct {
	device  gpu.Device
	entries map[pipelineKey]cachedPipeline
	task    int // counts the tasks
}

// pipelineKey is all that a pipeline depends on.
type pipelineKey struct{ code, entry, constants, layout string }

type cachedPipeline struct {
	gpu.Pipeline
	lastTask int // that asked for it
}

func newPipelineCache(d gpu.Device) *pipelineCache {
	return &pipelineCache{device: d, entries: map[pipelineKey]cachedPipeline{}}
}

// get starts to compile a step, unless that has been done. It is nil for a copy or a clear.
func (c *pipelineCache) get(step *program.Command) gpu.Pipeline {
	if !step.IsDispatch() {
		return nil
	}
	key := pipelineKey{code: step.Code, entry: step.Entry, constants: fmt.Sprint(step.Constants), layout: fmt.Sprintln(len(step.Immediates))}
	for _, b := range step.Bindings {
		key.layout += fmt.Sprintln(b.Group, b.Index, b.Access)
	}
	entry, ok := c.entries[key]
	if !ok {
		entry.Pipeline = c.device.Compile(step)
	}
	entry.lastTask = c.task
	c.entries[key] = entry
	return entry.Pipeline
}

// endTask forgets the pipelines that no coming task was said to need.
func (c *pipelineCache) endTask() {
	c.task++
	maps.DeleteFunc(c.entries, func(_ pipelineKey, e cachedPipeline) bool { return c.task-e.lastTask > protocol.TasksAhead })
}
