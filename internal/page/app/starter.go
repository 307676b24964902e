package app

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/kernel/scaffold"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/page/draft"
	"example.com/wgslbench/internal/page/query"
	"example.com/wgslbench/internal/page/workspace"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/text/jsondoc"
	"example.com/wgslbench/internal/text/spell"
)

// starter is the form that starts a draft.
type starter struct {
	*drafts
	driver *driver

	// operator and variant are what to copy, and name is that of a new operator.
	operator, variant, name string
	// shader is pasted code, which computes shaderOp or else a new operator.
	shader, shaderOp string
	// running keeps the answers of startingShaders, by OP/VARIANT, since each rendering asks.
	running map[string][]string
}

func (s *starter) handlers() handlers {
	return handlers{
		"starting":        func(Event) { s.starting = !s.starting },
		"from-operator":   func(e Event) { s.operator, s.variant = e.Value, "" },
		"from-variant":    func(e Event) { s.variant = e.Value },
		"operator-name":   func(e Event) { s.name = e.Value },
		"shader":          func(e Event) { s.shader = e.Value },
		"shader-operator": func(e Event) { s.shaderOp = e.Value },
		"copy-folder":     func(e Event) { s.copyFolder(e.Value) },
		"copy-variant": func(Event) {
			o, v := s.chosenVariant()
			s.copyVariant(o.Name, v.Name, "")
		},
		"edit-entry": func(e Event) {
			variant, id, _ := strings.Cut(e.Value, " ")
			operator, _, _ := strings.Cut(id, "/")
			s.copyVariant(operator, variant, id)
		},
		"new-operator": func(Event) {
			name := cmp.Or(s.name, "my-op")
			files, _ := scaffold.Operator(s.files.builtin, name)
			s.begin(draft.New(name, files), nil)
		},
		"use-shader": func(Event) { s.usePaste() },
	}
}

func (s *starter) usePaste() {
	paste := &scaffold.Paste{Code: string(jsondoc.Decode([]byte(s.shader))), Op: s.shaderOp, Folder: "my-shader"}
	files, _, err := paste.Files(s.files.builtin)
	d := draft.New(paste.Folder, files)
	d.Paste = paste
	s.begin(d, err)
	if err == nil {
		s.shader, s.cursor, s.target = "", cursor{}, Target{ID: "guesses", Focus: true}
	}
}

// offer puts a shader that came without a manifest in the form.
func (s *starter) offer(code string) {
	s.starting, s.shader = true, code
	s.setView(query.EditView)
	s.target = Target{ID: "shader-operator", Focus: true}
}

// chosenVariant is the user's choice, or else the operator's first that this device can run.
func (s *starter) chosenVariant() (*library.Operator, library.Variant) {
	o := cmp.Or(s.files.builtin.Find(s.operator), s.files.builtin.Find("EyeLike")) // the simplest
	if v, ok := o.Variant(s.variant); ok && v.Parts == nil {
		return o, v
	}
	runs := func(v library.Variant) bool {
		return v.Parts == nil && s.lacking(v) == "" && (!s.driver.ready() || s.startingShaders(o, v) != nil)
	}
	return o, o.Variants[max(slices.IndexFunc(o.Variants, runs), 0)]
}

// startingShaders are those that a copy's first case runs: on the device, or on any if there is none.
func (s *starter) startingShaders(o *library.Operator, v library.Variant) []string {
	if !s.driver.ready() {
		return scaffold.StartingShaders(device.Baseline(), s.files.builtin, o, v)
	}
	id := o.Name + "/" + v.Name
	if _, known := s.running[id]; !known {
		s.running[id] = scaffold.StartingShaders(s.driver.environment.Info, s.files.builtin, o, v)
	}
	return s.running[id]
}

// mainShader is the file of a copy that is most worth editing: one that runs, and if possible is named after the variant.
func (s *starter) mainShader(o *library.Operator, v library.Variant, files draft.Files) string {
	names := files.Names()
	if running := s.startingShaders(o, v); running != nil {
		names = slices.DeleteFunc(names, func(name string) bool {
			return !slices.ContainsFunc(running, func(shader string) bool { return strings.HasSuffix(shader, "/"+name) })
		})
	}
	namesakes := lists.Filter(names, func(name string) bool { return strings.Contains(spell.Fold(name), spell.Fold(v.Name)) })
	return cmp.Or(slices.Concat(namesakes, names)...)
}

// lacking names a feature that a variant needs and the device lacks, if there is one. The interpreter lacks none.
func (s *starter) lacking(v library.Variant) string {
	feature, _ := lists.Find(v.Features, func(feature string) bool {
		offered := s.driver.noDevice != "" || s.driver.ready() && s.driver.environment.Has(feature)
		return !offered || slices.Contains(s.query.Without, feature)
	})
	return feature
}

// copyVariant takes the case to begin with, if that is not the copy's first. A user's variant is copied with its folder.
func (s *starter) copyVariant(operator, variant, caseID string) {
	if o := s.files.loaded.Library.Find(operator); o != nil {
		if v, ok := o.Variant(variant); ok && v.Folder != "" {
			s.copyFolder(v.Home.Dir)
			return
		}
	}
	files, name, err := scaffold.Variant(s.files.builtin, operator+"/"+variant)
	d := draft.New(strings.ToLower(operator)+"-"+strings.TrimPrefix(name, "my-"), files)
	d.Case = caseID
	if err == nil {
		o := s.files.builtin.Find(operator)
		v, _ := o.Variant(variant)
		d.Shown = s.mainShader(o, v, d.Files)
	}
	s.begin(d, err)
}

// copyFolder takes the user's kernel folder that has this path or lies above it, with its case files.
func (s *starter) copyFolder(dir string) {
	w := s.files.all()
	for _, k := range w.Kernels {
		if _, inside := within(k.Dir, dir+"/"); !inside {
			continue
		}
		files, data := maps.Clone(k.Files), map[string]workspace.DataFile{}
		for name, file := range w.Dropped {
			if name, inside := within(k.Dir, name); inside {
				data[name] = file
			}
		}
		for _, f := range w.Cases {
			if name, inside := within(k.Dir, f.Name); inside {
				files[name] = f.Data
				for named, file := range f.Named {
					data[path.Join(path.Dir(name), named)] = file
				}
			}
		}
		d := draft.New(k.Dir, files)
		d.Attached = data
		s.begin(d, nil)
		return
	}
}

// within gives a file's path from a folder, if it lies in that.
func within(dir, file string) (string, bool) {
	dir = path.Clean(dir)
	if dir == "." {
		return file, !path.IsAbs(file) && !strings.HasPrefix(file, "..")
	}
	return strings.CutPrefix(strings.TrimPrefix(file, "./"), dir+"/")
}

type starterView struct {
	// Closable says that there is a draft to return to.
	Closable                             bool
	Operators, Variants, ShaderOperators []option
	Summary, Name, Shader                string
	Folders                              []string
}

func (s *starter) view() *starterView {
	chosen, variant := s.chosenVariant()
	v := &starterView{
		Closable: s.current() != nil, Summary: report.Printable(variant.Summary), Name: s.name, Shader: s.shader,
		Folders: s.files.all().KernelDirs(), ShaderOperators: []option{{Label: "a new operator"}},
	}
	for _, o := range s.files.builtin.Operators {
		if len(o.Variants) > 0 {
			v.Operators = append(v.Operators, named(o.Name, o == chosen))
			v.ShaderOperators = append(v.ShaderOperators, named(o.Name, o.Name == s.shaderOp))
		}
	}
	sortOptions(v.Operators)
	sortOptions(v.ShaderOperators)
	for _, other := range chosen.Variants {
		item := named(other.Name, other.Name == variant.Name)
		if s.driver.ready() && s.lacking(other) != "" {
			item.Label += " (this device lacks " + s.lacking(other) + ")"
		}
		if other.Parts == nil { // else it has no shaders of its own
			v.Variants = append(v.Variants, item)
		}
	}
	return v
}
