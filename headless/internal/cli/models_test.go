package cli_test

import (
	"os"
	"strings"
	"testing"

	"example.com/wgslbench/headless/internal/clitest"
	"example.com/wgslbench/internal/cases/llm"
	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/onnx/onnxtest"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
)

func inFolderOfModels(t *testing.T) {
	withWeightsIn := func(path string) []byte {
		m := onnxtest.Model("in x float32[512]\nweight w float32[512]\ny = Add(x,w)\nout y")
		m.Initializers[0].Data = &gen.Spec{Kind: gen.File, Path: path}
		return m.Encode()
	}
	pair := func(name string) onnx.Tensor { return onnxtest.Tensor(name, tensor.Float32, tensor.Shape{2}, 1, 2) }
	short := llm.Tiny
	short.Positions = 100
	folder := onnxtest.Folder{
		"short.onnx":        short.Graph().Encode(),
		"good/tiny.onnx":    llm.Tiny.Graph().Encode(),
		"good/a/model.onnx": withWeightsIn("absent"),
		"good/b/model.onnx": withWeightsIn("absent"),
		"free.onnx":         onnxtest.Model("in x float32[rows,2]\ny = Tanh(x)\nout y").Encode(),
		"partly.onnx":       onnxtest.Model("in x float32[2]\na = Tanh(x)\nb = Tanh(a)\ny = Det(b)\nout y").Encode(),
		"bad/outside.onnx":  withWeightsIn("../weights"),
		"bad/short.onnx":    withWeightsIn("short.onnx"),
		"bad/llama.gguf":    []byte("GGUF\x03"),
		"weights":           make([]byte, 2048),
	}
	folder.AddTest("good/tests/two", onnxtest.Model("in x float32[2]\na = Tanh(x)\ny = Tanh(a)\nout y"), pair("x"), pair("y"))
	folder.AddTest("good/tests/one", onnxtest.Model("in x float32[2]\ny = Tanh(x)\nout y"), pair("x"), pair("y"))
	folder.AddTest("bad/other-shape", onnxtest.Model("in x float32[3]\ny = Tanh(x)\nout y"), pair("x"), pair("y"))
	folder.AddTest("bad/no-output", onnxtest.Model("in x float32[2]\ny = Tanh(x)\nout y"), pair("x"))
	t.Chdir(folder.Write(t, t.TempDir()))
}

func TestTheCasesOfModels(t *testing.T) {
	inFolderOfModels(t)
	for args, want := range map[string]string{
		"good": "Model/model Model/b-model Tanh/one-0 Model/two-0 Model/tiny-decode Model/tiny-prefill",
		"good/tiny.onnx --step 4:99 --step 1:1024 --dim batch_size=2": "Model/tiny-4-of-99 Model/tiny-decode",
		"good/tiny.onnx --dim sequence_length=3":                      "Model/tiny-3-of-3",
		"free.onnx --dim rows=5":                                      "Model/free",
		"bad/outside.onnx --allow-outside":                            "Model/outside",
		"--filter ^Model/.*decode":                                    "Model/tiny-decode Model/llama-3.2-1b-decode Model/qwen3-0.6b-decode",
	} {
		if got := strings.Join(strings.Fields(clitest.Run(t, 0, strings.Fields("list "+args)...).Stdout), " "); got != want {
			t.Errorf("list %s gives %s, want %s", args, got, want)
		}
	}
	clitest.Contains(t, clitest.Run(t, 0, "list", "short.onnx").Stderr, "taking --step 1:64 instead", "taking --step 64:64 instead")
	if unselected := clitest.Run(t, 0, "list").Stdout; strings.Count(unselected, "Model/") != strings.Count(unselected, "Model/tiny") {
		t.Error("a run with no selection takes the large models")
	}
}

func TestBadModelsAndSizesExit2(t *testing.T) {
	inFolderOfModels(t)
	for args, want := range map[string]string{
		"run absent.onnx":                    "absent.onnx: no such file",
		"run bad/llama.gguf":                 "GGUF",
		"run bad/outside.onnx":               "../weights is outside the model's folder",
		"run bad/short.onnx":                 "is too short",
		"run bad/other-shape":                "declared as float32[3], but the data set has float32[2]",
		"run bad/no-output":                  "the data set has 0",
		"run good/tiny.onnx --dim batch=2":   "known: batch_size",
		"run free.onnx --dim rows":           "NAME=N",
		"run good/tiny.onnx --step 5:4":      "NEW <= TOTAL",
		"run good/tiny.onnx --step 1:100000": "(--step 1:100000)",
		"run good/tests --step 1:8":          "a data set has its own sizes",
		"export Model/tiny-decode":           "wgslbench import",
		"import good/tiny.onnx":              "--out DIR",
	} {
		clitest.Contains(t, clitest.Run(t, 2, strings.Fields(args)...).Stderr, want)
	}
}

func TestImportWritesValidCasesWithTheirCounts(t *testing.T) {
	inFolderOfModels(t)
	clitest.Run(t, 0, "import", "good/tiny.onnx", "--out", "tiny")
	clitest.Contains(t, clitest.Run(t, 0, "list", "tiny").Stdout, "GroupQueryAttention/tiny-decode-4\n", "MatMulNBits/tiny-prefill-3\n")
	clitest.Contains(t, clitest.Run(t, 2, "import", "good/tiny.onnx", "--out", "tiny").Stderr, "never overwritten")

	clitest.Contains(t, clitest.Run(t, 0, "import", "partly.onnx", "--out", "partly").Stderr, "1 Det")
	written, err := os.ReadFile("partly/Tanh.json")
	if err != nil {
		t.Fatal(err)
	}
	clitest.Contains(t, string(written), `"occurrences": 2`)
}
