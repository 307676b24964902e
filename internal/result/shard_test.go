package result

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

// part is a shard of a run of seven cases with two variants each.
func part(s Shard) Part {
	f := &File{Complete: true, Shard: s.String(), Definitions: map[string]Definition{}}
	for i := range 7 {
		if name := fmt.Sprint(i); s.Has(i) {
			f.Results = append(f.Results, Entry{Op: "Op", Case: name, Variant: "a"}, Entry{Op: "Op", Case: name, Variant: "b"})
			f.Definitions["Op/"+name] = Definition{}
		}
	}
	return Part{s.String(), f}
}

func TestMergedShardsAreTheWholeRun(t *testing.T) {
	for count := 1; count <= 7; count++ {
		var parts []Part
		for index := count; index > 0; index-- {
			parts = append(parts, part(Shard{index, count}))
		}
		merged, warnings, err := Merge(parts)
		if err != nil || warnings != nil || !reflect.DeepEqual(merged, part(Shard{}).File) {
			t.Errorf("%d shards: %v, %v, %+v", count, err, warnings, merged)
		}
	}
}

func TestMergeNotices(t *testing.T) {
	for want, edit := range map[string]func(*Part){
		"both have Op/0 a": func(p *Part) { *p = part(Shard{1, 2}) },
		"others are of 2":  func(p *Part) { *p = part(Shard{2, 3}) },
		"browser is":       func(p *Part) { p.Environment.Browser = "Firefox 1" },
		"software is":      func(p *Part) { p.Environment.Software = true },
		"cache is":         func(p *Part) { p.Settings.Cache = Cold },
		"is incomplete":    func(p *Part) { p.Complete, p.Results, p.Settings.Cache = false, nil, Cold },
		"being 2/2":        func(p *Part) { p.Shard = "" },
	} {
		second := part(Shard{2, 2})
		edit(&second)
		merged, warnings, err := Merge([]Part{part(Shard{1, 2}), second})
		if got := fmt.Sprint(warnings, err); !strings.Contains(got, want) || err == nil && merged.Complete {
			t.Errorf("got %s, want %q and no complete file", got, want)
		}
	}
}

func TestMergeKeepsALaterShardsWarningAboutItsCeilings(t *testing.T) {
	second := part(Shard{2, 2})
	second.Ceilings.Warning = "slow"
	merged, _, err := Merge([]Part{part(Shard{1, 2}), second})
	if err != nil || merged.Ceilings.Warning != "slow" {
		t.Errorf("got %+v, %v", merged, err)
	}
}
