package plan

import (
	"fmt"
	"maps"
	"strings"

	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/text/formula"
	"example.com/wgslbench/internal/wgsl"
)

// shader is a step's final WGSL. All turns of a repeat that give the same code share one.
type shader struct {
	wgsl.Source
	path   string
	module *wgsl.Module
	// mentions has the names that it was made from: those of its code and of its template's actions.
	mentions map[string]bool

	// A template has its bindings, and may ask for a long grid to be folded.
	bindings  []program.Binding
	foldsGrid bool
	// Plain WGSL has the buffers that its entry point uses.
	used []wgsl.Buffer
	// immediate names the var<immediate> that it uses, if any.
	immediate string

	// What has been worked out: the layouts of variables, and its needs with each set of constants.
	layout     func(variable string) []wgsl.Word
	workgroups map[string]wgsl.Workgroup
}

// shaderCache has the shaders of one step, by the values of those changing names that any of them mentions.
type shaderCache struct {
	mentioned map[string]bool
	shaders   map[string]*shader
}

func (c *shaderCache) key(defines map[string]string, changing formula.Scope) string {
	key := fmt.Sprintf("%q", defines)
	for _, name := range changing.Names() {
		if c.mentioned[name] {
			key += fmt.Sprintf(" %s=%s", name, changing[name])
		}
	}
	return key
}

// shader gives a step's WGSL, and makes it only if no earlier turn did. After a mistake it may give nil.
func (b *builder) shader(def *manifest.Dispatch, uses []manifest.Use, groups [3]int) *shader {
	defines := b.defines(def)
	cache := b.shaders[def]
	if cache == nil {
		cache = &shaderCache{mentioned: map[string]bool{}, shaders: map[string]*shader{}}
		b.shaders[def] = cache
	}
	var changing formula.Scope // plain WGSL sees only its macros
	if len(def.Bindings) == 0 {
		changing = b.changingValues(groups)
	}
	key := cache.key(defines, changing)
	b.check(def.Node, b.budget.spendText(len(key)))
	if s, made := cache.shaders[key]; made || b.err != nil {
		return s
	}

	s := &shader{mentions: map[string]bool{}, workgroups: map[string]wgsl.Workgroup{}}
	if len(def.Bindings) > 0 {
		b.fromPlainWGSL(s, def, defines)
	} else {
		b.fromTemplate(s, def, defines, uses, groups)
	}
	if b.err != nil {
		return nil
	}
	s.layout = op.Remember(s.module.Layout)
	b.findResources(s, def)
	for name := range changing {
		cache.mentioned[name] = cache.mentioned[name] || s.mentions[name]
	}
	cache.shaders[cache.key(defines, changing)] = s
	return s
}

// expand follows a shader's macros, and then unrolls its loops, which can read the given constants.
func (b *builder) expand(s *shader, code wgsl.Source, defines map[string]string, given formula.Scope) (wgsl.Source, error) {
	code, err := wgsl.Preprocess(code, defines, b.sources.include)
	if err != nil {
		return code, err
	}
	maps.Copy(s.mentions, wgsl.Mentions(code.Code)) // unrolling will use up some names
	return wgsl.Unroll(code, given)
}

// changingValues are those that a template can read and that differ between the commands of one step.
func (b *builder) changingValues(groups [3]int) formula.Scope {
	values := formula.Scope{"batch": b.env.Scope["batch"], "groupCount": formula.Num(groups[0]), "groupIndex": formula.Num(0)}
	folded := fold(groups, b.maxGroups())
	if folded[1] > 1 {
		values["groupIndex"] = formula.Num(folded[0])
	}
	for name := range b.perTurn {
		values[name] = b.env.Scope[name]
	}
	return values
}

// defines evaluates a step's macros. One that is false is left undefined, for #ifdef.
func (b *builder) defines(def *manifest.Dispatch) map[string]string {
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
		if err == nil {
			err = b.budget.spendText(len(macros[d.Name]))
		}
		if err != nil {
			b.check(def.Node.Get("defines", d.Name), err)
			return nil
		}
	}
	return macros
}

// findResources looks at what a shader's entry point uses besides buffers.
func (b *builder) findResources(s *shader, def *manifest.Dispatch) {
	if handles := s.module.Handles(def.Entry); len(handles) > 0 {
		b.failAt(def.Node.Get("shader"), "%s uses %s, a %s, but textures and samplers are not supported: a kernel can use only buffers",
			def.Shader, handles[0].Name, handles[0].Type)
	}
	s.immediate = s.module.Immediate(def.Entry)
	if s.immediate != "" && len(def.Immediates) == 0 {
		b.failAt(def.Node.Get("immediates"), "nothing is given for %s, the var<immediate> of %s", s.immediate, def.Shader)
	}
}
