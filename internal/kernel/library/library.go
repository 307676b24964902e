// Package library gathers the operators and variants of a run: the built-in
// ones, and those in users' kernel folders.
package library

import (
	"io/fs"
	"slices"
	"sync"

	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/op/defined"
	"example.com/wgslbench/internal/text/jsondoc"
	"example.com/wgslbench/internal/text/spell"
	"example.com/wgslbench/kernels"
)

// Library is every known operator.
type Library struct {
	Operators []*Operator

	usersManifests []*manifest.Manifest
}

// Operator is a contract with its variants, in order of preference.
type Operator struct {
	*op.Operator
	// Fusion is set for an operator that is defined as a graph of others.
	Fusion   *defined.Fusion
	Variants []Variant

	definition jsondoc.Node // absent for a built-in operator
	hides      bool         // it has taken the name of a built-in one
	partsPlain *Variant     // a fused operator's reference
}

// Variant is a manifest's variant under the name that it has in this library:
// its own, or FOLDER:NAME where two folders use one name.
type Variant struct {
	*manifest.Variant
	Name   string
	Folder string // empty for a built-in variant
	// Parts is set for a variant that runs a fused operator's parts, and has those.
	Parts *Library
}

// IsUsers reports whether the variant comes from a user's folder.
func (v Variant) IsUsers() bool { return v.Folder != "" }

// IsPlain reports whether its manifest calls it that.
func (v Variant) IsPlain() bool { return v.Variant.Name == manifest.Plain }

// IsCalled reports whether it has a name, with or without its folder.
func (v Variant) IsCalled(name string) bool { return v.Name == name || v.Variant.Name == name }

// Load returns the built-in operators together with what the folders add.
func Load(folders ...Folder) (*Library, jsondoc.Problems) {
	builtin.once.Do(func() { builtin.library, builtin.problems = readBuiltin(kernels.Files) })
	return builtin.library.with(folders, builtin.problems)
}

// builtin is read once, since the page loads its folders again at each edit. With sync.OnceValues
// the engine's module, which loads no library, would still link all the code that reads one.
var builtin struct {
	once     sync.Once
	library  *Library
	problems jsondoc.Problems
}

// LoadWith is Load with other files in place of the built-in variants.
func LoadWith(files fs.FS, folders ...Folder) (*Library, jsondoc.Problems) {
	base, problems := readBuiltin(files)
	return base.with(folders, problems)
}

func readBuiltin(files fs.FS) (*Library, jsondoc.Problems) {
	l := &Library{Operators: lists.Map(kernels.Operators(), func(o *op.Operator) *Operator { return &Operator{Operator: o} })}
	sources, problems := readFolder(Folder{Dir: "kernels", Files: files}, "")
	return l, append(problems, l.addSources(sources)...)
}

// with gives a copy of the built-in library that has users' folders too, and adds their problems to its own.
func (l *Library) with(folders []Folder, problems jsondoc.Problems) (*Library, jsondoc.Problems) {
	var sources []source
	for i, label := range folderLabels(folders) {
		more, unread := readFolder(folders[i], label)
		sources, problems = append(sources, more...), slices.Concat(problems, unread)
	}
	extended := &Library{usersManifests: lists.Map(sources, func(s source) *manifest.Manifest { return s.Manifest })}
	for _, o := range l.Operators {
		if !slices.ContainsFunc(sources, o.isDisplacedBy) {
			own := *o
			own.Variants = slices.Clone(o.Variants)
			extended.Operators = append(extended.Operators, &own)
		}
	}
	return extended, slices.Concat(problems, extended.addSources(sources))
}

func (l *Library) addSources(sources []source) (problems jsondoc.Problems) {
	// Definitions go first, so that the order of folders does not decide whether an operator is known.
	for _, s := range sources {
		if s.Define != nil && !s.Fused() && s.doc.Faults() == 0 {
			l.define(s)
		}
	}
	l.defineFused(lists.Filter(sources, source.Fused))
	// So do their variants, among which the default is.
	for _, defining := range []bool{true, false} {
		for _, s := range sources {
			if (s.Define != nil) == defining && s.doc.Faults() == 0 {
				l.add(s.Manifest, s.label)
			}
		}
	}
	for _, o := range l.Operators {
		if o.Fusion != nil && o.partsPlain == nil {
			l.addUnfused(o)
		}
		o.qualifyNames()
	}
	for _, s := range sources {
		problems = append(problems, s.doc.Problems...)
	}
	return problems
}

func (l *Library) add(m *manifest.Manifest, label string) {
	var family []*op.Operator
	for _, node := range m.Ops {
		name := op.BareName(node.Text())
		if l.index(name) < 0 {
			node.Errorf(`%q is not a known operator, and the manifest has no "define"%s`, name, spell.Hint(name, l.Names()))
			return
		}
		o := l.FindAt(node, node.Text())
		if o == nil {
			return
		}
		o.addVariants(lists.Filter(m.Variants, func(v *manifest.Variant) bool { return slices.Contains(v.Ops, name) }), label)
		family = append(family, o.Operator)
	}
	for _, v := range m.Variants {
		checkNames(family, v)
	}
}

func (o *Operator) addVariants(variants []*manifest.Variant, label string) {
	for _, v := range variants {
		if slices.ContainsFunc(o.Variants, func(w Variant) bool { return w.Folder == label && w.Name == v.Name }) {
			v.Node.Get("name").Errorf("another manifest in this folder gives %s a variant of this name", o.Name)
		}
		o.Variants = append(o.Variants, Variant{Variant: v, Name: v.Name, Folder: label})
	}
}

func (o *Operator) qualifyNames() {
	uses := map[string]int{}
	for _, v := range o.Variants {
		uses[v.Name]++
	}
	for i, v := range o.Variants {
		if uses[v.Name] > 1 && v.IsUsers() {
			o.Variants[i].Name = v.Folder + ":" + v.Name
		}
	}
}

// Names lists the operators.
func (l *Library) Names() []string {
	return lists.Map(l.Operators, func(o *Operator) string { return o.Name })
}

// VariantNames lists the variants of all operators, each name once.
func (l *Library) VariantNames() (names []string) {
	for _, o := range l.Operators {
		for _, v := range o.Variants {
			names = append(names, v.Name)
		}
	}
	return lists.SortedSet(names)
}

// Builtin finds a built-in operator by its exact name, or returns nil.
func Builtin(name string) *op.Operator {
	o, _ := lists.Find(kernels.Operators(), func(o *op.Operator) bool { return o.Name == name })
	return o
}

// IsBuiltin is false for an operator that a user's manifest defines.
func (o *Operator) IsBuiltin() bool { return !o.definition.Present() }

// Variant finds a variant by its name in the library.
func (o *Operator) Variant(name string) (Variant, bool) {
	return lists.Find(o.Variants, func(v Variant) bool { return v.Name == name })
}

// Reference is the variant that others are compared with on the GPU: the first plain one,
// or for a fused operator the plain variants of its parts.
func (o *Operator) Reference() (Variant, bool) {
	if o.partsPlain != nil {
		return *o.partsPlain, true
	}
	return lists.Find(o.Variants, Variant.IsPlain)
}

// HasTunable reports whether any variant has a tunable of this name, in any naming style.
func (o *Operator) HasTunable(name string) bool {
	same := func(t manifest.Tunable) bool { return spell.Fold(t.Name) == spell.Fold(name) }
	return slices.ContainsFunc(o.Variants, func(v Variant) bool { return slices.ContainsFunc(v.Tunables, same) })
}
