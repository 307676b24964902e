package program

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"example.com/wgslbench/internal/wgsl"
)

// Command is a dispatch, unless it has a Copy or a Clear.
type Command struct {
	// Name tells the command from others that run the same shader. It may be empty.
	Name string `json:"name,omitempty"`

	// Shader names the file that Code came from.
	Shader    string             `json:"shader,omitempty"`
	Code      string             `json:"code,omitempty"`
	Entry     string             `json:"entry,omitempty"`
	Constants map[string]float64 `json:"constants,omitempty"`
	Bindings  []Binding          `json:"bindings,omitempty"`
	Groups    [3]int             `json:"groups"`
	// Indirect, if set, has three words that the GPU reads in place of Groups.
	Indirect *Place `json:"indirect,omitempty"`
	// Immediates is the contents of the shader's var<immediate>.
	Immediates []uint32 `json:"immediates,omitempty"`

	Copy  *Copy  `json:"copy,omitempty"`
	Clear *Clear `json:"clear,omitempty"`

	// Origins has, for each line of Code, the line that it came from.
	Origins []wgsl.Origin `json:"-"`
}

// IndirectBytes is the size of the workgroup counts that an indirect dispatch reads.
const IndirectBytes = 12

// Place is a byte of a buffer, or of a graph's tensor. Offsets and sizes of commands are multiples of 4.
type Place struct {
	Tensor string `json:"tensor"`
	Offset int    `json:"offset,omitempty"`
}

// Copy moves bytes from one buffer to another.
type Copy struct {
	From Place `json:"from"`
	To   Place `json:"to"`
	Size int   `json:"size"`
}

// Clear sets bytes to zero.
type Clear struct {
	Place
	Size int `json:"size"`
}

// Binding fills one slot of a shader.
type Binding struct {
	Group  int    `json:"group"`
	Index  int    `json:"binding"`
	Access Access `json:"access"`
	// Either Tensor names a buffer, or Words is the contents of one.
	Tensor string   `json:"tensor,omitempty"`
	Words  []uint32 `json:"words,omitempty"`
	// Exact leaves the guard words outside, for a shader that measures its arrays.
	Exact bool `json:"exact,omitempty"`
	// Offset is the first byte that is bound. A Size of 0 binds all from there on.
	Offset int `json:"offset,omitempty"`
	Size   int `json:"size,omitempty"`
}

// SizeIn is how many bytes are bound of a tensor of a given size. It is 0 for all up to the buffer's end.
func (b *Binding) SizeIn(tensorBytes int) int {
	if b.Size == 0 && b.Exact && tensorBytes > 0 {
		return (tensorBytes+3)&^3 - b.Offset
	}
	return b.Size
}

// Access is a buffer binding's type, as WebGPU spells it.
type Access string

// The types of binding.
const (
	Read      Access = "read-only-storage"
	ReadWrite Access = "storage"
	Uniform   Access = "uniform"
)

// IsDispatch reports whether the command runs a shader.
func (c *Command) IsDispatch() bool { return c.Copy == nil && c.Clear == nil }

// Tensors yields each use of a named buffer. What a copy or a clear changes counts as ReadWrite.
func (c *Command) Tensors() iter.Seq2[string, Access] {
	uses := slices.Clip(c.Bindings)
	if c.Indirect != nil {
		uses = append(uses, Binding{Tensor: c.Indirect.Tensor, Access: Read})
	}
	if c.Copy != nil {
		uses = append(uses, Binding{Tensor: c.Copy.From.Tensor, Access: Read}, Binding{Tensor: c.Copy.To.Tensor, Access: ReadWrite})
	}
	if c.Clear != nil {
		uses = append(uses, Binding{Tensor: c.Clear.Tensor, Access: ReadWrite})
	}
	return func(yield func(string, Access) bool) {
		for _, use := range uses {
			if use.Tensor != "" && !yield(use.Tensor, use.Access) {
				return
			}
		}
	}
}

// Clash names a buffer that the dispatch binds for writing and also uses in another way, which WebGPU refuses.
// Only a second binding for writing, of other bytes, is allowed. It gives "" if there is none.
func (c *Command) Clash() (tensor string) {
	for i, written := range c.Bindings {
		if written.Access != ReadWrite || written.Tensor == "" {
			continue
		}
		if c.Indirect != nil && c.Indirect.Tensor == written.Tensor {
			return written.Tensor
		}
		for j, other := range c.Bindings {
			isApart := other.Access == ReadWrite && (written.endsBefore(other) || other.endsBefore(written))
			if i != j && other.Tensor == written.Tensor && !isApart {
				return written.Tensor
			}
		}
	}
	return ""
}

func (b *Binding) endsBefore(other Binding) bool {
	return b.Size > 0 && b.Offset+b.Size <= other.Offset
}

// Uses reports whether any of the commands reads or writes a tensor.
func Uses(commands []Command, tensor string) bool {
	for i := range commands {
		for name := range commands[i].Tensors() {
			if name == tensor {
				return true
			}
		}
	}
	return false
}

// Relocated copies the command, and moves each tensor to the place that home gives for its first byte.
func (c Command) Relocated(home func(tensor string) Place) Command {
	move := func(p Place) Place {
		first := home(p.Tensor)
		return Place{Tensor: first.Tensor, Offset: first.Offset + p.Offset}
	}
	c.Bindings = slices.Clone(c.Bindings)
	for i, b := range c.Bindings {
		if b.Tensor != "" {
			moved := move(Place{b.Tensor, b.Offset})
			c.Bindings[i].Tensor, c.Bindings[i].Offset = moved.Tensor, moved.Offset
		}
	}
	if c.Indirect != nil {
		c.Indirect = new(move(*c.Indirect))
	}
	if c.Copy != nil {
		c.Copy = &Copy{From: move(c.Copy.From), To: move(c.Copy.To), Size: c.Copy.Size}
	}
	if c.Clear != nil {
		c.Clear = &Clear{Place: move(c.Clear.Place), Size: c.Clear.Size}
	}
	return c
}

// Label is what reports call the command.
func (c *Command) Label() string {
	switch {
	case c.Copy != nil:
		return cmp.Or(c.Name, "copy to "+c.Copy.To.Tensor)
	case c.Clear != nil:
		return cmp.Or(c.Name, "clear "+c.Clear.Tensor)
	}
	return cmp.Or(c.Name, strings.TrimSpace(c.Shader+" "+c.Entry))
}

// Origin gives the file and the line that the author wrote for a line of the code. Its Line is 0 if there is none.
func (c *Command) Origin(line int) wgsl.Origin {
	switch {
	case c.Origins == nil:
		return wgsl.Origin{File: c.Shader, Line: line}
	case line < 1 || line > len(c.Origins):
		return wgsl.Origin{File: c.Shader}
	}
	return c.Origins[line-1]
}
