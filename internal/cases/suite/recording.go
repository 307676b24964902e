package suite

import (
	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/recording"
	"example.com/wgslbench/internal/text/formula"
	"example.com/wgslbench/internal/text/jsondoc"
)

// AddRecording adds the case of a recording. File is its index in messages, and folder is where its data is read from.
func (s *Suite) AddRecording(file, name, folder string, r *recording.Recording) {
	c := &casefile.Case{Op: recording.Op, Name: name, Attrs: formula.Scope{recording.HashAttr: formula.Str(r.Hash())}}
	if first, taken := s.places[c.ID()]; taken {
		s.Problems = append(s.Problems, jsondoc.Problem{File: file, Message: "its folder has the same name as that of " + first.File})
		return
	}
	s.places[c.ID()] = jsondoc.Problem{File: file}
	s.Calls = append(s.Calls, &op.Call{Case: c, Graph: &op.Graph{Model: &op.Model{Recording: r, Folder: folder}}})
}
