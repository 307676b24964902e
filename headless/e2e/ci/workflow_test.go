package ci

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rhysd/actionlint"
	"go.yaml.in/yaml/v4"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"

	"example.com/wgslbench/headless/internal/cli"
	"example.com/wgslbench/headless/internal/clitest"
)

const workflow = root + "/examples/github-actions.yml"

// The example is given the action as a local one, so that its inputs and outputs are checked too.
func TestActionlintAcceptsTheWorkflows(t *testing.T) {
	lint := func(text string) []*actionlint.Error {
		dir, local := t.TempDir(), strings.ReplaceAll(text, "uses: OWNER/wgslbench@main", "uses: ./action")
		if err := os.CopyFS(dir, fstest.MapFS{"action/action.yml": {Data: []byte(read(root + "/action.yml"))}}); err != nil {
			t.Fatal(err)
		}
		linter := must(actionlint.NewLinter(io.Discard, &actionlint.LinterOptions{}))
		return must(linter.Lint("workflow.yml", []byte(local), must(actionlint.NewProject(dir))))
	}
	for _, path := range []string{workflow, root + "/.github/workflows/pages.yml"} {
		for _, problem := range lint(read(path)) {
			t.Errorf("%s: %v", path, problem)
		}
	}
	if len(lint(strings.ReplaceAll(read(workflow), "kernels: my-op", "kernel: my-op"))) == 0 {
		t.Error("actionlint missed a mistake, so its silence means nothing")
	}
}

func TestTheWorkflowUsesRealFlags(t *testing.T) {
	lines := regexp.MustCompile(`wgslbench ((?:run|compare|report) [^|\n]*)`).FindAllStringSubmatch(read(workflow), -1)
	if len(lines) == 0 {
		t.Fatal("no commands were found")
	}
	for _, line := range lines {
		clitest.Run(t, 0, append(strings.Fields(line[1]), "--help")...)
	}
	clitest.Run(t, 0, "merge", minimal, "--known-failures", root+"/examples/known-failures.json")
}

type action struct {
	Inputs map[string]struct{ Default string }
	Runs   struct {
		Steps []struct {
			ID, Run string
			Env     map[string]string
		}
	}
}

var inputName = regexp.MustCompile(`inputs\.(\w+)`)

// check runs the action's step of that name as a runner would, and gives its summary.
func (a *action) check(t *testing.T, kernels string) (summary string, err error) {
	step, dir := a.Runs.Steps[len(a.Runs.Steps)-1], t.TempDir()
	env := append(os.Environ(), "RUNNER_TEMP="+dir, "GITHUB_OUTPUT="+filepath.Join(dir, "output"), "GITHUB_STEP_SUMMARY="+filepath.Join(dir, "summary"))
	for name, expression := range step.Env {
		value := ""
		for _, input := range inputName.FindAllStringSubmatch(expression, -1) { // they are joined by ||
			value = cmp.Or(value, map[string]string{"kernels": kernels}[input[1]], a.Inputs[input[1]].Default)
		}
		env = append(env, name+"="+value)
	}
	inProcess := func(next interp.ExecHandlerFunc) interp.ExecHandlerFunc {
		return func(ctx context.Context, args []string) error {
			if args[0] != "wgslbench" {
				return next(ctx, args)
			} else if status := cli.Main(ctx, args[1:], t.Output(), t.Output()); status != 0 {
				return interp.ExitStatus(status)
			}
			return nil
		}
	}
	shell := must(interp.New(interp.Params("-e"), interp.Env(expand.ListEnviron(env...)), interp.ExecHandlers(inProcess)))
	err = shell.Run(t.Context(), must(syntax.NewParser().Parse(strings.NewReader(step.Run), step.ID)))
	return read(filepath.Join(dir, "summary")), err
}

func TestTheActionPassesOnWhatNewWrites(t *testing.T) {
	var a action
	if err := yaml.Unmarshal([]byte(read(root+"/action.yml")), &a); err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	clitest.Run(t, 0, "new", "my op")
	clitest.Run(t, 0, "new", "my-eye", "--from", "EyeLike/plain")
	summary, err := a.check(t, "my op\nmy-eye\n")
	if clitest.Contains(t, summary, "MyOp", "EyeLike"); err != nil {
		t.Error(err)
	}
	summary, err = a.check(t, "absent")
	if clitest.Contains(t, summary, "exited with status 2"); err == nil {
		t.Error("the step passed although the command did not")
	}
}

// The timing itself needs a GPU, so a stand-in gives each folder that exists the same result.
func TestTheSpeedJobSurvivesThePullRequestThatAddsTheKernel(t *testing.T) {
	var w struct {
		Jobs map[string]struct{ Steps []struct{ Run string } }
	}
	if err := yaml.Unmarshal([]byte(read(workflow)), &w); err != nil {
		t.Fatal(err)
	}
	timed := read(base)
	standIn := func(next interp.ExecHandlerFunc) interp.ExecHandlerFunc {
		return func(ctx context.Context, args []string) error {
			switch {
			case args[0] != "wgslbench":
				return next(ctx, args)
			case args[1] != "run":
				clitest.Run(t, 0, args[1:]...)
			default:
				if _, err := os.Stat(args[slices.Index(args, "--kernels")+1]); err != nil {
					return interp.ExitStatus(2)
				}
				write(t, args[slices.Index(args, "--json")+1], timed)
			}
			return nil
		}
	}
	t.Chdir(t.TempDir())
	for _, step := range [][2]string{{"new/my-op", "### Results"}, {"base/my-op", " against "}} {
		if err := os.MkdirAll(step[0], 0o755); err != nil {
			t.Fatal(err)
		}
		shell := must(interp.New(interp.Params("-e"), interp.Env(expand.ListEnviron(append(os.Environ(), "GITHUB_STEP_SUMMARY=summary")...)), interp.ExecHandlers(standIn)))
		for _, s := range w.Jobs["speed"].Steps {
			if err := shell.Run(t.Context(), must(syntax.NewParser().Parse(strings.NewReader(s.Run), "speed"))); err != nil {
				t.Fatalf("with %s: %v", step[0], err)
			}
		}
		clitest.Contains(t, read("summary"), step[1])
	}
}
