package plan

import (
	"math"
	"slices"

	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/program"
)

// dispatch plans a step that runs a shader. With no workgroups there
// is no command and no shader, so a size of zero never reaches a divisor.
func (b *builder) dispatch(def *manifest.Dispatch, batch []int) *program.Command {
	c := b.grid(def)
	if c.Indirect == nil && slices.Contains(c.Groups[:], 0) {
		return nil
	}
	c.Constants = b.constants(def)
	s := b.shader(def, usesInBatch(def, batch), c.Groups)
	if b.err != nil {
		return nil
	}
	c.Shader, c.Entry, c.Code, c.Origins, c.Bindings = s.path, def.Entry, s.Code, s.Origins, s.bindings
	c.Immediates = b.wordsFor(def.Node.Get("immediates"), s, s.immediate, def.Immediates, 1)
	if s.foldsGrid {
		c.Groups = fold(c.Groups, b.maxGroups())
	}
	if len(def.Bindings) > 0 {
		c.Bindings = b.bindings(def, s)
	}
	b.addFeatures(s.module)
	b.checkLimits(c, def, s)
	if b.err == nil {
		b.checkClash(c, def)
	}
	b.check(def.Node, b.budget.spendText(len(c.Code)))
	return c
}

// grid begins a command with its workgroups.
func (b *builder) grid(def *manifest.Dispatch) *program.Command {
	if def.Indirect != nil {
		return &program.Command{Indirect: b.indirect(*def.Indirect)}
	}
	c := &program.Command{Groups: [3]int{1, 1, 1}}
	for axis, e := range def.Groups {
		c.Groups[axis] = b.count(def.Node.Get("groups"), e)
	}
	return c
}

func (b *builder) indirect(def manifest.Place) *program.Place {
	if b.tensor(def.Tensor) == nil {
		b.failAt(def.Node, `the case has no %s; give the step a "when"`, def.Tensor)
		return nil
	}
	place, left := b.place(def)
	if left < 3*wordBytes {
		b.failAt(def.Node, "the three counts of workgroups take 12 bytes, and %s has %d left", def.Tensor, left)
	}
	return &place
}

func (b *builder) constants(def *manifest.Dispatch) map[string]float64 {
	if len(def.Constants) == 0 {
		return nil
	}
	values := map[string]float64{}
	for _, c := range def.Constants {
		value, err := b.env.Float(c.Expr)
		b.check(def.Node.Get("constants", c.Name), err)
		values[c.Name] = value
	}
	return values
}

func (b *builder) checkClash(c *program.Command, def *manifest.Dispatch) {
	switch tensor := c.Clash(); {
	case tensor == "":
	case c.Indirect != nil && tensor == c.Indirect.Tensor:
		b.failAt(def.Indirect.Node, "WebGPU does not let a dispatch take its workgroups from a buffer that it binds for writing")
	default:
		b.failAt(def.Node.Get("bindings"), "WebGPU does not let a dispatch bind %s for writing and also in another slot, unless that is read_write too and has other bytes", tensor)
	}
}

func (b *builder) maxGroups() int { return b.Device.Limits["maxComputeWorkgroupsPerDimension"] }

// fold spreads a single axis that is too long over two, with few workgroups to spare.
func fold(groups [3]int, limit int) [3]int {
	if groups[0] <= limit || groups[1] > 1 || groups[2] > 1 {
		return groups
	}
	rows := int(math.Ceil(float64(groups[0]) / float64(limit)))
	return [3]int{(groups[0] + rows - 1) / rows, rows, 1}
}
