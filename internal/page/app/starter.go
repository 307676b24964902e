package app

import (
	"cmp"
	"path"
	"strings"

	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/kernel/scaffold"
	"example.com/wgslbench/internal/page/draft"
	"example.com/wgslbench/internal/page/query"
	"example.com/wgslbench/internal/report"
)

// starter is the form that starts a draft.
type starter struct {
	open bool
	// operator and variant are what to copy, and name is that of a new operator.
	operator, variant, name string
	// shader is pasted code, which computes shaderOp or else a new operator.
	shader, shaderOp string
}

// handleStarter acts on the events that start a draft, and reports whether e was one.
func (a *App) handleStarter(e Event) bool {
	s := &a.editor.starter
	fields := map[string]*string{"from-operator": &s.operator, "from-variant": &s.variant, "operator-name": &s.name, "shader": &s.shader, "shader-operator": &s.shaderOp}
	if field := fields[e.Name]; field != nil {
		*field = e.Value
		return true
	}
	switch e.Name {
	case "starting":
		s.open = !s.open
	case "copy-variant":
		o, v := a.chosenVariant()
		a.copyVariant(o.Name+"/"+v.Name, "")
	case "edit-entry":
		variant, id, _ := strings.Cut(e.Value, " ")
		operator, _, _ := strings.Cut(id, "/")
		a.copyVariant(operator+"/"+variant, id)
	case "copy-folder":
		a.copyFolder(e.Value)
	case "new-operator":
		name := cmp.Or(s.name, "my-op")
		files, _ := scaffold.Operator(a.library, name)
		a.startDraft(draft.New(name, files), nil)
	case "use-shader":
		files, err := scaffold.Shader(a.library, s.shaderOp, "my-shader", s.shader)
		if a.startDraft(draft.New("my-shader", files), err); err == nil {
			s.shader = ""
		}
	default:
		return false
	}
	return true
}

func (a *App) startDraft(d *draft.Draft, err error) {
	const title = "The kernel cannot be started:"
	if a.dismiss(title); err != nil {
		a.notify("bad", title, err.Error()+".")
		return
	}
	a.addDraft(d)
	a.setView(query.EditView)
	a.target = Target{ID: "editing", Focus: true, Line: 1}
}

// offerShader puts a shader that came without a manifest in the form.
func (a *App) offerShader(code string) {
	a.editor.starter.open, a.editor.starter.shader = true, code
	a.editor.revision++
	a.setView(query.EditView)
	a.target = Target{ID: "shader-operator", Focus: true}
}

func (a *App) chosenVariant() (*library.Operator, library.Variant) {
	s := &a.editor.starter
	o := cmp.Or(a.library.Find(s.operator), a.library.Find("EyeLike")) // the simplest
	if v, ok := o.Variant(s.variant); ok && v.Parts == nil {
		return o, v
	}
	return o, o.Variants[0]
}

// copyVariant takes OP/VARIANT, and the case to begin with if that is not the copy's first. A user's variant is copied with its folder.
func (a *App) copyVariant(from, caseID string) {
	operator, name, _ := strings.Cut(from, "/")
	if o := a.loaded.Library.Find(operator); o != nil {
		if v, ok := o.Variant(name); ok && v.Folder != "" {
			a.copyFolder(v.Dir)
			return
		}
	}
	files, name, err := scaffold.Variant(a.library, from)
	d := draft.New(strings.ToLower(operator)+"-"+strings.TrimPrefix(name, "my-"), files)
	d.Case = caseID
	a.startDraft(d, err)
}

// copyFolder takes the user's kernel folder that has this path or lies above it, with its case files.
func (a *App) copyFolder(dir string) {
	w := a.served.With(a.dropped)
	for _, k := range w.Kernels {
		if _, inside := within(k.Dir, dir+"/"); !inside {
			continue
		}
		files := map[string][]byte{}
		for _, f := range w.Cases {
			if name, inside := within(k.Dir, f.Name); inside {
				files[name] = f.Data
			}
		}
		for name, data := range k.Files {
			files[name] = data
		}
		a.startDraft(draft.New(k.Dir, files), nil)
		return
	}
}

// within gives a file's path from a folder, if it lies in that.
func within(dir, file string) (string, bool) {
	if dir = path.Clean(dir); dir == "." {
		return file, !path.IsAbs(file) && !strings.HasPrefix(file, "..")
	}
	return strings.CutPrefix(strings.TrimPrefix(file, "./"), dir+"/")
}

type starterForm struct {
	// Closable says that there is a draft to return to.
	Closable                             bool
	Operators, Variants, ShaderOperators []option
	Summary, Name, Shader                string
	Folders                              []string
	Revision                             int
}

func (a *App) starterForm() *starterForm {
	s := &a.editor.starter
	chosen, variant := a.chosenVariant()
	f := &starterForm{
		Closable: a.editor.draft() != nil, Summary: report.Printable(variant.Summary), Name: s.name, Shader: s.shader, Revision: a.editor.revision,
		ShaderOperators: []option{{Label: "a new operator"}},
	}
	for _, o := range a.library.Operators {
		if len(o.Variants) > 0 {
			f.Operators = append(f.Operators, option{Value: o.Name, Label: o.Name, On: o == chosen})
			f.ShaderOperators = append(f.ShaderOperators, option{Value: o.Name, Label: o.Name, On: o.Name == s.shaderOp})
		}
	}
	sortOptions(f.Operators)
	sortOptions(f.ShaderOperators)
	for _, v := range chosen.Variants {
		if v.Parts == nil { // else it has no shaders of its own
			f.Variants = append(f.Variants, option{Value: v.Name, Label: v.Name, On: v.Name == variant.Name})
		}
	}
	for _, k := range a.served.With(a.dropped).Kernels {
		f.Folders = append(f.Folders, k.Dir)
	}
	return f
}
