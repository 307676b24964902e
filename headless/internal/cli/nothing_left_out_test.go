package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/wgslbench/headless/internal/clitest"
)

// layOut makes files in a new working folder. A content of "-> X" is a link, and "= X" a copy of a file of the released model.
func layOut(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range files {
		err := os.MkdirAll(filepath.Dir(name), 0o755)
		if source, isCopy := strings.CutPrefix(content, "= "); isCopy {
			content = string(must(os.ReadFile(filepath.Join(latest, "model", source))))
		}
		if target, isLink := strings.CutPrefix(content, "-> "); err == nil && isLink {
			err = os.Symlink(target, name)
		} else if err == nil {
			err = os.WriteFile(name, []byte(content), 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func tanhCase(name, more string) string {
	return fmt.Sprintf(`{"op": "Tanh", "cases": [{"name": %q, "inputs": {"x": {"dtype": "float32", "shape": [2]}}%s}]}`, name, more)
}

func listed(t *testing.T, args ...string) string {
	t.Helper()
	return strings.Join(strings.Fields(clitest.Run(t, 0, append([]string{"list"}, args...)...).Stdout), " ")
}

func TestLinkedFoldersAreSearchedOnce(t *testing.T) {
	layOut(t, map[string]string{
		"top/own/a.json": tanhCase("a", ""), "far/b.json": tanhCase("b", ""), "unnamed.json": tanhCase("c", ""),
		"top/link": "-> ../far", "top/twin": "-> ../far", "top/again": "-> own", "top/up": "-> ..", "far/back": "-> ../top", "top/gone": "-> nowhere",
	})
	if got := listed(t, "top", "far"); got != "Tanh/b Tanh/a" {
		t.Errorf("got %s", got)
	}
	clitest.Contains(t, clitest.Run(t, 0, "list", "top").Stderr, "gone: this link leads nowhere")
}

func TestModelsOfOneNameGetTheirFolders(t *testing.T) {
	const model = "= model.onnx"
	layOut(t, map[string]string{"a/onnx/model.onnx": model, "b/onnx/model.onnx": model, "c/onnx/model.onnx": model, "d/c/onnx/model.onnx": model})
	clitest.Contains(t, listed(t, "."), "Model/model", "Model/onnx-model", "Model/c-onnx-model", "Model/d-c-onnx-model")
}

func TestDataSetsBelongToAModelOfAnyName(t *testing.T) {
	const model, weights, input, output = "= model.onnx", "= model.onnx_data", "= test_data_set_0/input_0.pb", "= test_data_set_0/output_0.pb"
	files := map[string]string{"one/net.onnx": model, "two/a.onnx": model, "two/b.onnx": model, "usual/model.onnx": model, "usual/other.onnx": model, "loose/net.onnx": model}
	for _, set := range []string{"one/test_data_set_0", "one/golden", "two/test_data_set_0", "usual/test_data_set_0", "loose/.", "orphan/test_data_set_0"} {
		files[set+"/input_0.pb"], files[set+"/output_0.pb"], files[filepath.Dir(set)+"/model.onnx_data"] = input, output, weights
	}
	layOut(t, files)
	for path, want := range map[string]string{
		"one": "Model/one-golden Model/one-0", "one/net.onnx": "Model/one-golden Model/one-0 Model/net",
		"two": "Model/two-a-0 Model/two-b-0", "usual": "Model/usual-0 Model/other", "loose": "Model/loose",
	} {
		if got := listed(t, path); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
	clitest.Contains(t, clitest.Run(t, 2, "list", "one", "orphan").Stderr, "expected outputs have no model")
}

func TestHuggingFacesCacheNeedsNoFlag(t *testing.T) {
	const repo = "hub/models--a--b/"
	files := map[string]string{
		repo + "blobs/graph": "= model.onnx", repo + "blobs/own": "= model.onnx_data", "hub/blobs/ab/abc": "= model.onnx_data", "secret": "= model.onnx_data",
		repo + "blobs/shared": "-> ../../blobs/ab/abc", repo + "blobs/escaping": "-> ../../../secret",
	}
	statuses := map[string]int{"own": 0, "shared": 0, "escaping": 2}
	for blob := range statuses {
		files[repo+"snapshots/"+blob+"/onnx/model.onnx"] = "-> ../../../blobs/graph"
		files[repo+"snapshots/"+blob+"/onnx/model.onnx_data"] = "-> ../../../blobs/" + blob
	}
	files[repo+"copies/a/onnx/model.onnx"], files[repo+"copies/a/onnx/model.onnx_data"] = "= model.onnx", "-> ../../../blobs/own"
	layOut(t, files)
	for blob, status := range statuses {
		clitest.Run(t, status, "list", repo+"snapshots/"+blob)
	}
	clitest.Contains(t, clitest.Run(t, 2, "list", repo+"copies").Stderr, "--allow-outside")
}

func TestValuesThatWouldBeLeftOutAreRefused(t *testing.T) {
	output := func(keys string) string {
		return tanhCase("a", `, "outputs": {"y": {"dtype": "float32", "shape": [2], `+keys+`}}`)
	}
	raw := func(path string) string { return output(`"data": {"kind": "raw", "path": ` + path + `}`) }
	header := "{'descr': '<f4', 'fortran_order': False, 'shape': (2,), }\n"
	layOut(t, map[string]string{
		"y.bin": "\x93NUMPY\x01\x00" + string(rune(len(header))) + "\x00" + header + "12345678",
		"w.bin": "\x02\x01\x00\x00\x00\x00\x00\x00{\"y\": {}}", "y.npz": "PK\x03\x0412345678", "good.json": tanhCase("good", ""),
	})
	for text, status := range map[string]int{
		tanhCase("a", `, "golden": {"y": [1, 2]}`):                      2,
		tanhCase("a", `, "check": {"y": "y.npy"}`):                      2,
		tanhCase("a", `, "expect": 3`):                                  2,
		tanhCase("a", `, "tags": ["small"], "iterations": 10`):          0,
		tanhCase("a", `, "provenance": {"sizes": [1, 2]}`):              0,
		output(`"values": [1, 2]`):                                      2,
		output(`"correct": [[1, 2]]`):                                   2,
		output(`"dist": "constant", "value": 1`):                        2,
		output(`"comment": "made by hand"`):                             0,
		raw(`"y.bin"`):                                                  2,
		raw(`"y.bin", "offset": 16`):                                    2,
		raw(fmt.Sprint(`"y.bin", "offset": `, 10+len(header))):          0,
		raw(`"w.bin"`):                                                  2,
		raw(`"y.npz"`):                                                  2,
		strings.Replace(tanhCase("a", ""), "[2]", `[2], "value": 3`, 1): 2,
		strings.Replace(tanhCase("a", ""), "cases", "tests", 1):         2,
	} {
		if err := os.WriteFile("a.json", []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		t.Log(text)
		clitest.Run(t, status, "list", ".")
	}
}

func TestNoReportReplacesAFileThatWasRead(t *testing.T) {
	results := string(must(os.ReadFile(latest + "/model-result.json")))
	layOut(t, map[string]string{"r.json": results, "link.json": "-> r.json", "m/model.onnx": "= model.onnx", "m/model.onnx_data": "= model.onnx_data",
		"m/data.json": "{}", "m/test_data_set_0/input_0.pb": "= test_data_set_0/input_0.pb", "m/test_data_set_0/output_0.pb": "= test_data_set_0/output_0.pb", "m/old.json": results,
	})
	for _, line := range []string{"report r.json --json link.json", "merge r.json --json r.json", "test m --html m/data.json", "test m --junit m/model.onnx_data"} {
		clitest.Contains(t, clitest.Run(t, 2, strings.Fields(line)...).Stderr, "is an input of this run")
	}
	// A file that is passed over is no input, so this gets as far as its other mistake.
	clitest.Contains(t, clitest.Run(t, 2, "test", "m", "--json", "m/old.json", "--dump", "r.json").Stderr, "--dump:")
}
