package view

import (
	"fmt"
	"strings"
	"testing"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/result"
)

// decoder gathers, then has layers of a norm and two products, and ends with a product.
func decoder(layers int) result.Entry {
	call := func(op string, count int, us float64) result.ModelCall {
		return result.ModelCall{Case: &casefile.Case{Op: op}, Variant: "v", Count: count, MedianUs: us, FloorUs: us / 2, Plan: &plan.Plan{Program: program.Program{Steps: []program.Command{{Code: "fn of" + op + "() {}"}}}}}
	}
	m := &result.Model{
		Tokens: 1, Dispatches: 3*layers + 2, HostUs: 40, Nodes: []result.ModelNode{{Name: "/embed"}},
		Calls: []result.ModelCall{call("Gather", 1, 2), call("Norm", layers, 4), call("Product", 2*layers+1, 10)},
	}
	for i := range layers {
		m.Nodes = append(m.Nodes, result.ModelNode{Name: fmt.Sprintf("/layers.%d/norm", i), Call: 1}, result.ModelNode{Name: "unnumbered", Call: 2},
			result.ModelNode{Name: fmt.Sprintf("/layers.%d/down", i), Call: 2})
	}
	m.Nodes = append(m.Nodes, result.ModelNode{Name: "/head", Call: 2})
	return result.Entry{Op: "Model", Case: "m-decode", Variant: result.ModelVariant, Status: result.Pass, MedianUs: 62.5, FloorUs: 25, Model: m}
}

func TestWhereAStepGoes(t *testing.T) {
	e := decoder(2)
	m := newModel(&e, "row")
	got := ""
	for _, p := range append(m.Operators, m.Layers...) {
		got += fmt.Sprintf("%s %s %s; ", p.Name, p.Time, p.Share)
	}
	const want = "Product 50.0 µs 83%; Norm 8.00 µs 13%; Gather 2.00 µs 3%; before 2.00 µs 3%; layer 0 24.0 µs 40%; layer 1 24.0 µs 40%; after 10.0 µs 17%; "
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if c := m.Calls[0]; c.Each != "5 × 10.0 µs" || c.Lost != "25.0 µs" || m.Layers[1].Uses[1].ID != c.ID {
		t.Errorf("the slowest call is %+v", c)
	}
	page := html(t, &result.File{Results: []result.Entry{e}, Settings: result.Settings{Timed: true}})
	for _, want := range []string{"16,000 tokens/s", "40% of the time", "ofProduct", `href="#entry-0-call-2"`, `id="entry-0-call-2"`} {
		if !strings.Contains(page, want) {
			t.Errorf("the report lacks %q", want)
		}
	}
}

func TestAFailedNodeShowsInAModelOfAnySize(t *testing.T) {
	e := decoder(3000)
	e.Status, e.MedianUs, e.Model.Nodes[9000].Status = result.Fail, 0, result.Fail
	page := html(t, &result.File{Results: []result.Entry{e}})
	if strings.Count(page, "/layers.2999/down") != 2 || len(page) > 1e6 || strings.Contains(page, "NaN") {
		t.Errorf("the node is named %d times in %d bytes", strings.Count(page, "/layers.2999/down"), len(page))
	}
}
