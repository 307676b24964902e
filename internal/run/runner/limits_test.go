package runner_test

import (
	"testing"
	"testing/fstest"

	"example.com/wgslbench/internal/kernel/library"
)

func TestAPlanWithTooManyBuffersGivesWay(t *testing.T) {
	variant := func(name, reads string) string {
		return `{"name": "` + name + `", "steps": [{"shader": "` + name + `.wgsl", "reads": [` + reads + `], "writes": ["output"], "groups": 1}]}`
	}
	_, s, call := script(t, "")
	s.Library, _ = library.LoadWith(fstest.MapFS{
		"greedy.wgsl": {Data: []byte("store_output(0, load_input(0));")}, "plain.wgsl": {Data: []byte("store_output(0, 1);")},
		"manifest.json": {Data: []byte(`{"op": "EyeLike", "variants": [` + variant("greedy", `"input"`) + "," + variant("plain", "") + `]}`)},
	})
	for limit, want := range map[int]string{2: "greedy pass", 1: "plain pass"} {
		s.File.Environment.Limits["maxStorageBuffersPerShaderStage"] = limit
		if entries, err := s.Run(t.Context(), call); verdicts(entries) != want || err != nil {
			t.Errorf("with %d buffers: got %s, %v; want %s", limit, verdicts(entries), err, want)
		}
	}
}
