// Package suite loads case files into checked calls, and selects among them.
package suite

import (
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"example.com/wgslbench/cases"
	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/recording"
	"example.com/wgslbench/internal/tensor/datafile"
	"example.com/wgslbench/internal/text/filekind"
	"example.com/wgslbench/internal/text/formula"
	"example.com/wgslbench/internal/text/jsondoc"
)

// File is a case file's contents.
type File struct {
	Name string
	Data []byte
	// Folders names the folders that enclose the file, the nearest first.
	Folders []string
	// Optional marks a file met in a folder, which is passed over if it is JSON without cases.
	Optional bool
	// Open opens the data files that its cases name. It may be nil.
	Open datafile.Open
}

// Suite is a list of valid cases, and all that was wrong with the files they came from.
type Suite struct {
	Calls    []*op.Call
	Problems jsondoc.Problems
	// Foreign names the files, met in a folder, that have cases of an unknown operator.
	Foreign []string

	// Sizes are for the models that are added after they are set. FreeSizes
	// names the sizes that those leave open, and HasDecoder says that steps size one.
	Sizes
	FreeSizes  []string
	HasDecoder bool
	modelNames map[string]bool

	library *library.Library
	op      string
	places  map[string]jsondoc.Problem // where each case was met, by its ID
}

// New starts an empty suite. Files that name no operator are of the one called defaultOp, if that is given.
func New(lib *library.Library, defaultOp string) *Suite {
	return &Suite{library: lib, op: defaultOp, places: map[string]jsondoc.Problem{}, modelNames: map[string]bool{}}
}

// AddBuiltin adds the built-in cases, less those of an operator that a user's definition hides.
func (s *Suite) AddBuiltin() {
	names, _ := fs.Glob(cases.Files, "*.json") // embedded files are always readable
	for _, name := range names {
		if !s.library.Hides(strings.TrimSuffix(name, ".json")) { // each is named after its operator
			data, _ := cases.Files.ReadFile(name)
			s.Add(File{Name: "cases/" + name, Data: data})
		}
	}
}

// Add reads one file, and reports whether it was a case file. Its valid cases are added even if others are not.
func (s *Suite) Add(f File) (taken bool) {
	doc := jsondoc.Parse(f.Name, f.Data)
	if f.Optional && doc.Faults() == 0 && filekind.OfJSON(doc.Root()) != filekind.Cases {
		return false
	}
	drafts := casefile.Read(doc, f.Open)
	fileOp := s.operatorOf(f, doc.Root(), drafts)
	noted := map[string]bool{}
	for _, draft := range drafts {
		o := fileOp
		if own := draft.Node.Get("op"); own.Present() {
			o = s.find(f, own, own.Text())
		}
		if o == nil {
			continue
		}
		unique := s.claim(o.Name+"/"+draft.Case.Name, draft)
		if call := bind(o, draft); call != nil && unique {
			s.Calls = append(s.Calls, call)
		}
		for _, name := range slices.Sorted(maps.Keys(draft.Case.Tunables)) {
			if !o.HasTunable(name) && !noted[name] {
				noted[name] = true
				draft.Node.Get("tunables", name).Warnf("no variant of %s has this tunable, so it has no effect", o.Name)
			}
		}
	}
	slices.SortStableFunc(doc.Problems, func(a, b jsondoc.Problem) int { return a.Line - b.Line })
	s.Problems = append(s.Problems, doc.Problems...)
	return true
}

// FileOf names the case file or model that a call came from.
func (s *Suite) FileOf(call *op.Call) string { return s.places[call.Case.ID()].File }

func (s *Suite) claim(id string, draft casefile.Draft) bool {
	if first, taken := s.places[id]; taken && draft.Case.Name != "" {
		draft.Node.Get("name").Errorf("duplicate name: %s:%d has it too", first.File, first.Line)
		return false
	}
	s.places[id] = draft.Node.Where()
	return true
}

func bind(o *library.Operator, draft casefile.Draft) *op.Call {
	if !draft.Sound {
		return nil
	}
	call, faults := o.Bind(draft.Case)
	for _, fault := range faults {
		draft.Node.Get(fault.Field...).Errorf("%s", fault.Message)
	}
	if call == nil || call.Case.Unsupported != "" {
		return call
	}
	scope := op.Scope(call.Case)
	for name, v := range op.Scope(draft.Case) { // tensors keep the file's own names too
		if name != "op" && name != "args" && name != "attrs" {
			maps.Copy(scope[name].Fields, v.Fields)
		}
	}
	for i, value := range draft.Values {
		env := formula.Env{Scope: scope}
		f, err := env.Float(value.Expr)
		if err == nil && f < 0 {
			err = fmt.Errorf("%g is negative", f)
		}
		if err != nil {
			value.Node.Errorf("bad expression %.80q: %v", value.Expr.Source, err)
		}
		call.Case.Metrics[i].Value = f
	}
	return call
}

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
