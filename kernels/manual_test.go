package kernels_test

import (
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/wgslbench/internal/cases/random"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/op/optest"
)

func TestAnOperatorsPageHasItsNames(t *testing.T) {
	for _, o := range optest.Library().Operators {
		page, err := fs.ReadFile(os.DirFS(".."), o.Variants[0].Home.Dir+"/README.md")
		if err != nil {
			t.Fatal(err)
		}
		c, _ := o.RandomCase(1, 0)
		call := optest.Read(string(random.File([]random.Case{c}))).Calls[0]
		params := slices.DeleteFunc(slices.Concat(o.Inputs, o.Outputs), func(p op.Param) bool { return p.Numbered && p.Optional })
		names := slices.Concat(op.Names(params), call.Sizes.Names())
		for _, a := range o.Attrs {
			names = append(names, a.Name)
		}
		names = slices.DeleteFunc(names, func(name string) bool { return isOfAPart(call, name) })
		for _, name := range names {
			if !strings.Contains(string(page), "`"+name+"`") {
				t.Errorf("the page of %s lacks `%s`", o.Name, name)
			}
		}
	}
}

// isOfAPart reports whether a fused operator has a size from one of its parts, whose own page has it.
func isOfAPart(call *op.Call, size string) bool {
	return call.Graph != nil && slices.ContainsFunc(call.Graph.Nodes, func(part op.Node) bool { return slices.Contains(part.Call.Sizes.Names(), size) })
}
