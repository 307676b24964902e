package plan

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/wgsl"
)

func (b *builder) steps(definitions []manifest.Step) ([]program.Command, error) {
	var steps []program.Command
	for _, def := range definitions {
		if wanted, err := b.env.Holds(def.When); err != nil {
			return nil, mistake(def.Node.Get("when"), err)
		} else if !wanted {
			continue
		}
		_, shown, _ := b.Variant.ReadFile(def.Shader) // the manifest's reader found it
		step := program.Command{Shader: shown, Entry: def.Entry, Groups: [3]int{1, 1, 1}}
		for axis, e := range def.Groups {
			var err error
			if step.Groups[axis], err = b.count(def.Node.Get("groups"), e); err != nil {
				return nil, err
			}
		}
		// With nothing to do there is no shader either, so a size of zero never reaches a divisor.
		if slices.Contains(step.Groups[:], 0) {
			continue
		}
		if err := b.complete(&step, def); err != nil {
			return nil, err
		}
		steps = append(steps, step)
	}
	return steps, nil
}

func (b *builder) complete(step *program.Command, def manifest.Step) error {
	for _, c := range def.Constants {
		value, err := b.env.Float(c.Expr)
		if err != nil {
			return mistake(def.Node.Get("constants", c.Name), err)
		}
		if step.Constants == nil {
			step.Constants = map[string]float64{}
		}
		step.Constants[c.Name] = value
	}
	write := b.fromTemplate
	if len(def.Bindings) > 0 {
		write = b.fromPlainWGSL
	}
	if err := write(step, def); err != nil {
		return err
	}
	module := wgsl.Parse(step.Code)
	if err := cmp.Or(b.addFeatures(module), b.withinLimits(step, module)); err != nil {
		return err
	}
	if largest := slices.Max(step.Groups[:]); largest > b.maxGroups() {
		return unfit("%s needs %d workgroups along one axis, above the limit of %d; groupIndex() would fold a single axis",
			def.Shader, largest, b.maxGroups())
	}
	return nil
}

// featureOf gives the feature that each of WGSL's extensions needs.
var featureOf = map[string]string{
	"f16": device.ShaderF16, "subgroups": device.Subgroups, "chromium_experimental_subgroup_matrix": device.SubgroupMatrix,
	"subgroup_size_control": device.SubgroupSizeControl,
}

// addFeatures records the features that a shader enables. On a device without
// one it is then a skip and no compiler error, even if the manifest is silent.
func (b *builder) addFeatures(module *wgsl.Module) error {
	for _, extension := range module.Enables {
		switch feature := featureOf[extension]; {
		case feature == "" || slices.Contains(b.plan.Features, feature):
		case !b.Device.Has(feature):
			return unfit("needs the feature %s", feature)
		default:
			b.plan.Features = append(slices.Clip(b.plan.Features), feature)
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

// tensor finds a tensor of the case or of the plan's scratch. It is nil for an optional input that is left out.
func (b *builder) tensor(name string) *casefile.Tensor {
	if i := slices.IndexFunc(b.plan.Scratch, func(t casefile.Tensor) bool { return t.Name == name }); i >= 0 {
		return &b.plan.Scratch[i]
	}
	return b.Call.Case.Tensor(name)
}

func (b *builder) fromTemplate(step *program.Command, def manifest.Step) error {
	values := b.shaderValues(step, def)
	body, err := render(b.Variant.Variant, def.Shader, b.env.Scope)
	if err == nil {
		body, err = b.expand(body, def, values)
	}
	if err != nil {
		return err
	}
	names := wgsl.Mentions(body.Code)
	var bound []boundTensor
	for _, use := range def.Uses {
		t := b.tensor(use.Tensor)
		if t == nil {
			continue
		}
		view := use.View
		if value, ok := b.env.Scope[view]; ok && value.Str != "" {
			view = value.Str
		}
		bt, err := bindTensor(t, view, use.Write, b.Device)
		if err != nil {
			return mistake(use.Node, err)
		}
		// A browser puts a barrier on each buffer that is bound for writing, and may allow only eight bindings.
		if usesTensor(names, t.Name) {
			bound = append(bound, bt)
		}
	}
	var idleBounds []string
	for _, name := range def.Bounds {
		output := b.tensor(name)
		if !b.WithBounds || output == nil || !output.DType.IsFloat() {
			idleBounds = append(idleBounds, BoundName(name))
			continue
		}
		// The bound has the output's own type, so that it fits wherever the output does.
		t := casefile.Tensor{Name: BoundName(name), DType: output.DType, Shape: output.Shape}
		if b.tensor(t.Name) == nil {
			b.plan.Scratch = append(b.plan.Scratch, t)
		}
		bt, err := bindTensor(&t, scalarView, true, b.Device)
		if err != nil {
			return mistake(def.Node.Get("bounds"), err)
		}
		bound = append(bound, bt)
	}
	for i, t := range bound {
		step.Bindings = append(step.Bindings, program.Binding{Index: i, Tensor: t.Name, Access: t.access()})
	}

	p := prelude{values: values, tensors: bound, idleBounds: idleBounds}
	if names["groupIndex"] {
		step.Groups = fold(step.Groups, b.maxGroups())
	}
	p.grid, step.Origins = step.Groups, body.Origins
	if step.Code, err = p.appendTo(body.Code, wgsl.Parse(body.Code), names); err != nil {
		return fmt.Errorf("%s: %w", step.Shader, err)
	}
	return nil
}
