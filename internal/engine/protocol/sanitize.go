package protocol

import (
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/wgsl"
)

// Sanitizing asks for a plan to be run on the interpreter too. The first item is for the plan itself,
// and each other for what its variant becomes on devices with other subgroups.
type Sanitizing []SanitizedProgram

// SanitizedProgram is a program, and the subgroup sizes that it must be right for.
type SanitizedProgram struct {
	// Program is nil for the plan's own.
	Program       *program.Program `json:"program,omitempty"`
	SubgroupSizes []int            `json:"subgroupSizes"`
	// Origins has those of each of AllSteps, which a command does not carry in JSON. A step lacks them if an earlier one has the same code.
	Origins [][]wgsl.Origin `json:"origins"`
}
