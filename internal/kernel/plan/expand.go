package plan

import (
	"fmt"
	"maps"
	"path"
	"strings"

	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/text/formula"
	"example.com/wgslbench/internal/wgsl"
)

// expand turns the directives, macros and unrolled loops of a shader into WGSL.
// Values are the constants that the harness will declare for it.
func (b *builder) expand(s wgsl.Source, def manifest.Step, values formula.Scope) (wgsl.Source, error) {
	defines, err := b.defines(def)
	if err != nil {
		return s, err
	}
	if s, err = wgsl.Preprocess(s, defines, b.readIncluded); err != nil {
		return s, err
	}
	return wgsl.Unroll(s, values)
}

// defines evaluates a step's macros. One that is false is left undefined, for #ifdef.
func (b *builder) defines(def manifest.Step) (map[string]string, error) {
	macros := map[string]string{}
	for _, d := range def.Defines {
		v, err := b.env.Eval(d.Expr)
		switch {
		case err != nil:
		case v.Kind == formula.Boolean && v.Truth():
			macros[d.Name] = "1"
		case v.Kind == formula.Boolean:
		case v.Kind == formula.Text && !strings.Contains(v.Str, "\n"):
			macros[d.Name] = v.Str
		case wgslLiteral(v) != "":
			macros[d.Name] = wgslLiteral(v)
		default:
			err = fmt.Errorf("%s cannot be written in a line of WGSL", v)
		}
		if err != nil {
			return nil, mistake(def.Node.Get("defines", d.Name), err)
		}
	}
	return macros, nil
}

// readIncluded looks for the file of an #include beside the file that names it, and then as for a template's include.
func (b *builder) readIncluded(from, name string) (wgsl.Source, error) {
	folder := path.Dir(strings.TrimPrefix(from, path.Clean(b.Variant.Dir)+"/"))
	if s, err := readFile(b.Variant.Variant, path.Join(folder, name)); err == nil {
		return s, nil
	}
	return readFile(b.Variant.Variant, name)
}

func readFile(v *manifest.Variant, name string) (wgsl.Source, error) {
	code, shown, err := Source(v, name)
	return wgsl.File(shown, code), err
}

// shaderValues are the constants that a template's shader can mention.
func (b *builder) shaderValues(step *program.Command, def manifest.Step) formula.Scope {
	values := maps.Clone(b.env.Scope)
	values["groupCount"] = formula.Num(step.Groups[0])
	for _, use := range def.Uses {
		if t := b.tensor(use.Tensor); t != nil {
			delete(values, t.Name)
			values[t.Name+"_count"] = formula.Num(t.Count())
		}
	}
	return values
}
