// Package interp runs compute shaders, and can watch every access for hazards and count the work of each line.
//
// A shader is compiled to one flat list of instructions on scalars, with every call written out. A register holds one scalar
// for each thread of a workgroup, and an instruction works on all active threads at once, so decoding it costs next to nothing.
package interp

import (
	"cmp"
	"math"

	"example.com/wgslbench/internal/wgsl"
	"example.com/wgslbench/internal/wgsl/syntax"
	"example.com/wgslbench/internal/wgsl/types"
)

// The limits of a shader, with its calls written out.
const (
	maxThreads        = 1024
	maxWorkgroupBytes = 1 << 20
	maxEffort         = 1 << 22 // instructions, statements and scalars of values together
	maxNesting        = 2048    // of calls, statements and expressions together
	maxRegisterBytes  = 1 << 29 // of all threads of a workgroup
)

// Source is a shader as a pipeline sees it.
type Source struct {
	Code string
	// Entry may be "" if there is only one.
	Entry     string
	Constants map[string]float64
	// Name is the file that Code is, unless there are Origins. Lines beyond those count as the line that calls them.
	Name    string
	Origins []wgsl.Origin
	// LeastSubgroup is the smallest size of subgroup that it will run with. That matters only to subgroup matrices.
	LeastSubgroup int
}

// Locate gives the origin of a line of the code.
func (s Source) Locate(line int) wgsl.Origin {
	if line >= 1 && line <= len(s.Origins) {
		return s.Origins[line-1]
	}
	return wgsl.Origin{File: s.Name, Line: line}
}

// Shader is a compiled entry point. It can run many times, and on several goroutines at once.
type Shader struct {
	WorkgroupSize [3]int
	// WorkgroupBytes is its workgroup memory, as WebGPU counts it.
	WorkgroupBytes int
	// SubgroupSize is the one that it demands, or 0.
	SubgroupSize int
	// These say what its results may depend on, beyond its inputs.
	UsesSubgroups, UsesAtomics, UsesStorageAtomics bool
	// WritesHalves says that it may write float16 values to storage, and so only half of a word.
	WritesHalves bool

	code      []instruction
	registers int
	constants []uint32 // of the registers -1, -2 and so on
	inputs    map[string]register
	variables []*variable
	sites     []wgsl.Origin
	// subgroupSite is that of the first subgroup function, if there is one.
	subgroupSite *site
}

// Threads is the number of invocations in a workgroup.
func (s *Shader) Threads() int { return s.WorkgroupSize[0] * s.WorkgroupSize[1] * s.WorkgroupSize[2] }

// register numbers a row of scalars. Those below 0 are constants.
type register int32

// zero is the constant 0, and stands for any operand that an instruction lacks.
const zero register = -1

// site numbers a line that a person wrote.
type site uint16

type instruction struct {
	run          func(m *Machine, in *instruction)
	dst, a, b, c register
	// n is the target of a jump, or how many registers are moved.
	n    int32
	site site
	// At most one of these is set.
	operation *operation
	access    *access
	bound     *bound
}

// variable is one that lies in memory, and not in registers.
type variable struct {
	*types.Variable
	// cellShift turns an address into the number of its scalar or vector, which is what threads can race for.
	cellShift int
	// measured says that the shader calls arrayLength on it.
	measured bool
}

// Compile checks a shader and prepares it to run. Its error is a *syntax.Error.
func Compile(source Source) (shader *Shader, err error) {
	entry, err := types.Check(source.Code, source.Entry, source.Constants)
	if err != nil {
		return nil, err
	}
	defer syntax.Catch(&err)
	c := &compiler{
		Shader: &Shader{WorkgroupSize: entry.WorkgroupSize, SubgroupSize: entry.SubgroupSize, inputs: map[string]register{}},
		source: source, subgroup: cmp.Or(entry.SubgroupSize, source.LeastSubgroup, 4),
		known: map[uint32]register{}, tables: map[string]register{}, siteOf: map[wgsl.Origin]site{},
		values: map[*types.Variable][]register{}, places: map[*types.Variable]place{},
	}
	if c.Threads() > maxThreads {
		syntax.Fail(entry.Line, "a workgroup may have %d threads, not %d", maxThreads, c.Threads())
	}
	c.entry(entry)
	if (c.registers+len(c.constants))*4*c.Threads() > maxRegisterBytes {
		syntax.Fail(entry.Line, "the variables of a workgroup's threads take over %d MiB", maxRegisterBytes>>20)
	}
	return c.Shader, nil
}

// locate makes a line of the code the one that the next instructions belong to, if a person wrote it.
func (c *compiler) locate(line int) {
	c.inHelper = c.source.Origins != nil && line > len(c.source.Origins)
	if line == c.line || line < 1 || c.inHelper && len(c.sites) > 0 {
		return
	}
	at := c.source.Locate(line)
	known, has := c.siteOf[at]
	if !has && len(c.sites) <= math.MaxUint16 {
		known = site(len(c.sites))
		c.siteOf[at], c.sites = known, append(c.sites, at)
	}
	c.line, c.site = line, known
}
