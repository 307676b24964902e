package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"example.com/wgslbench/headless/internal/disk"
	"example.com/wgslbench/headless/internal/record"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/recording"
	"example.com/wgslbench/internal/recording/extract"
)

// importRecording writes a kernel folder for each distinct shader.
func (a *app) importRecording(call *op.Call, dir string) error {
	r := call.Recording()
	indices, err := a.largestDispatches(r)
	if err != nil {
		return err
	}
	for _, index := range indices {
		files, err := extract.Folder(r, index, record.ReaderOf(call.Graph.Model.Folder))
		if err != nil {
			return err
		}
		name := recording.Stem(r.Commands[index].Shader)
		if _, err := disk.Create(filepath.Join(dir, name), files); err != nil {
			return err
		}
		for _, variable := range extract.MixedOutputs(&r.Commands[index].Command) {
			a.say("warning: %s writes floats beside other types in %s, so its case demands the very bits of recorded.wgsl; check an edit that rounds otherwise within the recording", name, variable)
		}
		_ = a.printNames(filepath.Join(dir, name)) // the folders are there either way
	}
	a.say("Edit a folder's %s. `wgslbench run --kernels FOLDER FOLDER RECORDING` then checks and times it alone, and within the step.", extract.Mine)
	return nil
}

// largestDispatches gives the index of each shader's largest dispatch, and names the shaders that have none to make a case of.
func (a *app) largestDispatches(r *recording.Recording) ([]int, error) {
	indices := extract.Largest(r)
	if len(indices) == 0 {
		return nil, errors.New("no dispatch of the recording wrote anything that a case could check")
	}
	for _, file := range r.ShaderFiles() {
		if !slices.ContainsFunc(indices, func(i int) bool { return r.Commands[i].Shader == file }) {
			a.say("warning: %s is left out: in this step it changed nothing, or wrote something else on each run", recording.Stem(file))
		}
	}
	return indices, nil
}

// chosenDispatches gives the number that was asked for, or else that of each shader's largest dispatch. They count from 1.
func (a *app) chosenDispatches(r *recording.Recording, asked int) ([]int, error) {
	if asked != 0 || r == nil {
		return []int{asked}, nil
	}
	indices, err := a.largestDispatches(r)
	return lists.Map(indices, func(index int) int { return slices.Index(r.Dispatches(), index) + 1 }), err
}

// chosenKernel is the case and the variant to export or profile. With no variant, that is the user's own or else the default.
type chosenKernel struct {
	library *library.Library
	call    *op.Call
	variant string
}

// atDispatch puts a recording's dispatch in its place, as a case of the user's operator for that shader,
// or else of a temporary one. Any other case has no dispatch to choose.
func (a *app) atDispatch(k chosenKernel, number int) (chosenKernel, error) {
	call, r := k.call, k.call.Recording()
	if r == nil && number != 0 {
		return k, fmt.Errorf("--dispatch is for a recording, which %s is not", call.Case.ID())
	} else if r == nil {
		return k, nil
	}
	dispatches := r.Dispatches()
	if number < 1 || number > len(dispatches) {
		return k, fmt.Errorf("--dispatch must say which of the %d dispatches of %s to take, from 1", len(dispatches), call.Case.ID())
	}
	files, err := extract.Folder(r, dispatches[number-1], record.ReaderOf(call.Graph.Model.Folder))
	if err != nil {
		return k, err
	}
	parent, err := os.MkdirTemp("", "wgslbench")
	if err != nil {
		return k, err
	}
	a.atEnd = append(a.atEnd, func() { _ = os.RemoveAll(parent) }) // the system clears that folder too
	name := recording.Stem(r.Commands[dispatches[number-1]].Shader)
	dir := filepath.Join(parent, name)
	if _, err := disk.Create(dir, files); err != nil {
		return k, err
	}
	if o := k.library.Find(name); o == nil || o.IsBuiltin() {
		// It goes by the shader's name in reports, since its path is soon gone.
		lib, problems := library.Load(library.Folder{Dir: name, Files: disk.Tree{Dir: dir}})
		if err := a.sayProblems(problems); err != nil {
			return k, err
		}
		k.library, k.variant = lib, cmp.Or(k.variant, manifest.Plain)
	}
	in, err := a.loadCases(k.library, &inputFlags{kernels: []string{dir}}, []string{filepath.Join(dir, "cases.json")})
	if err != nil {
		return k, err
	}
	return chosenKernel{in.library, in.calls[0], k.variant}, nil
}
