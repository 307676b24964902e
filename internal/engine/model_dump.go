package engine

import (
	"fmt"

	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/tensor/gen"
)

// dumpNode checks a failed node once more, to keep its tensors. Doing so for every node would read the whole model back.
func (j *modelJob) dumpNode(w *way, node ranNode) *protocol.Dump {
	task := *w.Calls[w.Launches[node.launch].Call]
	task.Dump = true
	outcome, err := j.judgeNode(&task, node)
	if err == nil && outcome.Dump != nil {
		err = readBackInputs(outcome.Dump, node)
	}
	if err != nil {
		return &protocol.Dump{Missing: err.Error()}
	}
	return outcome.Dump
}

// readBackInputs puts into a dump the inputs that only the GPU has.
func readBackInputs(d *protocol.Dump, node ranNode) error {
	size := 0
	for i, t := range d.Inputs {
		if t.Data.Kind != gen.File {
			continue
		}
		if size += t.Bytes(); size > mostDumpedBytes {
			return fmt.Errorf("a node's inputs may take %d MiB", mostDumpedBytes>>20)
		}
		read, err := contents(node.tensors[t.Name])
		if err != nil {
			return err
		}
		read.Data.Change = t.Data.Change
		d.Inputs[i] = read
	}
	return nil
}
