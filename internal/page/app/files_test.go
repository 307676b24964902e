package app

import (
	"strings"
	"testing"
)

func TestEachPasteIsAFileThatCanBeSaved(t *testing.T) {
	s := begin(t, newHost(), "")
	second := strings.ReplaceAll(cases(2), `"c`+`0`, `"d0`)
	second = strings.ReplaceAll(second, `"c1`, `"d1`)
	for _, text := range []string{cases(1), `{"op": "EyeLik"`, second, cases(1)} {
		s.Paste(text)
	}
	s.sees("3 of 3 cases selected", "pasted-2.json pasted.json<", "Save pasted-2.json")
	s.lacks(`id="problems"`)
	s.do("save-pasted", "pasted-2.json")
	if s.disk["pasted-2.json"] != second {
		t.Errorf("saved %q", s.disk["pasted-2.json"])
	}
}

func TestAFolderOpenedAgainLosesWhatWasDeleted(t *testing.T) {
	const named = `{"op": "EyeLike", "cases": [{"name": "n", "inputs": {"input": {"dtype": "uint8", "shape": [1, 2], "data": {"kind": "raw", "path": "x.bin"}}}}]}`
	s := begin(t, newHost(), "")
	s.drop("f/a.json", cases(2), "f/b.json", named, "f/x.bin", "ab")
	s.sees("3 of 3 cases")
	s.drop("f/b.json", named)
	s.sees("x.bin is missing", "0 of 0 cases")
}

func TestAFileWithNoValidCaseDoesNotPassForTheBuiltInOnes(t *testing.T) {
	s := begin(t, newHost(), "")
	s.drop("mine.json", `{"cases": [{"name": "a", "inputs": {"what": {"dtype": "float32", "shape": [2]}}}]}`)
	if frame, _ := s.Render(); frame.Target != banners {
		t.Error("the error is not brought into view")
	}
	s.sees("no valid case", "0 of 0 cases", "cannot tell the operator", "Built-in cases")
	s.lacks("--op")
}

func TestATickedCaseThatIsGoneSelectsNothing(t *testing.T) {
	s := begin(t, newHost(), "?case=EyeLike/gone")
	s.sees(`id="gone"`, "EyeLike/gone", "Run 0 cases")
	s.do("untick", "")
	s.lacks(`id="gone"`)
}

func TestBackReturnsToTheLastView(t *testing.T) {
	s := begin(t, newHost(), "")
	s.do("filter", "eye")
	s.do("view", "compare")
	if len(s.earlier) != 1 {
		t.Fatalf("the steps are %q", s.earlier)
	}
	s.do("navigate", "?"+s.earlier[0])
	s.sees(`id="cases-view"`, `value="eye"`)
}

// namedCase is a file with one case of that name, which reads x.bin if it has data.
func namedCase(name string, data bool) string {
	source := ""
	if data {
		source = `, "data": {"kind": "raw", "path": "x.bin"}`
	}
	return `{"op": "EyeLike", "cases": [{"name": "` + name + `", "inputs": {"input": {"dtype": "uint8", "shape": [1, 2]` + source + `}}}]}`
}

func TestCaseFilesOfOneName(t *testing.T) {
	p, q := namedCase("p", false), namedCase("q", false)
	for name, drops := range map[string][][]string{
		"one by one":   {{"bench.json", p}, {"bench.json", q}},
		"together":     {{"bench.json", p, "bench.json", q}},
		"each again":   {{"bench.json", p}, {"bench.json", q}, {"bench.json", q}, {"bench.json", p}},
		"after a typo": {{"bench.json", "{"}, {"bench.json", p}, {"bench.json", q}},
	} {
		t.Run(name, func(t *testing.T) {
			s := begin(t, newHost(), "")
			for _, files := range drops {
				s.drop(files...)
			}
			s.sees("2 of 2 cases", "EyeLike/p", "EyeLike/q", "Save bench-2.json")
			s.lacks(`id="problems"`)
		})
	}
}

func TestEachCaseFileKeepsTheDataThatCameWithIt(t *testing.T) {
	s := begin(t, newHost(), "")
	s.drop("p.json", namedCase("p", true), "x.bin", "ab")
	s.drop("q.json", namedCase("q", true), "x.bin", "cd")
	var contents []string
	s.update(func() {
		for _, call := range s.files.loaded.Calls {
			contents = append(contents, s.disk[s.files.loaded.URLs[call.Case.Inputs[0].Data.Path]])
		}
	})
	if strings.Join(contents, " ") != "ab cd" {
		t.Errorf("the cases read %q", contents)
	}
}

func TestCasesThatAFileReplacedCanBeBroughtBack(t *testing.T) {
	s := begin(t, newHost(), "")
	s.drop("bench.json", cases(3))
	s.drop("bench.json", cases(1))
	s.sees("EyeLike/c1 and 1 other case went with it", "1 of 1 case")
	s.do("undo", "What you opened took the place of an earlier file.")
	s.sees("3 of 3 cases")
}

func TestWhatIsNoCaseFileLeavesTheBuiltInCases(t *testing.T) {
	s := begin(t, newHost(), "")
	s.Paste(" \n")
	s.drop("photo.png", "\x89PNG\r\n")
	s.sees("There was no case", "Quick run")
	for text, message := range map[string]string{"hello": "broken JSON", "{}": "not a case file", `{"cases": []}`: "There was no case"} {
		s.Paste(text)
		s.sees(message, "Quick run")
	}
	s.drop("kernel.zip", "PK\x03\x04"+cases(1))
	s.sees("kernel.zip: unpack it", "Quick run")
	s.drop("empty.json", "")
	s.sees("the file is empty", "Quick run")
}

func TestTheCommandLeavesOutTheModelsBesideTheCases(t *testing.T) {
	s := begin(t, newHost(), "")
	s.drop("loose.onnx", "unread")
	s.drop("a.json", cases(1))
	s.sees("wgslbench run a.json<")
	s.drop("mine/b.json", namedCase("b", false), "mine/model.onnx", "unread")
	s.sees("wgslbench run --filter", "^EyeLike/")
}
