package scaffold

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/text/spell"
)

// Variant gives the files of a working copy of a built-in variant, which is given as OP/VARIANT.
func Variant(lib *library.Library, from string) (files map[string][]byte, name string, err error) {
	opName, variantName, _ := strings.Cut(from, "/")
	o := lib.Find(opName)
	if o == nil {
		return nil, "", fmt.Errorf("unknown operator %q%s", opName, spell.Hint(op.BareName(opName), lib.Names()))
	}
	v, ok := o.Variant(variantName)
	if !ok {
		names := lists.Map(o.Variants, func(v library.Variant) string { return o.Name + "/" + v.Name })
		return nil, "", fmt.Errorf("%q is not one of %s", from, strings.Join(names, ", "))
	}
	if v.Parts != nil {
		return nil, "", fmt.Errorf("%s has no shaders of its own; copy a variant of one of its parts", from)
	}

	files, name = map[string][]byte{}, "my-"+v.Name
	for _, source := range v.Sources() {
		files[source.Name] = source.Data
	}
	if files[manifest.FileName], err = manifestOf(v, name, o.Name); err != nil {
		return nil, "", err
	}
	files["cases.json"], err = casesFor(lib, o, v)
	return files, name, err
}

// manifestOf leaves out "prefer", since a copy is meant to run wherever it is right. Of a family, it serves one operator.
func manifestOf(v library.Variant, name, operator string) ([]byte, error) {
	file, err := v.Home.ReadFile(manifest.FileName)
	if err != nil {
		return nil, err
	}
	root, err := hujson.Parse(file.Data)
	if err != nil {
		return nil, err
	}
	top := root.Value.(*hujson.Object) // a fused operator's definition stays built in
	top.Members = slices.DeleteFunc(top.Members, func(m hujson.ObjectMember) bool { return text(&m.Name) == "define" })
	variants := root.Find("/variants").Value.(*hujson.Array)
	variants.Elements = variants.Elements[v.Index : v.Index+1]
	root.Find("/variants/0/name").Value = hujson.String(name)
	fields := root.Find("/variants/0").Value.(*hujson.Object)
	fields.Members = slices.DeleteFunc(fields.Members, func(m hujson.ObjectMember) bool { return text(&m.Name) == "prefer" || text(&m.Name) == "op" })
	if _, family := root.Find("/op").Value.(*hujson.Array); family {
		served := fields.Members[0]
		served.Name.Value, served.Value.Value = hujson.String("op"), hujson.String(operator)
		fields.Members = slices.Insert(fields.Members, 1, served)
	}
	return root.Pack(), nil
}

func text(v *hujson.Value) string { return v.Value.(hujson.Literal).String() }
