// Package extract turns a recording's shaders into kernel folders, each with the real inputs and outputs of one dispatch as its case.
package extract

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/recording"
	"example.com/wgslbench/internal/tensor/gen"
)

// The variants of such a folder. Both start as the page's shader.
const (
	Recorded = "recorded.wgsl"
	Mine     = "mine.wgsl"
)

// Largest gives, for each distinct shader, the index of its dispatch with the most workgroups. It leaves out those that wrote nothing that can be checked.
func Largest(r *recording.Recording) []int {
	groups := func(i int) int { return r.Commands[i].Groups[0] * r.Commands[i].Groups[1] * r.Commands[i].Groups[2] }
	usable := lists.Filter(r.Dispatches(), func(i int) bool { return checkable(&r.Commands[i]) })
	byShader := lists.GroupBy(usable, func(i int) string { return r.Commands[i].Shader })
	return lists.Map(byShader, func(indices []int) int {
		return slices.MaxFunc(indices, func(a, b int) int { return cmp.Compare(groups(a), groups(b)) })
	})
}

func checkable(c *recording.Command) bool {
	return len(c.Writes) > 0 && !slices.ContainsFunc(c.Writes, func(w recording.Write) bool { return w.Varies || w.Unkept })
}

// MixedOutputs names the variables of a dispatch in which floats lie beside other types. A tensor has one type, so its case compares their bits.
func MixedOutputs(c *program.Command) (names []string) {
	for _, o := range (recording.Shaders{}).Operands(c) {
		if o.Mixed && o.Before != "" {
			names = append(names, o.Variable.Name)
		}
	}
	return names
}

// Folder gives the files of a kernel folder for the dispatch that is command number index.
func Folder(r *recording.Recording, index int, read gen.Fetch) (map[string][]byte, error) {
	c := r.Commands[index].Command
	if !checkable(&r.Commands[index]) {
		return nil, errors.New("the dispatch changed nothing, or wrote something else on each run, so no case can check it")
	}
	code, features, _ := recording.ForDevice(c.Code, device.Info{})
	f := &folder{
		recording: r, index: index, read: read, files: map[string][]byte{Recorded: []byte(code), Mine: []byte(code)},
		inputs: object{}, outputs: object{}, start: object{}, caseInputs: object{}, caseOutputs: object{},
	}
	for _, o := range (recording.Shaders{}).Operands(&c) {
		if err := f.add(o); err != nil {
			return nil, err
		}
	}
	name := recording.Stem(c.Shader)
	variant := func(name, shader string) any {
		const groups = "attrs." + recording.GroupsAttr
		step := object{"shader": shader, "groups": []string{groups + "[0]", groups + "[1]", groups + "[2]"}, "bindings": f.bindings}
		step.add("entry", c.Entry, c.Entry != "")
		step.add("constants", c.Constants, len(c.Constants) > 0)
		immediates := lists.Map(c.Immediates, func(word uint32) object { return object{"u32": word} })
		step.add("immediates", immediates, immediates != nil)
		v := object{"name": name, "steps": []object{step}}
		v.add("features", features, features != nil)
		v.add("start", f.start, len(f.start) > 0)
		return v
	}
	f.files[manifest.FileName] = encode(object{
		"format": 1, "op": name,
		"define": object{
			"attrs": object{recording.GroupsAttr: object{}}, "inputs": f.inputs, "outputs": f.outputs,
			"tolerance": twoDigits(f.tolerance.Abs), "relTolerance": twoDigits(f.tolerance.Rel),
		},
		"variants": []any{variant("mine", Mine), variant(manifest.Plain, Recorded)},
	})
	f.files["cases.json"] = encode(object{"format": 1, "op": name, "cases": []object{{
		"name": "recorded", "attrs": object{recording.GroupsAttr: c.Groups}, "inputs": f.caseInputs, "outputs": f.caseOutputs,
	}}})
	return f.files, nil
}

type object map[string]any

func (o object) add(key string, value any, wanted bool) {
	if wanted {
		o[key] = value
	}
}

func encode(o object) []byte {
	data, _ := json.MarshalIndent(o, "", "  ") // plain data with finite numbers
	return append(data, '\n')
}

func twoDigits(x float64) json.Number { return json.Number(strconv.FormatFloat(x, 'g', 2, 64)) }

// folder gathers the parts of a manifest and of its case.
type folder struct {
	recording *recording.Recording
	index     int
	read      gen.Fetch
	files     map[string][]byte

	inputs, outputs, start, caseInputs, caseOutputs object
	bindings                                        []object
	tolerance                                       casefile.Tolerance
}

func (f *folder) add(o recording.Operand) error {
	input := o.Input()
	f.inputs[input.Name] = object{"dtypes": []string{o.DType.String()}}
	bound := object{"group": o.Group, "binding": o.Index, "tensor": o.Name}
	// Libraries read past the end of a binding, and count on WebGPU to keep that within it. Guard words must not be there.
	bound.add("size", fmt.Sprintf("%d * numel(shapes.%s)", o.DType.Bytes(1), input.Name), o.Access != program.Uniform)
	f.bindings = append(f.bindings, bound)
	if o.Tensor == "" {
		f.caseInputs[input.Name] = object{"dtype": o.DType, "shape": input.Shape, "data": o.Words}
		return nil
	}
	place := program.Place{Tensor: o.Tensor, Offset: o.Offset}
	before, err := f.recording.Before(f.index, place, o.Size, f.read)
	if err != nil {
		return err
	}
	f.caseInputs[input.Name] = f.stored(input, before)
	if o.Before == "" {
		return nil
	}
	after, err := f.recording.Before(f.index+1, place, o.Size, f.read)
	if err != nil {
		return err
	}
	output := casefile.Tensor{Name: o.Name, DType: o.DType, Shape: input.Shape}
	f.outputs[o.Name], f.start[o.Name] = object{"dtype": o.DType, "shape": "shapes." + o.Before}, o.Before
	expected := object{}
	if !o.Mixed { // its bits would be those of the recorded adapter, so plain alone is its reference
		expected = f.stored(output, after)
		f.caseOutputs[o.Name] = expected
	}
	dispatch := &f.recording.Commands[f.index]
	for _, w := range dispatch.Writes {
		if b := dispatch.Bindings[w.Binding]; b.Group != o.Group || b.Index != o.Index {
			continue
		}
		first := w.Offset - o.Offset
		if o.DType.IsFloat() { // its own, since another output may have far larger values
			t := rounding(o, after[first:first+w.Size])
			expected["tolerance"], expected["relTolerance"] = twoDigits(t.Abs), twoDigits(t.Rel)
			f.tolerance = casefile.Tolerance{Abs: max(f.tolerance.Abs, t.Abs), Rel: t.Rel}
		}
		for at := first; w.Whole && at < first+w.Size; at += 4 { // the buffer may hold these very results from the step before
			binary.LittleEndian.PutUint32(before[at:], check.Poison)
		}
		if w.Mask != "" {
			mask, err := f.read(w.Mask, 0, w.Size)
			if err != nil {
				return err
			}
			recording.ApplyMask(before[first:], mask)
		}
	}
	return nil
}

// rounding follows a replay's comparison.
func rounding(o recording.Operand, written []byte) casefile.Tolerance {
	var sizes []float64
	for i := range len(written) / o.DType.Bytes(1) {
		if size := math.Abs(o.DType.Decode(o.DType.Get(written, i))); size > 0 && size < math.Inf(1) {
			sizes = append(sizes, size)
		}
	}
	return casefile.Tolerance{Abs: o.Variable.Rounding() * recording.TypicalSize(sizes), Rel: o.Variable.Rounding()}
}

// stored describes a tensor whose contents get a file.
func (f *folder) stored(t casefile.Tensor, data []byte) object {
	path := t.Name + ".bin"
	f.files[path] = data
	return object{"dtype": t.DType, "shape": t.Shape, "data": object{"kind": "raw", "path": path}}
}
