package sanitize

import (
	"fmt"
	"slices"

	"example.com/wgslbench/internal/wgsl/interp"
)

// conditions are the choices that WebGPU leaves to a GPU.
type conditions struct {
	subgroup  int
	byColumns bool
	// With interp.Backwards, the workgroups run backwards too.
	order interp.Order
}

func (c conditions) String() string {
	switch {
	case c.order == interp.Backwards:
		return fmt.Sprintf("when workgroups, and subgroups of %d, run from the last to the first", c.subgroup)
	case c.order == interp.Forwards:
		return fmt.Sprintf("when each subgroup of %d runs up to a barrier before the next begins", c.subgroup)
	case c.byColumns:
		return fmt.Sprintf("when subgroups of %d take threads by columns, since WGSL does not say how threads are dealt to lanes", c.subgroup)
	}
	return fmt.Sprintf("with subgroups of %d", c.subgroup)
}

// kind is that of a hazard which these conditions show.
func (c conditions) kind() interp.Kind {
	if c.order != interp.Together {
		return interp.OtherOrder
	}
	return interp.Subgroup
}

// cost is about how many runs under the usual conditions one under these takes.
func (c conditions) cost() int {
	if c.order != interp.Together { // each instruction is then decoded for every subgroup
		return 4
	}
	return 1
}

func (c *checker) usual() conditions { return conditions{subgroup: c.SubgroupSizes[0]} }

// others lists the conditions that can change what any of some shaders gives, the likeliest to do so first.
// Without subgroups and atomics there are none, since a shader that has no race then has only one result.
func (c *checker) others(shaders []*interp.Shader) (all []conditions) {
	var subgroups, anySize, plane, atomics bool
	for _, s := range shaders {
		if s != nil {
			subgroups, atomics = subgroups || s.UsesSubgroups, atomics || s.UsesAtomics
			anySize = anySize || s.UsesSubgroups && s.SubgroupSize == 0
			plane = plane || s.UsesSubgroups && slices.Max(s.WorkgroupSize[:]) < s.Threads()
		}
	}
	if c.Failed {
		return nil
	}
	sizes := slices.Sorted(slices.Values(c.SubgroupSizes))
	// The two ends come first: what is right for both is mostly right between them.
	for _, size := range slices.Concat(sizes[len(sizes)-1:], sizes[:len(sizes)-1]) {
		if anySize && size != c.usual().subgroup {
			all = append(all, conditions{subgroup: size})
		}
	}
	if plane {
		all = slices.Insert(all, min(len(all), 1), conditions{subgroup: sizes[0], byColumns: true})
	}
	if atomics {
		size := 8 // which parts even a small workgroup, and is not too slow
		if subgroups {
			size = sizes[0]
		}
		all = slices.Insert(all, min(len(all), 1), conditions{subgroup: size, order: interp.Backwards}, conditions{subgroup: size, order: interp.Forwards})
	}
	return all
}
