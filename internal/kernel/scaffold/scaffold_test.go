package scaffold

import (
	"testing"
	"testing/fstest"

	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/kernel/plan"
)

func load(t *testing.T, files map[string][]byte) (*library.Library, *suite.Suite) {
	t.Helper()
	folder := fstest.MapFS{}
	for name, data := range files {
		folder[name] = &fstest.MapFile{Data: data}
	}
	lib, problems := library.Load(library.Folder{Dir: "copy", Files: folder})
	s := suite.New(lib, "")
	s.Add(suite.File{Name: "cases.json", Data: files["cases.json"]})
	if problems = append(problems, s.Problems...); len(problems) > 0 || len(s.Calls) == 0 {
		t.Fatalf("%d cases; problems: %v", len(s.Calls), problems)
	}
	return lib, s
}

func TestEveryCopyMakesTheShadersOfItsOriginal(t *testing.T) {
	builtin, _ := library.Load()
	for i, o := range builtin.Operators {
		for _, original := range o.Variants {
			if original.Parts != nil || testing.Short() && i%10 != 0 {
				continue
			}
			t.Run(o.Name+"/"+original.Name, func(t *testing.T) {
				files, name, err := Variant(builtin, o.Name+"/"+original.Name)
				if err != nil {
					t.Fatal(err)
				}
				lib, s := load(t, files)
				copied, _ := lib.Find(o.Name).Variant(name)
				for _, call := range s.Calls {
					r := plan.Request{Call: call, Variant: original, Device: device.Desktop()}
					want, err := plan.Build(r)
					if err != nil {
						r.Device = device.Baseline()
						want, err = plan.Build(r)
					}
					r.Variant = copied
					got, copyErr := plan.Build(r)
					if err != nil || copyErr != nil {
						t.Fatalf("%s: the original: %v; the copy: %v", call.Case.Name, err, copyErr)
					}
					if !got.Preferred {
						t.Errorf("%s: the copy would not run beside the default", call.Case.Name)
					}
					for i, step := range got.AllSteps() {
						if step.Code != want.AllSteps()[i].Code {
							t.Errorf("%s: step %d differs", call.Case.Name, i)
						}
						for _, origin := range step.Origins {
							if files[origin.File[len("copy/"):]] == nil {
								t.Fatalf("%s was not copied", origin.File)
							}
						}
					}
				}
			})
		}
	}
}

func TestOperatorIsNamedAfterItsFolder(t *testing.T) {
	builtin, _ := library.Load()
	for folder, want := range map[string]string{"my-op": "MyOp", "2 fast_hypot": "FastHypot", "eye-like": "MyEyeLike", "模型": "NewOperator"} {
		files, name := Operator(builtin, folder)
		if _, s := load(t, files); name != want || s.Calls[0].Case.Op != want {
			t.Errorf("%s: %s with cases of %s, want %s", folder, name, s.Calls[0].Case.Op, want)
		}
	}
}
