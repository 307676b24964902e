package scaffold

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"

	"github.com/tailscale/hujson"

	"example.com/wgslbench/cases"
	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/program"
)

const mostCases = 3

// casesFor gives a case file that the variant can run: from the starter.json beside its
// manifest, or if it takes none of those, from the least of the built-in ones.
func casesFor(lib *library.Library, o *library.Operator, v library.Variant) ([]byte, error) {
	starter, _ := v.Home.ReadFile("starter.json") // a missing file has no cases
	builtin, _ := fs.ReadFile(cases.Files, o.Name+".json")
	for i, data := range [][]byte{starter.Data, builtin} {
		calls := lists.Filter(readCases(lib, o, data).Calls, func(call *op.Call) bool {
			return call.Case.Op == o.Name && (canRun(v, call, device.Baseline()) || canRun(v, call, device.Desktop()))
		})
		if len(calls) == 0 {
			continue
		}
		if i > 0 {
			slices.SortStableFunc(calls, func(a, b *op.Call) int { return cmp.Compare(a.Bytes+a.Flops, b.Bytes+b.Flops) })
		}
		names := lists.Map(calls[:min(len(calls), mostCases)], func(call *op.Call) string { return call.Case.Name })
		root, err := keepCases(data, o.Name, names)
		if err != nil {
			return nil, err
		}
		root.Standardize()
		return root.Pack(), nil
	}
	return nil, fmt.Errorf("%s/%s can run none of the built-in cases", o.Name, v.Name)
}

// keepCases keeps only an operator's named cases in a case file, laid out as their author wrote them.
func keepCases(data []byte, operator string, names []string) (hujson.Value, error) {
	root, err := hujson.Parse(data)
	if err != nil {
		return root, err
	}
	list := root.Find("/cases").Value.(*hujson.Array)
	list.Elements = slices.DeleteFunc(list.Elements, func(item hujson.Value) bool {
		own := cmp.Or(item.Find("/op"), root.Find("/op"))
		return !slices.Contains(names, text(item.Find("/name"))) || own != nil && op.BareName(text(own)) != operator
	})
	return root, nil
}

// StartingShaders names those that run for the case that a copy of the variant begins with. There are none if the device cannot run it.
func StartingShaders(d device.Info, lib *library.Library, o *library.Operator, v library.Variant) []string {
	data, _ := casesFor(lib, o, v) // on an error there is no case
	calls := readCases(lib, o, data).Calls
	if len(calls) == 0 {
		return nil
	}
	p, err := plan.Build(plan.Request{Call: calls[0], Variant: v, Device: d})
	if err != nil {
		return nil
	}
	return lists.Map(p.Steps, func(step program.Command) string { return step.Shader })
}

func readCases(lib *library.Library, o *library.Operator, data []byte) *suite.Suite {
	s := suite.New(lib, o.Name)
	s.Add(suite.File{Name: casesName, Data: data})
	return s
}

func canRun(v library.Variant, call *op.Call, d device.Info) bool {
	_, err := plan.Choose(plan.Request{Call: call, Variant: v, Device: d})
	return err == nil
}
