package history

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/wgslbench/internal/page/storage"
)

// released is the local storage of the first release's page, after one run and one opened file.
func released(t *testing.T) (items map[string]string, local *storage.Memory) {
	data, err := os.ReadFile("testdata/format1.json")
	if err == nil {
		err = json.Unmarshal(data, &items)
	}
	if err != nil {
		t.Fatal(err)
	}
	local = &storage.Memory{}
	for key, value := range items {
		_ = local.Set(key, value) // it is not full
	}
	return items, local
}

func TestRunsOfTheFirstReleaseCarryOverWhole(t *testing.T) {
	items, local := released(t)
	h := History{Database: &storage.Memory{}, Local: local}
	for _, visit := range []string{"first", "second"} {
		var names []string
		for _, id := range h.IDs() {
			run, ok := h.Load(id)
			if !ok || h.Database.Get(prefix+id) != items[prefix+id] {
				t.Fatalf("%s visit: %s cannot be read, or was changed on its way", visit, id)
			}
			if !strings.Contains(run.File.Results[0].Plan.Steps[0].Code, "@compute") {
				t.Errorf("%s visit: %s has no WGSL", visit, run.Name)
			}
			names = append(names, run.Name+" "+string(run.Origin))
		}
		if !slices.Equal(names, []string{"Run 1 started", "format1.json opened"}) || len(local.Keys()) > 0 {
			t.Errorf("%s visit: got %q, and left %q", visit, names, local.Keys())
		}
	}
}

func TestRunsStayInPlaceIfTheDatabaseRefusesThem(t *testing.T) {
	_, local := released(t)
	h := History{Database: &storage.Memory{Full: true}, Local: local}
	id := h.IDs()[0]
	if _, ok := h.Load(id); !ok || len(local.Keys()) != 2 {
		t.Fatalf("read: %v; left %q", ok, local.Keys())
	}
	h.Forget(id)
	if len(h.IDs()) != 1 {
		t.Errorf("after forgetting one of two, %q are left", h.IDs())
	}
}

func TestWhatCannotBeReadIsLeftAlone(t *testing.T) {
	h := History{Database: &storage.Memory{}, Local: &storage.Memory{}}
	for id, text := range map[string]string{"2": `{"format": 2, "id": "2", "file": {"format": 1}}`, "3": `{"format": 1, "id": "3"`} {
		_ = h.Local.Set(prefix+id, text) // it is not full
		if _, ok := h.Load(id); ok || h.Local.Get(prefix+id) != text {
			t.Errorf("%s was read or changed", text)
		}
	}
}
