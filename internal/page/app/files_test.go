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
	if s.do("save-pasted", "pasted-2.json"); s.files["pasted-2.json"] != second {
		t.Errorf("saved %q", s.files["pasted-2.json"])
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
