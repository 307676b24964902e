package program

import (
	"cmp"
	"fmt"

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

// Place is a byte of a buffer. Offsets and sizes of commands are multiples of 4.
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

// Label is what reports call the command.
func (c *Command) Label() string {
	switch {
	case c.Copy != nil:
		return cmp.Or(c.Name, "copy to "+c.Copy.To.Tensor)
	case c.Clear != nil:
		return cmp.Or(c.Name, "clear "+c.Clear.Tensor)
	}
	return cmp.Or(c.Name, c.Shader)
}

// Locate describes a line of the command's code by the file and line that its author wrote.
func (c *Command) Locate(line int) string {
	switch {
	case line < 1:
		return c.Shader
	case c.Origins == nil:
		return fmt.Sprintf("%s:%d", c.Shader, line)
	case line > len(c.Origins):
		return c.Shader + ", in the declarations that wgslbench adds"
	}
	return fmt.Sprintf("%s:%d", c.Origins[line-1].File, c.Origins[line-1].Line)
}
