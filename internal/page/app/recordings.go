package app

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/page/draft"
	"example.com/wgslbench/internal/page/workspace"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/recording"
	"example.com/wgslbench/internal/recording/extract"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/report/view"
	"example.com/wgslbench/internal/text/filekind"
)

// mostDispatchBytes is what a dispatch may bind to be opened in the editor. The page holds that a few times over meanwhile.
const mostDispatchBytes = 256 << 20

// describeRecording also offers its shaders for editing.
func describeRecording(call *op.Call) (about string, shaders []option) {
	r := call.Recording()
	shaders = lists.Map(r.ShaderFiles(), func(file string) option {
		return option{Value: view.RecordingKey(call.Case) + " " + file, Label: report.Printable(recording.Stem(file))}
	})
	bytes := lists.Sum(r.Buffers, func(b recording.Buffer) int { return b.Bytes })
	return fmt.Sprintf("a recording of %s · %s · %s", report.Printable(r.Page), report.Count(len(r.Dispatches()), "dispatch"), report.Bytes(float64(bytes))), shaders
}

// editRecorded takes a view.RecordingKey, a space, and a dispatch's number or a shader's file.
func (t *modelsTab) editRecorded(value string) {
	key, choice, _ := strings.Cut(value, " ")
	t.load(func(models *loadedModels) {
		call, found := lists.Find(models.own.Calls, func(call *op.Call) bool { return call.Recording() != nil && view.RecordingKey(call.Case) == key })
		if !found {
			t.drafts.begin(nil, errors.New("the page does not have the recording that this run was made of; drop its folder"))
			return
		}
		go func() {
			d, err := draftOfDispatch(call, choice, models.own.URLs, t.host)
			t.update(func() { t.drafts.begin(d, err) })
		}()
	})
}

// chosenDispatch gives a command's index. A shader stands for its largest dispatch that can be checked, or else for its first.
func chosenDispatch(r *recording.Recording, choice string) (index int, found bool) {
	dispatches := r.Dispatches()
	if number, err := strconv.Atoi(choice); err == nil && number >= 1 && number <= len(dispatches) {
		return dispatches[number-1], true
	}
	return lists.Find(slices.Concat(extract.Largest(r), dispatches), func(i int) bool { return r.Commands[i].Shader == choice })
}

// draftOfDispatch makes the folder that `wgslbench import` would. Its data is attached, since it may be too large to store.
func draftOfDispatch(call *op.Call, choice string, urls map[string]string, host Host) (*draft.Draft, error) {
	r := call.Recording()
	index, found := chosenDispatch(r, choice)
	if !found {
		return nil, errors.New("the recording has no such dispatch")
	}
	bytes := lists.Sum(r.Commands[index].Bindings, func(b program.Binding) int { return b.Size })
	if bytes > mostDispatchBytes {
		return nil, fmt.Errorf("the dispatch binds %s, which is too much for a page; wgslbench import writes its folder", report.Bytes(float64(bytes)))
	}
	files, err := extract.Folder(r, index, func(name string, offset, n int) ([]byte, error) {
		data, err := host.Fetch(urls[path.Join(call.Graph.Model.Folder, name)], offset, n)
		if err != nil {
			return nil, fmt.Errorf("reading %s: %w", name, err)
		}
		return data, nil
	})
	if err != nil {
		return nil, err
	}
	attached := map[string]workspace.DataFile{}
	for name, data := range files {
		if filekind.ByName(name) == filekind.RawData {
			attached[name] = workspace.DataFile{URL: host.URLOf(data), Size: len(data)}
			delete(files, name)
		}
	}
	d := draft.New(recording.Stem(r.Commands[index].Shader), files)
	d.Attached = attached
	return d, nil
}
