package result

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Shard is part Index, from 1, of Count parts of a run. The zero value is the whole run.
type Shard struct{ Index, Count int }

// ParseShard reads I/N.
func ParseShard(text string) (Shard, error) {
	i, n, _ := strings.Cut(text, "/")
	index, badIndex := strconv.Atoi(i)
	count, badCount := strconv.Atoi(n)
	if badIndex != nil || badCount != nil || index < 1 || index > count {
		return Shard{}, fmt.Errorf("%q is not I/N, with I from 1 to N", text)
	}
	return Shard{index, count}, nil
}

func (s Shard) String() string {
	if s.Count == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.Index, s.Count)
}

// Has reports whether the case at a position is in the shard. Shards take cases in turn, since neighbours cost alike.
func (s Shard) Has(position int) bool { return s.Count == 0 || position%s.Count == s.Index-1 }

func (f *File) shard() Shard {
	s, _ := ParseShard(f.Shard) // anything else is no shard
	return s
}

// Whole reports whether the file has all of its run's cases, so that what is not in it did not run.
func (f *File) Whole() bool { return f.Complete && f.shard().Count <= 1 }

// Part is a file to merge, with its name for messages.
type Part struct {
	Name string
	*File
}

// Merge joins one or more files that have different entries. The result has the first's environment and
// ceilings, and each entry keeps its own floor. It is incomplete if a part is, or if a shard is missing.
func Merge(parts []Part) (merged *File, warnings []string, err error) {
	parts = slices.SortedStableFunc(slices.Values(parts), func(a, b Part) int { return a.shard().Index - b.shard().Index })
	first := parts[max(slices.IndexFunc(parts, func(p Part) bool { return len(p.Results) > 0 }), 0)]
	merged = new(*first.File)
	merged.Shard, merged.Results, merged.Violations, merged.Definitions = "", nil, nil, map[string]Definition{}
	sources, count, present := map[[2]string]string{}, 0, map[int]bool{}
	for _, p := range parts {
		if err := joinable(first, p); err != nil {
			return nil, nil, err
		}
		if s := p.shard(); s.Count > 0 {
			count = cmp.Or(count, s.Count)
			if count != s.Count {
				return nil, nil, fmt.Errorf("%s is shard %s, but others are of %d", p.Name, s, count)
			}
			present[s.Index] = true
		}
		for _, e := range p.Entries() {
			key := [2]string{e.ID(), e.Variant}
			if e.Idle {
				continue
			}
			if source, twice := sources[key]; twice {
				return nil, nil, fmt.Errorf("%s and %s both have %s %s; repeats of a run are compared, not merged", source, p.Name, e.ID(), e.Variant)
			}
			sources[key] = p.Name
		}
		warnings = append(warnings, merged.absorb(p)...)
	}
	if missing := count - len(present); missing > 0 {
		index := 1
		for present[index] {
			index++
		}
		merged.Complete = false
		warnings = append(warnings, fmt.Sprintf("%d of %d shards are missing, the first being %d/%d", missing, count, index, count))
	}
	merged.Results = slices.DeleteFunc(gatherEntries(parts, count > 0), func(e Entry) bool { return e.Idle }) // it may have run in another part
	return merged, warnings, nil
}

// joinable refuses what would make the merged file's header untrue of some entries.
func joinable(a, b Part) error {
	if len(b.Results) == 0 { // a run that stopped early may never have had a device
		return nil
	}
	for _, field := range [][3]string{
		{"browser", BrowserFamily(a.Environment.Browser), BrowserFamily(b.Environment.Browser)},
		{"adapter", a.Environment.Adapter, b.Environment.Adapter},
		{"software", strconv.FormatBool(a.Environment.Software), strconv.FormatBool(b.Environment.Software)},
		{"generator", strconv.Itoa(a.Generator), strconv.Itoa(b.Generator)},
		{"timed", strconv.FormatBool(a.Settings.Timed), strconv.FormatBool(b.Settings.Timed)},
		{"cache", a.Settings.Cache, b.Settings.Cache},
		{"no-fusion", strconv.FormatBool(a.Settings.NoFusion), strconv.FormatBool(b.Settings.NoFusion)},
		{"limits", a.Settings.Limits, b.Settings.Limits},
		{"units", strconv.Itoa(a.Settings.Units), strconv.Itoa(b.Settings.Units)},
		{"without", strings.Join(a.Settings.Without, ","), strings.Join(b.Settings.Without, ",")},
	} {
		if field[1] != field[2] {
			return fmt.Errorf("%s and %s are not parts of one run: %s is %q in one and %q in the other", a.Name, b.Name, field[0], field[1], field[2])
		}
	}
	return nil
}

func (f *File) absorb(p Part) (warnings []string) {
	if !p.Complete {
		f.Complete, warnings = false, append(warnings, p.Name+" is incomplete")
	}
	if len(p.Results) > 0 && (p.Environment.Browser != f.Environment.Browser || p.Version != f.Version) {
		warnings = append(warnings, fmt.Sprintf("%s is from wgslbench %s in %s, but the merged file says %s in %s",
			p.Name, p.Version, p.Environment.Browser, f.Version, f.Environment.Browser))
	}
	f.Started = min(f.Started, cmp.Or(p.Started, f.Started))
	f.Memory = Memory{max(f.Memory.WasmBytes, p.Memory.WasmBytes), max(f.Memory.GPUPeakBytes, p.Memory.GPUPeakBytes), max(f.Memory.GPUBytes, p.Memory.GPUBytes)}
	f.Ceilings.Warning = cmp.Or(f.Ceilings.Warning, p.Ceilings.Warning) // its entries keep their floors
	f.Violations = append(f.Violations, p.Violations...)
	f.Given = f.Given.Join(p.Given)
	maps.Copy(f.Definitions, p.Definitions)
	return warnings
}

// gatherEntries puts the cases back in their order if shards took them in turn.
func gatherEntries(parts []Part, interleaved bool) []Entry {
	var rounds [][]Entry
	for _, p := range parts {
		round := -1
		for i, e := range p.Results {
			if i == 0 || interleaved && e.ID() != p.Results[i-1].ID() {
				round++
			}
			if round == len(rounds) {
				rounds = append(rounds, nil)
			}
			rounds[round] = append(rounds[round], e)
		}
	}
	return slices.Concat(rounds...)
}
