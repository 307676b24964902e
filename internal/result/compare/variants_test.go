package compare

import (
	"strings"
	"testing"

	"example.com/wgslbench/internal/result"
)

func timedEntry(variant string, us, spread float64) result.Entry {
	return result.Entry{
		Op: "Op", Case: "c", Variant: variant, Status: result.Pass, Default: variant == "default",
		MedianUs: us, LowUs: us * (1 - spread), HighUs: us * (1 + spread),
	}
}

func TestVariantsAreJudgedAgainstTheDefault(t *testing.T) {
	f := &result.File{Results: []result.Entry{
		timedEntry("faster", 80, 0.01), timedEntry("default", 100, 0.01), timedEntry("slower", 46100, 0.9),
		timedEntry("same", 102, 0.01), timedEntry("too noisy to tell", 110, 0.3), timedEntry("untimed", 0, 0),
	}}
	ratios := Variants(f)
	for e, r := range ratios {
		if string(r.Verdict) != e.Variant || r.Ratio != e.MedianUs/100 || r.Low >= r.Ratio || r.High <= r.Ratio {
			t.Errorf("%s: got %+v", e.Variant, r)
		}
	}
	if len(ratios) != 4 {
		t.Errorf("%d variants have a ratio", len(ratios))
	}
}

func TestWorkMovedIntoPrepareIsNamed(t *testing.T) {
	honest := timedEntry("default", 100, 0.01)
	reads, below := honest, honest
	reads.PreparedInputs = []string{"aT"}
	below.PrepareUs, below.FloorUs = 5000, 900
	for want, e := range map[string]result.Entry{"not weights (aT)": reads, "9 times below the floor": below} {
		side := func(e result.Entry) Side { return One("run", &result.File{Complete: true, Results: []result.Entry{e}}) }
		if got := Sides(side(honest), side(e), DefaultThreshold).Warnings; len(got) != 1 || !strings.Contains(got[0], want) {
			t.Errorf("got %q, want one with %q", got, want)
		}
	}
}
