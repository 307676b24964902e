package record

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/recording"
	"example.com/wgslbench/internal/result/version"
)

// answerLimit is for a recorder's answers once the page's work has ended. The GPU may still have some of that to do.
const answerLimit = 2 * time.Minute

// deviceWork is what a recorder says of one device. It comes from the page, and so is not trusted.
type deviceWork struct {
	realm    realm
	Adapter  string     `json:"adapter"`
	Software bool       `json:"software"`
	Lost     string     `json:"lost"`
	Error    string     `json:"error"`
	Draws    int        `json:"draws"`
	Steps    []StepInfo `json:"steps"`

	// Kept is the number of the step that the rest is about, or 0.
	Kept     int                           `json:"kept"`
	Commands []program.Command             `json:"commands"`
	LeftOut  map[recording.LeftOutKind]int `json:"leftOut"`
	// Before and After are the numbers by which the recorder knows contents.
	Buffers []struct {
		Name   string `json:"name"`
		Label  string `json:"label"`
		Bytes  int    `json:"bytes"`
		Before *int   `json:"before"`
	} `json:"buffers"`
	Outputs []struct {
		Name  string `json:"name"`
		After int    `json:"after"`
	} `json:"outputs"`
}

// finish ends the recording in every realm that is still there.
func (r *realms) finish() (all []*deviceWork) {
	for _, one := range r.list() {
		var devices []*deviceWork
		if err := one.ask(answerLimit, &devices, "finish()"); errors.Is(err, context.DeadlineExceeded) {
			r.noteError("one of its threads does not answer")
		}
		for _, d := range devices {
			if d != nil {
				d.realm, all = one, append(all, d)
			}
		}
	}
	return all
}

// save writes the kept step's shaders and data.
func (d *deviceWork) save(folder *Folder) (*recording.Recording, error) {
	r := &recording.Recording{Format: recording.Format, Version: version.String(), Adapter: d.Adapter, Step: d.Kept, LeftOut: d.LeftOut}
	sizes := map[string]int{}
	for _, b := range d.Buffers {
		r.Buffers, sizes[b.Name] = append(r.Buffers, recording.Buffer{Name: b.Name, Label: b.Label, Bytes: b.Bytes}), b.Bytes
	}
	for _, o := range d.Outputs {
		r.Outputs = append(r.Outputs, recording.Contents{Place: program.Place{Tensor: o.Name}, Size: sizes[o.Name]})
	}
	files := map[string]string{}
	for _, c := range d.Commands {
		c.Shader = ""
		if key := fmt.Sprint(c.Code, c.Entry, c.Constants); c.IsDispatch() {
			if files[key] == "" {
				files[key] = recording.ShaderFile(len(files)+1, cmp.Or(c.Name, c.Entry))
				if err := folder.WriteFile(files[key], []byte(c.Code)); err != nil {
					return nil, err
				}
			}
			c.Shader = files[key]
		}
		r.Commands = append(r.Commands, recording.Command{Command: c})
	}
	err := r.Validate()
	if err != nil {
		return nil, fmt.Errorf("the page's step is not valid WebGPU work: %w", err)
	}
	for i, b := range d.Buffers {
		if b.Before != nil && err == nil {
			r.Buffers[i].Data, err = folder.Store(&snapshotReader{realm: d.realm, number: *b.Before, size: b.Bytes})
		}
	}
	for i, o := range d.Outputs {
		if err == nil {
			r.Outputs[i].Data, err = folder.Store(&snapshotReader{realm: d.realm, number: o.After, size: sizes[o.Name]})
		}
	}
	return r, err
}

// snapshotReader brings contents out of the page a chunk at a time.
type snapshotReader struct {
	realm                realm
	number, size, offset int
	chunk                []byte
}

func (s *snapshotReader) Read(into []byte) (int, error) {
	const chunkBytes = 4 << 20
	if len(s.chunk) == 0 {
		size := min(chunkBytes, s.size-s.offset)
		if size == 0 {
			return 0, io.EOF
		}
		if err := s.realm.ask(answerLimit, &s.chunk, fmt.Sprintf("read(%d, %d, %d)", s.number, s.offset, size)); err != nil {
			return 0, fmt.Errorf("reading the page's data: %w", err)
		}
		if len(s.chunk) == 0 {
			s.chunk = make([]byte, size)
		}
		if len(s.chunk) != size {
			return 0, fmt.Errorf("the page gave %d bytes of its data in place of %d", len(s.chunk), size)
		}
		s.offset += size
	}
	n := copy(into, s.chunk)
	s.chunk = s.chunk[n:]
	return n, nil
}
