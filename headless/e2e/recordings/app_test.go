package recordings

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"example.com/wgslbench/headless/internal/clitest"
	"example.com/wgslbench/internal/result"
)

const app = "../../../examples/app"

func TestTheExampleApp(t *testing.T) {
	step, printed := record(t, 0, app)
	clitest.Contains(t, printed, "1, 2, 3", "Kept step 3", "3 dispatches of 3 shaders", "holds the page's data")

	t.Run("records the same again", func(t *testing.T) {
		again, _ := record(t, 0, app+"/index.html", "--keep", "3")
		if first, second := load(t, step).Hash(), load(t, again).Hash(); first != second {
			t.Errorf("the hashes are %s and %s", first, second)
		}
	})
	t.Run("is timed in both browsers", func(t *testing.T) {
		out := clitest.Run(t, 0, "run", step, "--browser", "chrome,firefox")
		clitest.Contains(t, out.Stdout, "3 dispatches", "to encode and submit", "shaders, new over base", "layer_1: ", "activate_2: ", "softmax_3: ")
	})
	t.Run("has a planted difference blamed on its dispatch", func(t *testing.T) { blamesAPlantedDifference(t, step) })
	t.Run("has its hazards found", func(t *testing.T) {
		racy := copyOf(t, step)
		edit(t, racy+"/shaders/softmax_3.wgsl", "workgroupBarrier();", "")
		_, all := entries(t, 1, "test", racy)
		if grave := result.Grave(all[0].Hazards); grave < 0 {
			t.Errorf("no grave hazard is among %+v", all[0].Hazards)
		}
	})
	t.Run("takes an edit", func(t *testing.T) { takesAnEdit(t, step) })
	t.Run("gives one dispatch as a page and as a profile", func(t *testing.T) {
		out := filepath.Join(t.TempDir(), "page")
		clitest.Run(t, 0, "export", "Recording/step", step, "--dispatch", "2", "--out", out)
		_, err := os.Stat(out + "/index.html")
		check(t, err)
		clitest.Contains(t, clitest.Run(t, 0, "profile", "Recording/step", step, "--dispatch", "1").Stdout, "sum += weights")
	})
}

func blamesAPlantedDifference(t *testing.T, step string) {
	planted := copyOf(t, step)
	edit(t, planted+"/shaders/activate_2.wgsl", "1.0 +", "1.01 +")
	base, _ := entries(t, 0, "test", step)
	changed, all := entries(t, 1, "test", planted)
	for i, want := range []result.Status{result.Pass, result.Fail, result.Pass} {
		if got := all[0].Model.Nodes[i].Status; got != want {
			t.Errorf("dispatch %d: %s, want %s", i+1, got, want)
		}
	}
	clitest.Contains(t, clitest.Run(t, 1, "compare", base, changed).Stdout, "dispatch 2 (activate_2)", "hidden[")
}

func takesAnEdit(t *testing.T, step string) {
	kernels := t.TempDir()
	clitest.Run(t, 0, "import", step, "--out", kernels)
	mine := kernels + "/layer_1/mine.wgsl"
	edit(t, mine, "var k = 0u; k < size; k++", "var k = size - 1; k < size; k--")
	_, all := entries(t, 0, "run", step, kernels+"/layer_1", "--kernels", kernels+"/layer_1", "--require", "layer_1/mine")
	edited := all[slices.IndexFunc(all, func(e result.Entry) bool { return e.ID() == "Recording/step" && e.Variant == "mine" })]
	if edited.Status != result.Pass || !edited.Timed() || edited.Model.Nodes[0].Difference == nil {
		t.Errorf("the step with a sum in another order is %+v", edited)
	}

	edit(t, mine, "0.125", "0.126")
	_, all = entries(t, 1, "test", step, kernels+"/layer_1", "--kernels", kernels+"/layer_1")
	for _, e := range all {
		if failed := e.Status == result.Fail; failed != (e.Variant == "mine") {
			t.Errorf("with a wrong constant in mine, %s %s is %s", e.ID(), e.Variant, e.Status)
		}
	}
}
