package app

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
)

const released = "../testdata/a9ba723/"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func decode[T any](text string) (value T) {
	err := json.Unmarshal([]byte(text), &value)
	return must(value, err)
}

// releasedStorage is a browser in which the release's page was used.
func releasedStorage() (h *fakeHost, local, database map[string]string) {
	stored := decode[map[string]map[string]string](string(must(os.ReadFile(released + "storage.json"))))
	h = newHost()
	for key, value := range stored["local"] {
		_ = h.local.Set(key, value) // it is not full
	}
	for key, value := range stored["database"] {
		_ = h.database.Set(key, value)
	}
	return h, stored["local"], stored["database"]
}

// lost names the first value of a JSON document that another lacks or has changed.
func lost(was, is any) string {
	switch was := was.(type) {
	case map[string]any:
		fields, _ := is.(map[string]any)
		for name, value := range was {
			if place := lost(value, fields[name]); place != "" {
				return name + "." + place
			}
		}
	case []any:
		items, _ := is.([]any)
		if len(items) != len(was) {
			return "length"
		}
		for i, value := range was {
			if place := lost(value, items[i]); place != "" {
				return place
			}
		}
	default:
		if was != is {
			return "value"
		}
	}
	return ""
}

func TestReleasedRunsAndChoices(t *testing.T) {
	h, _, database := releasedStorage()
	s := begin(t, h, "?view=results")
	s.sees("selected>Run 1", "small</span>")
	s.do("view", "compare")
	s.sees("<b>Run 1</b> against the base <b>Run 2</b>")
	for _, text := range database {
		stored := decode[map[string]any](text)
		s.do("show", stored["id"].(string))
		s.sees("selected>" + stored["name"].(string))
		s.do("open", "entry-0")
		s.sees("@</i><i class=a>compute")
		s.do("download", "json")
		name := "wgslbench-run-" + strings.TrimPrefix(stored["name"].(string), "Run ") + ".json"
		if place := lost(stored["file"], decode[any](s.disk[name])); place != "" {
			t.Errorf("%s lost %s", name, place)
		}
	}
}

func TestRunsOfTheFirstRelease(t *testing.T) {
	h := newHost()
	items := decode[map[string]string](string(must(os.ReadFile("../history/testdata/format1.json"))))
	for key, value := range items {
		_ = h.local.Set(key, value) // it is not full
	}
	runs := begin(t, h, "").saved()
	if len(runs) != 2 {
		t.Fatalf("%d of 2 runs were read", len(runs))
	}
	for _, run := range runs {
		stored := decode[map[string]any](items["wgslbench.run."+run.ID])
		if place := lost(stored["file"], decode[any](string(must(json.Marshal(run.File))))); place != "" {
			t.Errorf("%s lost %s", run.Name, place)
		}
	}
}

func TestReleasedTuningFile(t *testing.T) {
	h, local, _ := releasedStorage()
	s := begin(t, h, "?view=tune")
	s.sees("chunks=2", "1.32× faster")
	s.do("download-tuning", "")
	if place := lost(decode[any](local["wgslbench.tuning"]), decode[any](s.disk["tuning.json"])); place != "" {
		t.Errorf("it lost %s", place)
	}
}

func TestReleasedDraftsAndLinks(t *testing.T) {
	h, local, _ := releasedStorage()
	opensWhole := func(s session, name, outcome string) {
		t.Helper()
		stored := decode[struct{ Files map[string]string }](local["wgslbench.draft."+name])
		s.do("draft", name)
		for file, text := range stored.Files {
			s.do("file", file)
			s.sees(text)
		}
		s.do("attempt", "")
		s.sees("Right</b>", outcome)
	}
	s := begin(t, h, "?view=edit")
	opensWhole(s, "my-shader", "on small")
	opensWhole(s, "eyelike-wide", "on all cases")
	link := strings.TrimSpace(string(must(os.ReadFile(released + "link.txt"))))
	opensWhole(begin(t, newHost(), link), "eyelike-wide", "on all cases")
}

func TestAPasteIsKnownByItsFiles(t *testing.T) {
	const wrong = `@group(0) @binding(0) var<storage, read_write> y: array<f32>; @compute @workgroup_size(32) fn main() { y[0] = 1; } // WRONG`
	h, _, _ := releasedStorage()
	s := begin(t, h, "?view=edit")
	s.do("draft", "my-shader")
	s.write("shader.wgsl", "// WRONG")
	s.write("unchanged.wgsl", "// WRONG")
	s.do("attempt", "")
	s.sees("Check the guesses", "The guesses are in manifest.json")

	s = begin(t, newHost(), "")
	s.Paste(wrong)
	s.do("use-shader", "")
	s = begin(t, newHost(), s.sharedLink())
	s.do("attempt", "")
	s.sees("Check the guesses", `id="guesses"`)
}
