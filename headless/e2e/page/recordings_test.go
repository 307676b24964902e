package page

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const recorded = "../recordings/testdata/format-1"

func TestARecordingIsRunAndItsShaderEdited(t *testing.T) {
	p := open(t, serve(t, recorded)+software)
	p.click("[data-do=run-model][data-value='Recording/format-1']")
	p.sees(".entry", "pass", "format-1")
	p.sees(".operators", "By shader", "shader_1", "3 dispatches")

	t.Log("one that is dropped, and then another of its name whose shader is wrong")
	for _, step := range []struct{ operator, status, outcome string }{{"+=", "pass", "Right"}, {"-=", "fail", "Wrong"}} {
		dir := filepath.Join(t.TempDir(), "app")
		if err := os.CopyFS(dir, os.DirFS(recorded)); err != nil {
			t.Fatal(err)
		}
		shader := filepath.Join(dir, "shaders", "shader_1.wgsl")
		write(t, shader, strings.Replace(string(must(os.ReadFile(shader))), "+=", step.operator, 1))
		p.drop(dir)
		p.click("[data-do=run-model][data-value='Recording/app']")
		p.sees(".entry", step.status, "app")
		if step.status == "fail" {
			p.sees(".model .banner", "dispatch 1", "was recorded as")
		}
		p.click(".call > summary")
		p.click(".call [data-do=edit-recorded]")
		p.sees(code, fmt.Sprintf("y[id.x] %s u.scale", step.operator))
		p.attempt("1", step.outcome)
	}

	p.view("compare")
	p.sees("#compared", "Recording/app", "the first that differs by more than rounding is dispatch 1 (shader_1)")
}
