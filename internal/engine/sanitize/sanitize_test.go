package sanitize

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/result"
)

const workgroups, tensorBytes = 512, 512 * 64 * 4

// machine is a Device that runs the commands in subgroups of 32, and takes what they then give for right.
type machine struct {
	commands []program.Command
	buffers  *buffers
	right    []byte
}

var sizes = map[string]int{"between": tensorBytes, "y": tensorBytes}

func (m *machine) Reset() {
	m.buffers = newBuffers(sizes, func(string) ([]byte, error) { return make([]byte, tensorBytes), nil })
	for i := range m.commands {
		_ = m.buffers.load(&m.commands[i])
	}
}

func (m *machine) Read(tensor string) ([]byte, error) {
	return slices.Clone(m.buffers.byName[tensor].Data), nil
}
func (m *machine) Write(tensor string, data []byte) { copy(m.buffers.byName[tensor].Data, data) }

func (m *machine) Run(from, to int) {
	shaders, _ := compileAll(m.commands, 32)
	for i := from; i < to; i++ {
		r, _ := shaders[i].Start(m.buffers.dispatch(&m.commands[i], conditions{subgroup: 32}))
		for group := range workgroups {
			_ = r.Run(group)
		}
	}
}

func (m *machine) Judge() (*result.Failure, error) {
	if bytes.Equal(m.buffers.byName["y"].Data, m.right) {
		return nil, nil
	}
	return &result.Failure{Tensor: "y"}, nil
}

// twoSteps runs one statement that fills `between`, and then one that fills `y`.
func twoSteps(statements ...string) (commands []program.Command) {
	for i, statement := range statements {
		commands = append(commands, program.Command{
			Shader: fmt.Sprintf("%d.wgsl", i+1), Groups: [3]int{workgroups, 1, 1},
			Bindings: []program.Binding{{Tensor: "between", Access: []program.Access{program.ReadWrite, program.Read}[i]}, {Index: 1, Tensor: "y", Access: program.ReadWrite}},
			Code: `enable subgroups; @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) { let i = id.x; ` + statement + `}
				@group(0) @binding(0) var<storage, read_write> between: array<u32>;
				@group(0) @binding(1) var<storage, read_write> y: array<u32>;
				var<workgroup> tile: array<u32, 64>;`,
		})
	}
	return commands
}

func TestWholeRunsAndSamplesFindTheSame(t *testing.T) {
	const fill, pass = "between[i] = i + 1;", "y[i] = between[i];"
	for want, commands := range map[string][]program.Command{
		"":                       twoSteps("between[i] = subgroupAdd(2u) / subgroupAdd(1u);", pass),
		"race 1.wgsl":            twoSteps("between[min(i, 32766)] = i;", pass),
		"race 2.wgsl":            twoSteps(fill, "y[i] = between[i]; if (i == 63) { y[64] = 7; }"),
		"bounds 2.wgsl":          twoSteps(fill, "y[i] = between[between[i]];"),
		"bounds 1.wgsl":          twoSteps("between[i] = tile[i % 64 + 1];", pass),
		"subgroup 1.wgsl":        twoSteps("between[i] = subgroupAdd(1u);", pass),
		"warning: bounds 1.wgsl": twoSteps("between[i] = tile[i % 64 + 1];", "y[i] = select(between[i], 1, i % 64 == 63);"),
	} {
		for _, work := range []int64{1e9, 2e5} {
			m := &machine{commands: commands}
			m.Reset()
			m.Run(0, 2)
			m.right, _ = m.Read("y")
			var r Report
			err := r.Check(Target{Commands: commands, Bytes: sizes, Outputs: []string{"y"}, Device: m, SubgroupSizes: []int{32, 8}}, &Budget{work: work, deadline: time.Now().Add(time.Hour)})
			got := ""
			for _, h := range r.Hazards() {
				got += map[bool]string{true: "warning: "}[h.Warning] + h.Kind + " " + h.File
			}
			if isWhole := r.Workgroups == 2*workgroups; err != nil || got != want || isWhole != (work == 1e9) || r.AllWorkgroups != 2*workgroups {
				t.Errorf("with %g of work: got %q, %+v, error %v; want %q", float64(work), got, r.Coverage, err, want)
			}
		}
	}
}

func TestALaterStepIsSampledThoughTheBudgetIsSpent(t *testing.T) {
	commands := twoSteps("between[i] = i + 1;", "y[between[i] / 2] = i;")
	var r Report
	target := Target{Commands: commands, Bytes: sizes, Outputs: []string{"y"}, Device: &machine{commands: commands}, SubgroupSizes: []int{32}}
	err := r.Check(target, &Budget{work: 1, deadline: time.Now()})
	if found := r.Hazards(); err != nil || len(found) == 0 || found[0].Kind != "race" || found[0].File != "2.wgsl" {
		t.Errorf("got %+v, error %v", found, err)
	}
}

func TestAShaderThatCannotBeInterpretedIsAnObstacle(t *testing.T) {
	var r Report
	err := r.Check(Target{Commands: twoSteps("\nprint(i);"), SubgroupSizes: []int{32}}, NewBudget(true))
	if err != nil || !strings.HasPrefix(r.Obstacle, "1.wgsl:2: there is no function 'print'") {
		t.Errorf("got %q, error %v", r.Obstacle, err)
	}
}
