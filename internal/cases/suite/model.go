package suite

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/cases/llm"
	"example.com/wgslbench/internal/graph"
	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor/datafile"
	"example.com/wgslbench/internal/text/jsondoc"
)

// ModelPreset is the preset of the built-in models.
const ModelPreset = "llm"

// In ONNX's own test folders the model is called TestModel, and the data sets' names begin with DataSetPrefix. They share one ToleranceFile.
const (
	TestModel     = "model.onnx"
	DataSetPrefix = "test_data_set_"
	ToleranceFile = "data.json"
)

// ModelFile is an ONNX file, and perhaps the test folder around it.
type ModelFile struct {
	Name string
	// Open opens the files in its folder: the model by the last part of its Name, its data files and its data sets.
	// The error for an absent file wraps fs.ErrNotExist.
	Open datafile.Open
	// Named is false for a model that was met in a folder, whose data sets are then its only cases.
	Named bool
	// Folder is the name of that folder, and DataSets are those of the data sets in it.
	Folder   string
	DataSets []string
}

// Sizes are the choices for the models that have no data sets.
type Sizes struct {
	// Steps replace a decoder's usual two, and Dims give free sizes and scalar inputs their values.
	Steps []graph.Step
	Dims  map[string]int
}

// ParseSizes reads the values of --step and --dim.
func ParseSizes(steps, dims []string) (Sizes, error) {
	sizes := Sizes{Dims: map[string]int{}}
	for _, text := range steps {
		step, err := graph.ParseStep(text)
		if err != nil {
			return sizes, fmt.Errorf("--step %s: %w", text, err)
		} else if !slices.Contains(sizes.Steps, step) {
			sizes.Steps = append(sizes.Steps, step)
		}
	}
	for _, text := range dims {
		name, number, _ := strings.Cut(text, "=")
		size, err := strconv.ParseInt(number, 10, 32)
		if err != nil || size < 0 {
			return sizes, fmt.Errorf("--dim %s: write NAME=N, with a whole number from 0 to 2^31 - 1", text)
		}
		sizes.Dims[name] = int(size)
	}
	return sizes, graph.CheckSizes(sizes.Steps, sizes.Dims)
}

// AddModel adds a case for each of a model's data sets, or else for each step.
func (s *Suite) AddModel(m ModelFile) {
	base := filepath.Base(m.Name)
	file, err := readWith(m.Open, base, func(f datafile.File) (*onnx.File, error) { return onnx.Read(f, m.Open) })
	if err != nil {
		s.Problems = append(s.Problems, jsondoc.Problem{File: m.Name, Message: strings.TrimPrefix(err.Error(), base+": ")})
		return
	}
	for _, set := range m.DataSets {
		r := graph.Request{Name: m.caseName(set), File: file, Library: s.library}
		if r.Data, err = readDataSet(m.Open, set, file); err != nil {
			s.Problems = append(s.Problems, jsondoc.Problem{File: m.Name, Subject: set, Message: err.Error()})
		} else {
			s.addStep(m.Name, r)
		}
	}
	sized := len(s.Dims) > 0 || graph.HasUsualSizes(file)
	if len(m.DataSets) > 0 && (!m.Named || !sized) {
		return
	}
	s.addSteps(m.Name, s.claimName(m), file, nil)
}

// claimName puts as many folders before a file's name as set it apart, since most downloads are onnx/model.onnx.
func (s *Suite) claimName(m ModelFile) string {
	folders := append(strings.Split(filepath.ToSlash(filepath.Dir(filepath.Dir(m.Name))), "/"), m.Folder)
	name := strings.TrimSuffix(filepath.Base(m.Name), path.Ext(m.Name))
	for _, folder := range slices.Backward(folders) {
		if s.modelNames[name] && strings.Trim(folder, ".") != "" {
			name = folder + "-" + name
		}
	}
	s.modelNames[name] = true
	return name
}

// AddBuiltinModels adds the built-in models, whose weights are generated.
func (s *Suite) AddBuiltinModels() {
	first := len(s.Calls)
	s.addSteps("the built-in model "+llm.Tiny.Name, llm.Tiny.Name, llm.Tiny.Graph(), map[graph.Step]graph.Step{graph.Decode: {New: 1, Total: 64}, graph.Prefill: {New: 24, Total: 24}})
	for _, d := range []llm.Decoder{llm.Llama, llm.Qwen} {
		s.addSteps("the built-in model "+d.Name, d.Name, d.Graph(), nil)
	}
	for _, call := range s.Calls[first:] {
		call.Case.Preset = ModelPreset
	}
}

// BuiltinModelNames gives calls that have only the names and the preset of those
// that AddBuiltinModels adds. They take no time to make, and show what a Selection takes.
func BuiltinModelNames() (calls []*op.Call) {
	for _, d := range []llm.Decoder{llm.Tiny, llm.Llama, llm.Qwen} {
		for _, step := range graph.DefaultSteps(nil) {
			calls = append(calls, &op.Call{Case: &casefile.Case{Op: graph.ModelOp, Name: d.Name + "-" + step.Name(), Preset: ModelPreset}})
		}
	}
	return calls
}

// isLargeModel marks the built-in models that take a GPU many seconds and a gigabyte, and so run only when they are selected.
func isLargeModel(call *op.Call) bool {
	return call.IsModel() && call.Case.Preset == ModelPreset && !strings.HasPrefix(call.Case.Name, llm.Tiny.Name)
}

// addSteps adds a model without data. Shorter has steps that stand in for the usual ones.
func (s *Suite) addSteps(where, name string, file *onnx.File, shorter map[graph.Step]graph.Step) {
	s.FreeSizes = append(s.FreeSizes, graph.Settable(file)...)
	r := graph.Request{Name: name, File: file, Library: s.library, Dims: s.Dims}
	if !graph.IsDecoder(file) {
		s.addStep(where, r)
		return
	}
	s.HasDecoder = true
	steps := s.Steps
	if len(steps) == 0 {
		steps = graph.DefaultSteps(s.Dims)
	}
	for _, step := range steps {
		r.Name, r.Step = name+"-"+step.Name(), &step
		if len(s.Steps) == 0 && len(steps) > 1 { // nobody asked for just these
			r.Step, r.MayShorten = new(cmp.Or(shorter[step], step)), true
		}
		if !s.addStep(where, r) {
			return
		}
	}
}

func subjectOf(r graph.Request) string {
	if r.Step == nil {
		return fmt.Sprintf("case %q", r.Name)
	}
	return fmt.Sprintf("case %q (--step %d:%d)", r.Name, r.Step.New, r.Step.Total)
}

func (s *Suite) addStep(where string, r graph.Request) bool {
	problem := jsondoc.Problem{File: where, Subject: subjectOf(r)}
	call, err := graph.Build(r)
	if err == nil && r.Data != nil && call.Graph.Model.Generated > 0 {
		err = fmt.Errorf("its expected outputs cannot be compared, since the data file of %d weights is absent; fetch that, or move the model away from its data sets", call.Graph.Model.Generated)
	}
	if err == nil && r.Data != nil {
		call, err = graph.AsOperatorCase(call, r.File)
	}
	if err == nil && s.places[call.Case.ID()].File != "" {
		err = fmt.Errorf("duplicate name: %s gives %s too", s.places[call.Case.ID()].File, call.Case.ID())
	}
	if err != nil {
		problem.Message = err.Error()
		s.Problems = append(s.Problems, problem)
		return false
	}
	if r.MayShorten && call.Graph.Shortened != "" {
		s.Problems = append(s.Problems, jsondoc.Problem{File: where, Subject: problem.Subject, Message: call.Graph.Shortened, Warning: true})
	}
	s.Calls, s.places[call.Case.ID()] = append(s.Calls, call), problem
	return true
}

func readWith[T any](open datafile.Open, name string, read func(datafile.File) (T, error)) (value T, err error) {
	f, err := open(name)
	if err != nil {
		return value, err
	}
	defer func() { _ = f.Close() }() // nothing was written
	if value, err = read(f); err != nil {
		err = fmt.Errorf("%s: %w", name, err)
	}
	return value, err
}

func readDataSet(open datafile.Open, set string, model *onnx.File) (data *graph.DataSet, err error) {
	data = &graph.DataSet{}
	if data.Tolerance, err = readTolerance(open); err != nil {
		return nil, err
	}
	if data.Inputs, err = readTensors(open, path.Join(set, "input_"), model.Inputs); err != nil {
		return nil, err
	}
	data.Outputs, err = readTensors(open, path.Join(set, "output_"), model.Outputs)
	return data, err
}

// readTensors reads numbered files until one is absent. It leaves unread one of a lacking type, which may be no tensor at all.
func readTensors(open datafile.Open, prefix string, declared []onnx.Value) (tensors []onnx.Tensor, err error) {
	for i := 0; ; i++ {
		read := onnx.ReadTensor
		if i < len(declared) && declared[i].Lacking != "" {
			read = func(datafile.File) (onnx.Tensor, error) { return onnx.Tensor{}, nil }
		}
		t, err := readWith(open, prefix+strconv.Itoa(i)+".pb", read)
		if errors.Is(err, fs.ErrNotExist) {
			return tensors, nil
		} else if err != nil {
			return nil, err
		}
		tensors = append(tensors, t)
	}
}

// readTolerance reads a test folder's data.json. Without one, an element may be within ONNX's default or within our bound.
func readTolerance(open datafile.Open) (casefile.Tolerance, error) {
	usual := casefile.Tolerance{Abs: 1e-7, Rel: 1e-3, OrBound: true}
	t, err := readWith(open, ToleranceFile, func(f datafile.File) (casefile.Tolerance, error) {
		data, err := io.ReadAll(io.NewSectionReader(f, 0, int64(min(f.Size, jsondoc.MaxBytes+1))))
		doc := jsondoc.Parse(ToleranceFile, data)
		absolute, relative := doc.Root().Get("atol"), doc.Root().Get("rtol")
		t := casefile.Tolerance{Abs: absolute.Float(usual.Abs), Rel: relative.Float(usual.Rel), OrBound: !absolute.Present() && !relative.Present()}
		if min(t.Abs, t.Rel) < 0 {
			doc.Root().Errorf("a tolerance cannot be negative")
		}
		return t, errors.Join(err, doc.Problems.Err())
	})
	if errors.Is(err, fs.ErrNotExist) {
		return usual, nil
	}
	return t, err
}
