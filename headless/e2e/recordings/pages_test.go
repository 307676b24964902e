package recordings

import (
	"context"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	"example.com/wgslbench/headless/internal/clitest"
	"example.com/wgslbench/internal/recording"
)

// A replay passes only if it gives what the page read back, so each habit of the page must have been recorded rightly.
func TestTheHabitsOfLibrariesAreRecorded(t *testing.T) {
	step, printed := record(t, 0, "testdata/pages/habits.html", "--browser-log", "-")
	clitest.Contains(t, printed, "Kept step 2", "reported an error: Max anisotropy", `"set up"`, "1 dispatch with textures")
	if got, want := load(t, step).LeftOut, (map[recording.LeftOutKind]int{recording.Draw: 1, recording.TextureDispatch: 1}); !maps.Equal(got, want) {
		t.Errorf("left out %v, want %v", got, want)
	}
	kernels := t.TempDir()
	clitest.Run(t, 0, "import", step, "--out", kernels)
	clitest.Run(t, 0, "test", step, kernels, "--kernels", kernels, "--browser", "chrome,firefox", "--fail-on-skip")
}

func TestARecordingOfFormat1IsReplayed(t *testing.T) {
	clitest.Run(t, 0, "test", "testdata/format-1", "--fail-on-skip")
}

func TestAnInterruptEndsAPageThatNeverRests(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/tenth-frame" {
			time.AfterFunc(time.Second, interrupt)
		}
		http.ServeFile(w, r, filepath.Join("testdata/pages", r.URL.Path))
	}))
	defer server.Close()
	step := filepath.Join(t.TempDir(), "step")
	clitest.RunContext(ctx, t, 0, "record", server.URL+"/frames.html?key=secret", "--out", step, "--adapter", "software")
	if r := load(t, step); r.Page != server.URL+"/frames.html" || len(r.Dispatches()) != 1 || r.Step < 9 {
		t.Errorf("kept step %d of %s, with %d dispatches", r.Step, r.Page, len(r.Dispatches()))
	}
	clitest.Run(t, 0, "test", step, "--fail-on-skip")
}

func TestAPageWithNothingToRecordLeavesNoFolder(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	for page, want := range map[string]string{
		server.URL + "/gone.html":    "did not load: status 404",
		"testdata/pages/broken.html": "did no work with WebGPU; its first error was: ReferenceError: start is not defined",
		"testdata/pages/draws.html":  "only draws",
	} {
		step, printed := record(t, 1, page, "--quiet", "1s")
		clitest.Contains(t, printed, want)
		if left, _ := os.ReadDir(filepath.Dir(step)); len(left) > 0 {
			t.Errorf("%s left %s", page, left[0].Name())
		}
	}
}
