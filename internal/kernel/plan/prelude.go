package plan

import (
	"cmp"
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/template"

	"example.com/wgslbench/internal/text/formula"
	"example.com/wgslbench/internal/wgsl"
)

//go:embed helpers.wgsl
var helperSource string

var helpers = template.Must(template.New("helpers").Parse(helperSource))

// accessors are the helpers that each tensor can have. One may call only those after it.
var accessors = []string{"store4Until", "store4", "store", "load4", "index", "load"}

const carefulPack = "wgslbench_pack"

// prelude is what the harness declares for a shader. It follows the shader's
// own code, as WGSL allows, and has only what that code mentions.
type prelude struct {
	values     formula.Scope
	tensors    []boundTensor
	idleBounds []string
	grid       [3]int
}

// usesTensor tells whether any of the names is the tensor's own, or could be that of one of its helpers or constants.
func usesTensor(names map[string]bool, tensor string) bool {
	for name := range names {
		if strings.Contains("_"+name+"_", "_"+tensor+"_") {
			return true
		}
	}
	return false
}

// appendTo declares the names that a shader mentions but does not declare. It changes the set.
func (p prelude) appendTo(body string, module *wgsl.Module, wanted map[string]bool) (string, error) {
	maps.DeleteFunc(wanted, func(name string, _ bool) bool { return module.Declares(name) })
	var out strings.Builder
	if slices.ContainsFunc(p.tensors, boundTensor.needsF16) && !slices.Contains(module.Enables, "f16") {
		out.WriteString("enable f16; ") // on the first line, so that no line moves
	}
	out.WriteString(strings.TrimRight(body, "\n") + "\n\n// Declared by wgslbench.\n")

	for _, name := range p.values.Names() {
		if !wanted[name] {
			continue
		}
		literal := wgslLiteral(p.values[name])
		if literal != "" {
			fmt.Fprintf(&out, "const %s = %s;\n", name, literal)
		}
	}
	for i, t := range p.tensors {
		mode := "read"
		if t.Write {
			mode = "read_write"
		}
		fmt.Fprintf(&out, "@group(0) @binding(%d) var<storage, %s> %s: array<%s>;\n", i, mode, t.Name, t.Element)
		if wanted[t.Name+"_type"] {
			fmt.Fprintf(&out, "alias %s_type = %s;\n", t.Name, t.Type)
		}
	}
	err := p.writeHelpers(&out, wanted)
	return out.String(), err
}

func (p prelude) writeHelpers(out *strings.Builder, wanted map[string]bool) (err error) {
	write := func(helper string, data any) {
		start := out.Len()
		err = cmp.Or(err, helpers.ExecuteTemplate(out, helper, data))
		maps.Copy(wanted, wgsl.Mentions(out.String()[start:]))
		out.WriteByte('\n')
	}
	if wanted["groupIndex"] {
		write("groupIndex", p.grid)
	}
	for _, name := range p.idleBounds {
		write("idleStore", name)
	}
	for _, t := range p.tensors {
		for _, accessor := range accessors {
			if !wanted[accessor+"_"+t.Name] {
				continue
			}
			if err := t.offers(accessor); err != nil {
				return fmt.Errorf("%s_%s: %w", accessor, t.Name, err)
			}
			write(accessor, t)
		}
	}
	if wanted[carefulPack] {
		write(carefulPack, nil)
	}
	return err
}

// wgslLiteral spells a value as a constant of abstract type, or gives "" if WGSL has none for it.
func wgslLiteral(v formula.Value) string {
	if v.Kind == formula.Number || v.Kind == formula.Boolean {
		return v.String()
	}
	if len(v.Items) == 0 || slices.ContainsFunc(v.Items, func(item formula.Value) bool { return item.Kind != formula.Number }) {
		return ""
	}
	return "array(" + strings.Trim(v.String(), "[]") + ")"
}
