package view

import (
	"strings"
	"testing"

	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/result/compare"
)

// browsers has three sides. On m1 the second has another default, which is fastest and differs in its bits. The third is slower on m4, and lacks m2.
func browsers() *compare.Lineup {
	a, b, c := sample(), sample(), sample()
	a.Results[0].Check, c.Results[0].Check = &result.Check{Digest: "x"}, &result.Check{Digest: "x"}
	e := &b.Results[0]
	e.Variant, e.Check, e.MedianUs, e.LowUs, e.HighUs = "tiled", &result.Check{Digest: "y"}, 3, 3, 3
	e = &c.Results[2]
	e.MedianUs, e.LowUs, e.HighUs = 40, 40, 40
	c.Results = append(c.Results[:1], c.Results[2:]...)
	return compare.LineUp([]compare.Side{compare.One("a", a), compare.One("b", b), compare.One("<c>", c)}, 0.05)
}

func TestLineup(t *testing.T) {
	l := NewLineup(browsers())
	var got []string
	for _, line := range l.Lines {
		text := line.Name() + ":"
		for _, c := range line.Cells {
			text += " [" + joined(c.Time, c.Variant, c.Change, map[bool]string{true: "fastest"}[c.Fastest], map[bool]string{true: "differs"}[c.Differs]) + "]"
		}
		got = append(got, text)
	}
	want := `Op/m4 fast: [20.0 µs · fastest] [20.0 µs · 1.00× same] [40.0 µs · 2.00× slower]
Op/m1: [30.0 µs · fast] [3.00 µs · tiled · 10.0× faster · fastest · differs] [30.0 µs · fast · 1.00× same]
Op/m2 fast: [10.0 µs] [10.0 µs · 1.00× same] []
Op/bad fast: [fail] [fail] [fail]`
	if got := strings.Join(got, "\n"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if l.Verdicts[0].Word != "No regression" || l.Verdicts[1].Word != "Regression" || l.Notable != 3 {
		t.Errorf("%d notable lines, and the verdicts %+v", l.Notable, l.Verdicts)
	}
	if all, one := l.Trend(""), l.Trend("Op/m2 fast"); len(all.Legend) != 3 || len(one.Marks) != 2 {
		t.Errorf("the trend of all has %+v, and that of m2 %+v", all.Legend, one.Marks)
	}
}

func TestLineupHTML(t *testing.T) {
	var out strings.Builder
	if err := LineupHTML(&out, browsers()); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"<b>&lt;c&gt;</b> against the base <b>a</b>", "output differs", "not run", "Time over runs", ".lineup"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("the report lacks %q", want)
		}
	}
}
