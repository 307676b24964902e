package plan_test

import (
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tailscale/hujson"

	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/kernel/plan"
)

// reordered copies a folder, with the keys of every object in each manifest rearranged.
func reordered(t *testing.T, folder fs.FS, rearrange func([]hujson.ObjectMember)) fs.FS {
	files := fstest.MapFS{}
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(folder, name)
		files[name] = &fstest.MapFile{Data: data}
		if err != nil || path.Base(name) != "manifest.json" {
			return err
		}
		root, err := hujson.Parse(data)
		root.Minimize()
		for value := range root.All() {
			if object, ok := value.Value.(*hujson.Object); ok {
				rearrange(object.Members)
			}
		}
		files[name].Data = root.Pack()
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// examplePlans has the hash of every variant's plan for every case of the examples.
func examplePlans(t *testing.T, examples fs.FS) map[string]string {
	lib, problems := library.Load(library.Folder{Dir: "examples", Files: examples})
	s := suite.New(lib, "")
	names, _ := fs.Glob(examples, "*/cases.json")
	for _, name := range names {
		data, _ := fs.ReadFile(examples, name)
		s.Add(suite.File{Name: name, Data: data})
	}
	if err := append(problems, s.Problems...).Err(); err != nil {
		t.Fatal(err)
	}
	hashes := map[string]string{}
	for _, call := range s.Calls {
		for _, v := range lib.Find(call.Case.Op).Variants {
			if p, err := plan.Build(plan.Request{Call: call, Variant: v, Device: device.Desktop()}); err == nil {
				hashes[call.Case.ID()+" "+v.Name] = p.Hash()
			}
		}
	}
	return hashes
}

func TestTheOrderOfKeysMeansNothing(t *testing.T) {
	examples := os.DirFS("../../../examples")
	want := examplePlans(t, examples)
	if want["CacheAppend/middle-row in-place"] == "" {
		t.Fatalf("planned only %v", want)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for name, rearrange := range map[string]func([]hujson.ObjectMember){
		"sorted": func(members []hujson.ObjectMember) {
			slices.SortFunc(members, func(a, b hujson.ObjectMember) int { return strings.Compare(a.Name.String(), b.Name.String()) })
		},
		"reversed": slices.Reverse[[]hujson.ObjectMember],
		"shuffled": func(m []hujson.ObjectMember) { random.Shuffle(len(m), func(i, j int) { m[i], m[j] = m[j], m[i] }) },
	} {
		if got := examplePlans(t, reordered(t, examples, rearrange)); !maps.Equal(got, want) {
			t.Errorf("%s keys give %v, want %v", name, got, want)
		}
	}
}

func TestAValueCanReplaceASizeInAnyOrder(t *testing.T) {
	for _, let := range []string{`"size": "n", "n": "2 * size"`, `"n": "2 * size", "size": "n"`} {
		groups := build(t, request(t, `"let": {`+let+`}, `+template(`["size", "n"]`), "")).Steps[0].Groups
		if groups != [3]int{10, 20, 1} {
			t.Errorf("%s gives %v", let, groups)
		}
	}
}
