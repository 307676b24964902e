package scaffold

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/text/spell"
	"example.com/wgslbench/internal/wgsl"
)

// guess is what the templates in pasted/ are filled with.
type guess struct {
	Op, Entry, Requires string
	Features, Groups    []string
	Slots               []slot
	// Reads and Writes are the operator's tensors.
	Reads, Writes []string
	// Inputs and Outputs define a new operator. InPlace says that its first output starts as its input.
	Inputs, Outputs []newTensor
	InPlace         bool
	// Sizes are a new operator's uniform values, which its variants share.
	Sizes    []size
	Variants []variant

	module *wgsl.Module
	// values are the names that a uniform's field may stand for, with their expressions.
	values map[string]string
}

type newTensor struct{ Name, DType string }

type size struct{ Name, Value string }

type variant struct{ Name, Shader string }

type slot struct {
	Group, Binding int
	Tensor         string
	Fields         []uniformField
}

type uniformField struct{ Type, Value, Note string }

// Shader gives the files of a folder around an existing shader, with a manifest that is guessed from its declarations.
// It is a variant of the named operator or, if that is "", of a new one that is named after
// the folder. A new operator has a second copy of the shader as its reference.
func Shader(lib *library.Library, opName, folder, code string) (map[string][]byte, error) {
	g := &guess{module: wgsl.Parse(code), values: map[string]string{}, Variants: []variant{{"pasted", "shader.wgsl"}}}
	if len(g.module.Entries) == 0 {
		return nil, errors.New("the shader has no @compute function")
	} else if len(g.module.Entries) > 1 {
		g.Entry = g.module.Entries[0]
	}
	files := map[string][]byte{}
	var err error
	if o := lib.Find(opName); o != nil {
		files[casesName], err = g.implement(lib, o)
	} else if err = g.define(operatorName(lib, folder)); err == nil {
		files[casesName], err = g.fill(casesName)
	}
	if err != nil {
		return nil, err
	}
	for _, v := range g.Variants {
		files[v.Shader] = []byte(code)
	}
	g.fillSlots()
	g.dispatch()
	files[manifest.FileName], err = g.fill(manifest.FileName)
	return files, err
}

const casesName = "cases.json"

func (g *guess) fill(name string) ([]byte, error) {
	var out bytes.Buffer
	err := template.Must(template.ParseFS(templates, "pasted/"+name+".tmpl")).Execute(&out, g)
	return out.Bytes(), err
}

func (g *guess) buffers() []wgsl.Buffer { return g.module.UsedBy(g.module.Entries[0]) }

// implement takes the tensors and sizes of the operator's first small case, and gives those cases.
func (g *guess) implement(lib *library.Library, o *library.Operator) ([]byte, error) {
	written := slices.DeleteFunc(slices.Clone(o.Variants), func(v library.Variant) bool { return v.Parts != nil })
	if len(written) == 0 {
		return nil, fmt.Errorf("%s has no cases to start with", o.Name)
	}
	cases, err := casesFor(lib, o, written[len(written)-1]) // the last takes the most cases
	if err != nil {
		return nil, err
	}
	s := suite.New(lib, o.Name)
	s.Add(suite.File{Name: casesName, Data: cases})
	call := s.Calls[0]
	names := func(tensors []casefile.Tensor) (list []string) {
		for _, t := range tensors {
			list = append(list, t.Name)
		}
		return list
	}
	g.Op, g.Reads, g.Writes = o.Name, names(call.Case.Inputs), names(call.Case.Outputs)
	for _, name := range call.Case.Attrs.Names() {
		g.values[name] = "attrs." + name
	}
	for name := range call.Sizes {
		g.values[name] = name
	}
	return cases, nil
}

// define makes an input of each buffer that is only read, and an output of each other.
func (g *guess) define(name string) error {
	g.Op, g.Variants = name, append(g.Variants, variant{manifest.Plain, "unchanged.wgsl"})
	for _, b := range g.buffers() {
		t := newTensor{strings.TrimLeft(b.Name, "_"), g.dtype(b)}
		if b.Writable {
			g.Outputs, g.Writes = append(g.Outputs, t), append(g.Writes, t.Name)
		} else if !b.Uniform {
			g.Inputs, g.Reads = append(g.Inputs, t), append(g.Reads, t.Name)
		}
	}
	if g.Outputs == nil {
		return errors.New("the shader writes no storage buffer of its own, so its operator must be chosen")
	}
	if g.InPlace = g.Inputs == nil; g.InPlace {
		g.Inputs = []newTensor{{g.Outputs[0].Name + "_before", g.Outputs[0].DType}}
	}
	return nil
}

var (
	scalarType = regexp.MustCompile(`\b[fiu]32\b|\bf16\b|\bvec\d[fiuh]\b`)
	vectorType = regexp.MustCompile(`\bvec([234])`)
	scalars    = map[byte]string{'f': "f32", 'i': "i32", 'u': "u32", 'h': "f16"}
	dtypes     = map[string]string{"f32": "float32", "i32": "int32", "u32": "uint32", "f16": "float16"}
)

// element finds what a type is made of: its scalar, and how many of those make one of its vectors.
func (g *guess) element(typ string) (scalar string, width int) {
	if members := g.module.Members(typ); members != nil {
		typ = members[len(members)-1].Type
	}
	if scalar, width = cmp.Or(scalarType.FindString(typ), "f32"), 1; strings.HasPrefix(scalar, "vec") {
		scalar = scalars[scalar[4]]
	}
	if m := vectorType.FindStringSubmatch(typ); m != nil {
		width = int(m[1][0] - '0')
	}
	return scalar, width
}

func (g *guess) dtype(b wgsl.Buffer) string {
	scalar, _ := g.element(g.module.TypeOf(b.Name))
	return dtypes[scalar]
}

// fillSlots gives a buffer the tensor of its name, or else the next input or output that is left.
func (g *guess) fillSlots() {
	buffers := g.buffers()
	sameName := func(b wgsl.Buffer, tensor string) bool {
		return spell.Fold(b.Name) == spell.Fold(tensor) || spell.Fold(b.Name)+"t" == spell.Fold(tensor)
	}
	unnamed := func(tensors []string) []string {
		return slices.DeleteFunc(slices.Clone(tensors), func(t string) bool {
			return slices.ContainsFunc(buffers, func(b wgsl.Buffer) bool { return !b.Uniform && sameName(b, t) })
		})
	}
	all, left := slices.Concat(g.Reads, g.Writes), map[bool][]string{false: unnamed(g.Reads), true: unnamed(g.Writes)}
	for _, b := range buffers {
		s := slot{Group: b.Group, Binding: b.Binding}
		if i := slices.IndexFunc(all, func(t string) bool { return sameName(b, t) }); b.Uniform {
			s.Fields = g.fields(b)
		} else if i >= 0 {
			s.Tensor = all[i]
		} else if next := left[b.Writable]; len(next) > 0 {
			s.Tensor, left[b.Writable] = next[0], next[1:]
		} else {
			s.Tensor = b.Name // which the manifest's reader reports, at its line
		}
		if dtype := g.dtype(b); g.Inputs == nil && s.Tensor == g.Writes[0] && strings.HasPrefix(dtype, "float") {
			g.Requires = fmt.Sprintf("dtypes.%s == '%s'", s.Tensor, dtype)
		}
		g.Slots = append(g.Slots, s)
	}
}

var countNames = []string{"n", "count", "size", "len", "length", "total", "numel", "numelements", "elements"}

// alignments are in words, by a vector's width.
var alignments = map[int]int{1: 1, 2: 2, 3: 4, 4: 4}

// fields lays out a uniform of scalars and vectors, with the padding that WGSL puts before a vector.
func (g *guess) fields(b wgsl.Buffer) (fields []uniformField) {
	members := g.module.Members(g.module.TypeOf(b.Name))
	if members == nil {
		members = []wgsl.Member{{Name: b.Name, Type: g.module.TypeOf(b.Name)}}
	}
	for _, m := range members {
		scalar, width := g.element(m.Type)
		for len(fields)%alignments[width] != 0 {
			fields = append(fields, uniformField{"u32", "0", "padding"})
		}
		f := uniformField{strings.Replace(scalar, "f16", "u32", 1), g.value(m.Name), m.Name}
		if name := strings.TrimLeft(m.Name, "_"); g.Inputs != nil && width == 1 {
			if !slices.ContainsFunc(g.Sizes, func(s size) bool { return s.Name == name }) {
				g.Sizes = append(g.Sizes, size{name, cmp.Or(f.Value, "0")})
			}
			f.Value, f.Note = name, ""
		} else if f.Value == "" || width > 1 {
			f.Value, f.Note = "0", m.Name+": give its value"
		}
		fields = append(fields, slices.Repeat([]uniformField{f}, width)...)
	}
	return fields
}

func (g *guess) value(field string) string {
	if value, ok := g.values[field]; ok {
		return value
	}
	for _, name := range slices.Sorted(maps.Keys(g.values)) {
		if spell.Fold(name) == spell.Fold(field) {
			return g.values[name]
		}
	}
	if slices.Contains(countNames, spell.Fold(field)) {
		return "numel(shapes." + g.Writes[0] + ")"
	}
	return ""
}

// dispatch gives a thread to each element of the first output, and asks for the features that the shader enables.
func (g *guess) dispatch() {
	sizes, width := g.module.Workgroup(g.module.Entries[0], nil).Size, 1
	for i, b := range g.buffers() {
		if g.Slots[i].Tensor == g.Writes[0] {
			_, width = g.element(g.module.TypeOf(b.Name))
		}
	}
	x, shape := max(sizes[0], 1)*width, "shapes."+g.Writes[0]
	if g.Groups = []string{fmt.Sprintf("ceilDiv(numel(%s), %d)", shape, x)}; sizes[1] > 1 {
		g.Groups = []string{fmt.Sprintf("ceilDiv(dim(%s, -1), %d)", shape, x), fmt.Sprintf("ceilDiv(numel(%s) / dim(%[1]s, -1), %d)", shape, sizes[1])}
	}
	features := map[string]string{"f16": device.ShaderF16, "subgroups": device.Subgroups, "chromium_experimental_subgroup_matrix": device.SubgroupMatrix}
	for _, name := range g.module.Enables {
		if feature, ok := features[name]; ok {
			g.Features = append(g.Features, feature)
		}
	}
}
