package plan

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/program"
)

// dispatch plans a step that runs a shader. With no workgroups there
// is no command and no shader, so a size of zero never reaches a divisor.
func (b *builder) dispatch(def *manifest.Dispatch, batch []int) (*program.Command, error) {
	c := &program.Command{}
	if err := b.grid(c, def); err != nil {
		return nil, err
	}
	if c.Indirect == nil && slices.Contains(c.Groups[:], 0) {
		return nil, nil
	}
	return c, b.complete(c, def, usesInBatch(def, batch))
}

func (b *builder) grid(c *program.Command, def *manifest.Dispatch) (err error) {
	if def.Indirect != nil {
		c.Indirect, err = b.indirect(*def.Indirect)
		return err
	}
	c.Groups = [3]int{1, 1, 1}
	for axis, e := range def.Groups {
		if c.Groups[axis], err = b.count(def.Node.Get("groups"), e); err != nil {
			return err
		}
	}
	return nil
}

func (b *builder) indirect(def manifest.Place) (*program.Place, error) {
	if b.tensor(def.Tensor) == nil {
		return nil, mistake(def.Node, fmt.Errorf(`the case has no %s; give the step a "when"`, def.Tensor))
	}
	place, left, err := b.place(def)
	if err == nil && left < 3*wordBytes {
		err = mistake(def.Node, fmt.Errorf("the three counts of workgroups take 12 bytes, and %s has %d left", def.Tensor, left))
	}
	return &place, err
}

func (b *builder) complete(c *program.Command, def *manifest.Dispatch, uses []manifest.Use) (err error) {
	if c.Constants, err = b.constants(def); err != nil {
		return err
	}
	s, err := b.shader(def, uses, c.Groups)
	if err != nil {
		return err
	}
	if c.Immediates, err = b.wordsFor(s, s.immediate, def.Immediates, 1); err != nil {
		return mistake(def.Node.Get("immediates"), err)
	}
	c.Shader, c.Entry, c.Code, c.Origins, c.Bindings = s.path, def.Entry, s.Code, s.Origins, s.bindings
	if s.foldsGrid {
		c.Groups = fold(c.Groups, b.maxGroups())
	}
	if len(def.Bindings) > 0 {
		if c.Bindings, err = b.bindings(def, s); err != nil {
			return err
		}
	}
	if err := b.checkIndirect(c, def); err != nil {
		return err
	}
	if err := b.withinLimits(c, def, s); err != nil {
		return err
	}
	return mistake(def.Node, b.budget.spendText(len(c.Code)))
}

func (b *builder) constants(def *manifest.Dispatch) (map[string]float64, error) {
	if len(def.Constants) == 0 {
		return nil, nil
	}
	values := map[string]float64{}
	for _, c := range def.Constants {
		value, err := b.env.Float(c.Expr)
		if err != nil {
			return nil, mistake(def.Node.Get("constants", c.Name), err)
		}
		values[c.Name] = value
	}
	return values, nil
}

func (b *builder) checkIndirect(c *program.Command, def *manifest.Dispatch) error {
	for _, binding := range c.Bindings {
		if c.Indirect != nil && binding.Tensor == c.Indirect.Tensor && binding.Access == program.ReadWrite {
			return mistake(def.Indirect.Node, errors.New("WebGPU does not let a dispatch take its workgroups from a buffer that it binds for writing"))
		}
	}
	return nil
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
