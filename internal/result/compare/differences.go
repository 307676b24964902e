package compare

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/result"
)

// Difference is one thing that is not the same on both sides. An absent value is "none".
type Difference struct{ What, Base, New string }

type differences []Difference

func (d *differences) add(what, base, next string) {
	if base != next {
		*d = append(*d, Difference{what, cmp.Or(base, "none"), cmp.Or(next, "none")})
	}
}

// addSets gives each side's items that the other lacks.
func (d *differences) addSets(what string, base, next []string) {
	only := func(these, others []string) string {
		return strings.Join(lists.Except(these, func(s string) bool { return slices.Contains(others, s) }), " ")
	}
	d.add(what, only(base, next), only(next, base))
}

// addCeiling passes over what is likely to be noise.
func (d *differences) addCeiling(what, unit string, base, next float64) {
	if math.Abs(math.Log(next/base)) > math.Log1p(DefaultThreshold) {
		d.add(what, amount(base, unit), amount(next, unit))
	}
}

func amount(v float64, unit string) string {
	switch {
	case v == 0:
		return ""
	case v >= 100:
		return fmt.Sprintf("%.0f %s", v, unit)
	}
	return fmt.Sprintf("%.3g %s", v, unit)
}

func (c *Comparison) differences() []Difference {
	var d differences
	a, b := c.Base.Runs[0], c.New.Runs[0]
	x, y := &a.Environment, &b.Environment
	d.add("wgslbench", a.Version, b.Version)
	d.add("browser", x.Browser, y.Browser)
	if result.BrowserFamily(x.Browser) == result.BrowserFamily(y.Browser) {
		d.addSets("flags that the other lacks", x.BrowserFlags, y.BrowserFlags)
	}
	d.add("adapter", x.Adapter, y.Adapter)
	d.add("back end", x.Backend, y.Backend)
	d.add("driver", x.Driver, y.Driver)
	d.add("timer", string(x.Timer.Kind), string(y.Timer.Kind))
	d.add("cache", a.Settings.Cache, b.Settings.Cache)
	fusion := map[bool]string{false: "on", true: "off"}
	d.add("fusion", fusion[a.Settings.NoFusion], fusion[b.Settings.NoFusion])
	if x.Units > 0 && y.Units > 0 { // files from before they were counted have none
		d.add("units", strconv.Itoa(x.Units), strconv.Itoa(y.Units))
	}
	d.addSets("features that the other lacks", x.Features, y.Features)
	d.add("subgroup size", subgroups(x), subgroups(y))
	for _, name := range lists.SortedSet(slices.Collect(maps.Keys(x.Limits)), slices.Collect(maps.Keys(y.Limits))) {
		d.add(name, limit(x, name), limit(y, name))
	}
	d.addCeiling("dispatch ceiling", "µs", a.Ceilings.DispatchUs, b.Ceilings.DispatchUs)
	d.addCeiling("copy ceiling", "GB/s", a.Ceilings.CopyGBs, b.Ceilings.CopyGBs)
	d.addCeiling("float32 ceiling", "GFLOP/s", a.Ceilings.F32Gflops, b.Ceilings.F32Gflops)
	d.addCeiling("matrix ceiling", "GFLOP/s", a.Ceilings.MatrixGflops, b.Ceilings.MatrixGflops)
	d.addCeiling("int8 ceiling", "GOP/s", a.Ceilings.Int8Gflops, b.Ceilings.Int8Gflops)
	for i := range c.Rows {
		switch r := &c.Rows[i]; {
		case r.Base.Entry.Variant != r.New.Entry.Variant:
			d.add("variant of "+r.ID(), r.Base.Entry.Variant, r.New.Entry.Variant)
		case r.Base.Entry.Plan != nil && r.New.Entry.Plan != nil:
			d.add("tunables of "+r.ID()+" "+r.Variant(), plan.TunableText(r.Base.Entry.Plan.Tunables), plan.TunableText(r.New.Entry.Plan.Tunables))
		}
	}
	return d
}

func subgroups(env *result.Environment) string {
	switch {
	case env.SubgroupMax == 0:
		return ""
	case env.SubgroupMin == env.SubgroupMax:
		return strconv.Itoa(env.SubgroupMax)
	}
	return fmt.Sprintf("%d to %d", env.SubgroupMin, env.SubgroupMax)
}

func limit(env *result.Environment, name string) string {
	if n, ok := env.Limits[name]; ok {
		return strconv.Itoa(n)
	}
	return ""
}
