package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/wgslbench/headless/internal/disk"
	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
)

func dumpOf(names ...string) *protocol.Dump {
	d := &protocol.Dump{}
	for _, name := range names {
		d.Inputs = append(d.Inputs, casefile.Tensor{Name: name, DType: tensor.Uint8, Shape: tensor.Shape{1}, Data: &gen.Spec{Kind: gen.Values, Packed: []byte{7}}})
	}
	d.Expected = d.Inputs[:1]
	return d
}

func TestEachCaseAndTensorHasADumpOfItsOwn(t *testing.T) {
	dir, long := t.TempDir(), strings.Repeat("é", 127)
	d, err := newDumper(dir, nil, &disk.Reads{})
	if err != nil {
		t.Fatal(err)
	}
	cases := []string{"a_b", "a b", "a/b", "A_B", "..", long + "1", long + "2"}
	for _, name := range append(cases, cases...) {
		if err := d.write(&result.Entry{Op: "Op", Case: name, Variant: "fast"}, dumpOf("y", "Y", "y.expected")); err != nil {
			t.Fatal(err)
		}
	}
	files, _ := filepath.Glob(dir + "/Op/*/fast/*")
	distinct := map[string]bool{}
	for _, file := range files {
		distinct[strings.ToLower(file)] = true
	}
	if len(files) != 4*len(cases) || len(distinct) != len(files) || !distinct[strings.ToLower(filepath.Join(dir, "Op/a_b/fast/y.npy"))] {
		t.Errorf("got %q", files)
	}
}

func TestADumpThatCannotBeWrittenFailsTheRun(t *testing.T) {
	dir, reads := t.TempDir(), &disk.Reads{}
	d, _ := newDumper(dir, nil, reads)
	entry := &result.Entry{Op: "Op", Case: "a", Variant: "fast"}
	if err := d.write(entry, dumpOf("y")); err != nil || d.failure != nil {
		t.Fatal(err)
	}
	input := filepath.Join(t.TempDir(), "input.npy")
	if err := os.Link(filepath.Join(dir, "Op/a/fast/y.npy"), input); err != nil {
		t.Fatal(err)
	}
	reads.Add(input)
	if err := d.write(entry, dumpOf("y")); err == nil || d.failure == nil {
		t.Error("an input was replaced under its other name")
	}
}
