package cover

import (
	"fmt"
	"maps"
	"slices"

	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/text/formula"
)

// mostLarge bounds the cases that take a software adapter several seconds each.
const mostLarge = 3

// What a case is worth for each thing that no case before it had. Faults often need two things at once, such as float16 and a bias.
const (
	traitWorth = 10000
	typeWorth  = 60 // special values in another type
	sizeWorth  = 10
	pairWorth  = 1
)

// choose takes Count of the candidates, each time the one that adds the most. It passes over those that usable refuses.
func choose(candidates []*candidate, usable func(*candidate) bool) (chosen []*candidate) {
	features, worth := numberFeatures(candidates)
	gain := func(c *candidate) (sum int) {
		for _, f := range features[c] {
			sum += worth[f]
		}
		return sum
	}
	candidates = slices.Clone(candidates)
	for len(candidates) > 0 && len(chosen) < Count {
		best, most := 0, -1
		for i, c := range candidates {
			if g := gain(c); g > most {
				best, most = i, g
			}
		}
		c := candidates[best]
		candidates = slices.Delete(candidates, best, best+1)
		if !usable(c) {
			continue
		}
		chosen = append(chosen, c)
		for _, f := range features[c] {
			worth[f] = 0
		}
		if small := withoutLarge(candidates); len(chosen)-len(withoutLarge(chosen)) >= mostLarge && len(small) > 0 {
			candidates = small
		}
	}
	return chosen
}

func withoutLarge(candidates []*candidate) []*candidate {
	return lists.Except(candidates, func(c *candidate) bool { return isLarge(c.call) })
}

func isLarge(call *op.Call) bool {
	if call.Origin == op.InGo {
		return !check.Small(call)
	}
	return call.Bytes > 4<<20
}

// numberFeatures gives each candidate the numbers of its traits, of their pairs and of its sizes, and says what each number is worth.
func numberFeatures(candidates []*candidate) (features map[*candidate][]int, worth []int) {
	features = map[*candidate][]int{}
	numbers := map[[2]string]int{}
	add := func(c *candidate, value int, first, second string) {
		n, known := numbers[[2]string{first, second}]
		if !known {
			n = len(worth)
			numbers[[2]string{first, second}], worth = n, append(worth, value)
		}
		features[c] = append(features[c], n)
	}
	values := attrValues(candidates)
	for _, c := range candidates {
		traits := traitsOf(c, values)
		// Special values hide other faults, as a row of zeros does a wrong weight. So such a case counts only for them.
		for _, special := range c.Traits {
			add(c, traitWorth, special, "")
			add(c, typeWorth, special, c.call.Case.Inputs[0].DType.String())
			for _, trait := range traits {
				add(c, pairWorth, special, trait)
			}
		}
		if c.Traits != nil {
			continue
		}
		for i, trait := range traits {
			add(c, traitWorth, trait, "")
			for _, other := range traits[:i] {
				add(c, pairWorth, trait, other)
			}
		}
		for i, size := range c.DrawnSizes() {
			add(c, sizeWorth, fmt.Sprint("size ", i), fmt.Sprint(size))
		}
	}
	return features, worth
}

// attrValues gathers the values that each attribute takes.
func attrValues(candidates []*candidate) map[string]map[string]bool {
	values := map[string]map[string]bool{}
	for _, c := range candidates {
		for name, value := range c.call.Case.Attrs {
			if values[name] == nil {
				values[name] = map[string]bool{}
			}
			values[name][value.String()] = true
		}
	}
	return values
}

// traitsOf lists what tells a case from others, apart from its values, in a fixed order. Its operator's flags are among them, such as whether a cache grows.
func traitsOf(c *candidate, values map[string]map[string]bool) []string {
	const mostChoices = 8 // an attribute with more values is a size
	call := c.call
	traits := []string{fmt.Sprint("large ", isLarge(call))}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		value, given := call.Case.Attrs[name]
		if len(values[name]) <= mostChoices {
			traits = append(traits, fmt.Sprint(name, "=", value))
		} else {
			traits = append(traits, fmt.Sprint(name, " above 0 ", given && value.Num > 0))
		}
	}
	for _, t := range slices.Concat(call.Case.Inputs, call.Case.Outputs) {
		traits = append(traits, fmt.Sprint(t.Name, " ", t.DType), fmt.Sprint(t.Name, " rank ", len(t.Shape)))
	}
	for _, name := range call.Sizes.Names() {
		traits = append(traits, fmt.Sprint(name, " is ", sizeClass(call.Sizes[name])))
	}
	return traits
}

// sizeClass tells apart the values that send a kernel down different paths.
func sizeClass(v formula.Value) string {
	switch n := int(v.Num); {
	case v.Kind != formula.Number || v.Num == 0 || v.Num == 1:
		return v.String()
	case float64(n) != v.Num:
		return "a fraction"
	case n%4 != 0:
		return "no multiple of 4"
	}
	return "a multiple of 4"
}
