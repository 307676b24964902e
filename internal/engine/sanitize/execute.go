package sanitize

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/wgsl/interp"
	"example.com/wgslbench/internal/wgsl/syntax"
)

// compileAll gives each dispatch its shader. Of those with the same code, only the first needs Origins.
func compileAll(commands []program.Command, leastSubgroup int) ([]*interp.Shader, error) {
	type pipeline struct{ code, entry, constants string }
	shaders, known, firstWith := make([]*interp.Shader, len(commands)), map[pipeline]*interp.Shader{}, map[string]*program.Command{}
	for i := range commands {
		c := &commands[i]
		key := pipeline{c.Code, c.Entry, fmt.Sprint(c.Constants)}
		firstWith[c.Code] = cmp.Or(firstWith[c.Code], c)
		if c.IsDispatch() && known[key] == nil {
			source := interp.Source{Code: c.Code, Entry: c.Entry, Constants: c.Constants, Name: c.Shader, Origins: firstWith[c.Code].Origins, LeastSubgroup: leastSubgroup}
			shader, err := interp.Compile(source)
			if mistake, is := errors.AsType[*syntax.Error](err); is {
				return nil, obstacle{fmt.Errorf("%s: %s", source.Locate(mistake.Line), mistake.Message)}
			}
			known[key] = shader
		}
		shaders[i] = known[key]
	}
	return shaders, nil
}

// buffers are a program's, in the interpreter.
type buffers struct {
	byName map[string]*interp.Buffer
	// bytes has the size of each tensor, and fetch gives a buffer that is not yet in byName.
	bytes map[string]int
	fetch func(tensor string) ([]byte, error)
}

func newBuffers(bytes map[string]int, fetch func(tensor string) ([]byte, error)) *buffers {
	return &buffers{map[string]*interp.Buffer{}, bytes, fetch}
}

// load makes sure that a command's buffers are there.
func (b *buffers) load(c *program.Command) error {
	for name := range c.Tensors() {
		if b.byName[name] != nil {
			continue
		}
		data, err := b.fetch(name)
		if err != nil {
			return err
		}
		b.byName[name] = &interp.Buffer{Data: data}
	}
	return nil
}

// move carries out a copy or a clear.
func (b *buffers) move(c *program.Command) {
	if c.Copy != nil {
		b.byName[c.Copy.To.Tensor].Copy(c.Copy.To.Offset, b.byName[c.Copy.From.Tensor], c.Copy.From.Offset, c.Copy.Size)
	} else {
		b.byName[c.Clear.Tensor].Copy(c.Clear.Offset, &interp.Buffer{Data: make([]byte, c.Clear.Size)}, 0, c.Clear.Size)
	}
}

// dispatch binds a command's buffers as the engine does.
func (b *buffers) dispatch(c *program.Command, under conditions) interp.Dispatch {
	d := interp.Dispatch{Groups: c.Groups, Immediates: c.Immediates, SubgroupSize: under.subgroup, Order: under.order, ByColumns: under.byColumns}
	for axis := 0; c.Indirect != nil && axis < 3; axis++ {
		d.Groups[axis] = int(binary.LittleEndian.Uint32(b.byName[c.Indirect.Tensor].Data[c.Indirect.Offset+4*axis:]))
	}
	if slices.Max(d.Groups[:]) > 1<<16 && c.Indirect != nil {
		d.Groups = [3]int{} // WebGPU skips it
	}
	for _, given := range c.Bindings {
		binding := interp.Binding{Group: given.Group, Index: given.Index, Buffer: b.byName[given.Tensor], Offset: given.Offset}
		if given.Tensor == "" {
			binding.Buffer = &interp.Buffer{Data: make([]byte, max((4*len(given.Words)+15)&^15, 16))}
			binding.Size = len(binding.Buffer.Data)
			_, _ = binary.Encode(binding.Buffer.Data, binary.LittleEndian, given.Words) // they fit
		} else {
			binding.Size = cmp.Or(given.SizeIn(b.bytes[given.Tensor]), len(binding.Buffer.Data)-given.Offset)
			binding.Spare = max(given.Offset+binding.Size-b.bytes[given.Tensor], 0)
		}
		d.Bindings = append(d.Bindings, binding)
	}
	return d
}

func count(groups [3]int) int { return groups[0] * groups[1] * groups[2] }

// sampleOf lists up to some thousand workgroups of a dispatch, those first that most often go wrong: the first, the last,
// and neighbours along each axis. Then come the middle, where a split sum begins anew, and the rest from both ends.
func sampleOf(groups [3]int) (sample []int) {
	const most = 1 << 12
	n, seen := count(groups), map[int]bool{}
	add := func(wanted ...int) {
		for _, group := range wanted {
			if group >= 0 && group < n && !seen[group] {
				seen[group], sample = true, append(sample, group)
			}
		}
	}
	add(0, n-1, 1, groups[0], groups[0]*groups[1], n-2, groups[0]-1, n/2, n/2-1, n/4, n/8)
	for i := 0; i < n && len(sample) < most; i++ {
		add(i, n-1-i)
	}
	return sample
}
