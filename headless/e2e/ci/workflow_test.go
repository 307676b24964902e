package ci

import (
	"io"
	"regexp"
	"strings"
	"testing"

	"example.com/wgslbench/headless/internal/clitest"
	"github.com/rhysd/actionlint"
)

const workflow = root + "/examples/github-actions.yml"

func TestActionlintAcceptsTheWorkflow(t *testing.T) {
	lint := func(text string) []*actionlint.Error {
		return must(must(actionlint.NewLinter(io.Discard, &actionlint.LinterOptions{})).Lint(workflow, []byte(text), nil))
	}
	for _, problem := range lint(read(workflow)) {
		t.Error(problem)
	}
	if len(lint(strings.ReplaceAll(read(workflow), "matrix.browser", "matrix.brwoser"))) == 0 {
		t.Error("actionlint missed a mistake, so its silence means nothing")
	}
}

func TestTheWorkflowUsesRealFlags(t *testing.T) {
	text := strings.ReplaceAll(read(workflow), "${{ matrix.browser }}", "firefox")
	lines := regexp.MustCompile(`bin/wgslbench (.*(?:\n +--.*)*)`).FindAllStringSubmatch(text, -1)
	if len(lines) == 0 {
		t.Fatal("no commands were found")
	}
	for _, line := range lines {
		clitest.Run(t, 0, append(strings.Fields(line[1]), "--help")...)
	}
	clitest.Run(t, 0, "merge", minimal, "--known-failures", root+"/examples/known-failures.json")
}
