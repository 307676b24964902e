package app

import (
	"archive/zip"
	"context"
	"crypto/rand"
	"fmt"
	"html"
	"io/fs"
	"regexp"
	"strings"
	"testing"

	"example.com/wgslbench/internal/kernel/library"
)

const shader = "plain.wgsl"

// editing is a page with a copy of EyeLike's plain variant.
func editing(t *testing.T) session {
	s := begin(t, newHost(), "?view=edit")
	s.do("from-variant", "plain")
	s.do("copy-variant", "")
	s.sees("Its own cases")
	return s
}

// write puts a line at the top of a file.
func (s session) write(file, line string) {
	var text string
	s.update(func() { text = s.drafts.current().Files[file] })
	s.Handle(Event{Name: "text", Key: s.keyOf(file), Value: line + "\n" + text})
}

func (s session) keyOf(file string) (key string) {
	s.update(func() {
		s.edit.follow()
		key = s.edit.keyOf(file)
	})
	return key
}

func TestALateKeyDoesNotReachAnotherDraft(t *testing.T) {
	s := editing(t)
	key := s.keyOf(shader)
	s.do("new-operator", "")
	s.Handle(Event{Name: "text", Key: key, Value: "LATE"})
	s.do("file", shader)
	s.lacks("LATE")
}

func TestAttempts(t *testing.T) {
	s := editing(t)
	s.write(shader, "const QUICK = 1;")
	s.do("attempt", "")
	s.sees("Attempt 1,", "Right</b> <b>5.00 µs", "2.00× faster", "the default, wide, took 10.0 µs")

	s.write(shader, "\nconst MISSPELT = 1;")
	s.do("attempt", "")
	s.sees("Attempt 2,", "Does not compile", "Line:2 Text:unresolved name", "plain.wgsl:2</button>")
	s.write(shader, "")
	s.sees("Line:3 Text:unresolved name", "plain.wgsl:3</button>")
	s.Handle(Event{Name: "text", Key: s.keyOf(shader), Value: "\n\nconst MISSPELT = 2;"})
	s.lacks("Text:unresolved name")

	s.do("restore-attempt", "1")
	s.sees("Attempt 1,", `id="attempt-3"`, "const QUICK")
	s.lacks("MISSPELT")
	s.do("restore-attempt", "3")
	s.sees("set aside by Restore", "MISSPELT")
}

func TestAMessageFollowsItsLine(t *testing.T) {
	const before, line = "a } b } c", 4
	for after, want := range map[string]int{
		"a } b } c new": 4, "new a } b } c": 5, "b } c": 2, "} a } b } c": 5, "a } b \t} c": 4,
		"new a } b } c new": 5, "a } b }; c": 0, "a } b c": 0, "new a } b c new": 0, "": 0,
	} {
		if got := movedLine(line, strings.ReplaceAll(before, " ", "\n"), strings.ReplaceAll(after, " ", "\n")); got != want {
			t.Errorf("in %q it is line %d, want %d", after, got, want)
		}
	}
}

func TestMistakesInJSONShowAtTheirLines(t *testing.T) {
	s := editing(t)
	s.Handle(Event{Name: "text", Key: s.keyOf("manifest.json"), Value: "{\n\"op\": \"EyeLike\",\n\"variants\": 3}"})
	s.sees("manifest.json:3</button>")
	s.do("attempt", "")
	s.sees("Attempt 1", "has an error")
	s.do("go-to-line", "0")
	if frame, _ := s.Render(); frame.Sheet.File != "manifest.json" || frame.Sheet.Line != 3 || len(frame.Sheet.Messages) == 0 {
		t.Errorf("the editor is given %+v", frame.Sheet)
	}
}

func TestEditsSurviveAStuckShaderAndAReload(t *testing.T) {
	s := editing(t)
	s.onTask = hangOn("square")
	s.write(shader, "// mine")
	s.do("attempt", "")
	s.sees("EyeLike/square", `data-do="stop"`)
	s.write(shader, "// typed meanwhile")
	s.reloaded().sees("// typed meanwhile\n// mine")
	s.do("stop", "")
	s.sees("Stopped")
}

func TestEditsThatCannotBeStoredAreReported(t *testing.T) {
	s := editing(t)
	s.local.Full = true
	s.write(shader, "// mine")
	s.sees("Your edits will not survive a reload.")
}

func TestTheDownloadIsAKernelFolder(t *testing.T) {
	s := editing(t)
	s.write(shader, "// mine")
	s.do("download-draft", "")
	data := s.downloaded("eyelike-plain.zip")
	archive, err := zip.NewReader(strings.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	lib, problems := library.Load(library.Folder{Dir: "unpacked", Files: archive})
	code, _ := fs.ReadFile(archive, "eyelike-plain/"+shader)
	if _, ok := lib.Find("EyeLike").Variant("my-plain"); !ok || problems != nil || !strings.HasPrefix(string(code), "// mine") {
		t.Errorf("the variant is there: %v; problems: %v; the shader: %.20s", ok, problems, code)
	}
}

// sharedLink leaves out the site's address.
func (s session) sharedLink() string {
	s.do("share", "")
	return html.UnescapeString(regexp.MustCompile(`https://example.com/([^"]*)`).FindStringSubmatch(s.sees(`id="link"`))[1])
}

func TestALinkShowsItsKernelAndRunsNothing(t *testing.T) {
	sender := editing(t)
	sender.write(shader, "// sent <b>")
	link := sender.sharedLink()

	s := editing(t)
	s.write(shader, "// my own")
	s.onTask = func(context.Context, string) error {
		t.Error("something ran")
		return nil
	}
	s = begin(t, s.fakeHost, link)
	s.sees(`id="linked"`, "// sent <b>", "selected>eyelike-plain-2", "Its own cases")
	s.do("draft", "eyelike-plain")
	s.sees("// my own")
	begin(t, s.fakeHost, link).lacks("eyelike-plain-3")
	begin(t, s.fakeHost, link[:len(link)-20]).sees("was cut short")
}

func TestEveryWayToStartGivesAKernelThatRuns(t *testing.T) {
	const pasted = `@group(0) @binding(0) var<storage, read_write> y: array<f32>; @compute @workgroup_size(32) fn main() { y[0] = 1; }`
	for want, start := range map[string]func(session){
		"plain took": func(s session) { s.do("operator-name", "my gelu"); s.do("new-operator", "") },
		"wide, took": func(s session) { s.Paste(pasted); s.do("shader-operator", "EyeLike"); s.do("use-shader", "") },
		"the same shader": func(s session) {
			s.drop("mine.json", cases(1))
			s.run()
			s.do("open", "entry-0")
			s.sees(`data-value="wide EyeLike/c0"`)
			s.do("edit-entry", "wide EyeLike/c0")
			s.sees("selected>c0")
		},
		"on c0": func(s session) {
			s.drop("k/cases.json", cases(1), "k/s.wgsl", pasted, "k/manifest.json",
				`{"op": "EyeLike", "variants": [{"name": "v", "steps": [{"shader": "s.wgsl", "bindings": [{"binding": 0, "tensor": "output"}], "groups": [1]}]}]}`)
			s.do("copy-folder", "k")
		},
	} {
		t.Run(want, func(t *testing.T) {
			s := begin(t, newHost(), "")
			start(s)
			s.do("attempt", "")
			s.sees("Right</b>", want)
		})
	}
}

func TestTwoTabsKeepEachOthersEdits(t *testing.T) {
	first := editing(t)
	second := first.reloaded()
	first.write(shader, "// in the first")
	second.write(shader, "// in the second")
	second.sees("Another tab has changed eyelike-plain.")
	s := first.reloaded()
	for name, want := range map[string]string{"eyelike-plain": "// in the first", "eyelike-plain-2": "// in the second"} {
		s.do("draft", name)
		s.sees(want)
	}
}

func TestATabWithoutChangesTakesOnThoseOfAnother(t *testing.T) {
	first := editing(t)
	second := first.reloaded()
	first.write(shader, "// in the first")
	second.do("draft", "eyelike-plain")
	second.sees("// in the first")
	second.write(shader, "// in the second")
	second.reloaded().lacks("eyelike-plain-2")
}

func TestANewFileMustUnpackBesideTheOthers(t *testing.T) {
	s := editing(t)
	s.do("answer", "parts/a.wgsl")
	if !s.Handle(Event{Name: "add-file"}) {
		t.Error("the keyboard does not move to the new file")
	}
	s.do("ask", askFile)
	for name, taken := range map[string]string{"Plain.wgsl": shader, "cases.json/a": "cases.json", "parts": "parts/a.wgsl"} {
		s.do("answer", name)
		s.do("add-file", "")
		s.sees("there is a file called " + taken + " already")
	}
	s.do("fold", "")
	s.lacks(`id="adding"`)
}

func TestRenaming(t *testing.T) {
	s := editing(t)
	s.write(shader, "// mine")
	s.do("new-operator", "")
	s.do("draft", "eyelike-plain")
	s.do("ask", askName)
	const odd = "cannot be a folder"
	for name, want := range map[string]string{"my-op": "called my-op already", "a/b": odd, "": odd, "-a": odd, "a.": odd, strings.Repeat("a", 300): odd} {
		s.do("answer", name)
		s.do("rename-draft", "")
		s.sees(want, "selected>eyelike-plain")
	}
	s.do("answer", " quick ")
	s.do("rename-draft", "")
	s = s.reloaded()
	s.sees("selected>quick", "// mine")
	s.lacks("eyelike-plain")
}

func TestADraftKeepsTheDataOfItsCases(t *testing.T) {
	for size, fits := range map[int]struct{ link, storage bool }{2: {true, true}, 50_000: {false, true}, 300_000: {}} {
		s := begin(t, newHost(), "")
		noise := make([]byte, size) // which a link cannot compress
		_, _ = rand.Read(noise)
		data := string(noise)
		s.drop("k/cases.json", strings.Replace(namedCase("c", true), "[1, 2]", fmt.Sprintf("[1, %d]", size), 1), "k/x.bin", data,
			"k/s.wgsl", "@compute @workgroup_size(1) fn main() {}",
			"k/manifest.json", `{"op": "EyeLike", "variants": [{"name": "v", "steps": [{"shader": "s.wgsl", "writes": ["output"], "groups": [1]}]}]}`)
		s.do("copy-folder", "k")
		s.do("answer", "renamed")
		s.do("rename-draft", "")
		s.do("download-draft", "")
		zipped := s.downloaded("renamed.zip")
		if got, err := fs.ReadFile(must(zip.NewReader(strings.NewReader(zipped), int64(len(zipped)))), "renamed/x.bin"); string(got) != data {
			t.Errorf("the download has %d of %d bytes: %v", len(got), size, err)
		}
		s.do("share", "")
		page := s.sees(`id="link"`)
		if strings.Contains(page, "no room for x.bin") == fits.link || strings.Contains(page, "a reload loses x.bin") == fits.storage {
			t.Errorf("%d bytes: the page does not say what is left out:\n%.3000s", size, page)
		}
		s = s.reloaded()
		if !fits.storage {
			s.sees("x.bin is missing")
			s.drop("x.bin", data)
		}
		s.do("attempt", "")
		s.sees("Right</b>")
	}
}

func TestAnswersStopWhereTheManifestIsEdited(t *testing.T) {
	s := begin(t, newHost(), "")
	s.Paste(`@group(0) @binding(0) var<storage, read_write> y: array<f32>; @group(0) @binding(1) var<uniform> alpha: f32;
		@compute @workgroup_size(32) fn main() { y[0] *= alpha; }`)
	s.do("use-shader", "")
	s.Handle(Event{Name: "guess", Key: "alpha: f32", Value: "2.5"})
	s = s.reloaded()
	s.do("file", "manifest.json")
	s.sees(`id="guesses"`, `value="2.5"`, `"alpha_value": "2.5"`)
	s.write("manifest.json", "// mine")
	s.Handle(Event{Name: "guess", Key: "alpha: f32", Value: "3"})
	s.sees("// mine", `"alpha_value": "2.5"`)
	s.lacks(`id="guesses"`)
}

func TestCountsHoldOnlyForTheFilesThatWereCounted(t *testing.T) {
	s := editing(t)
	s.do("counts", "")
	s.sees("256 KiB asked · 256 KiB moved", `aria-pressed="true"`)
	s.write(shader, "fn broken( {")
	s.lacks("KiB asked")
	s.do("counts", "")
	s.sees("There are no counts.")
}

func TestTheOpenFileIsOneThatRunsAndIsKept(t *testing.T) {
	s := begin(t, newHost(), "?view=edit")
	open := func(file string) string { return `data-value="` + file + `" aria-current` }
	for _, copied := range []struct{ operator, variant, file string }{{"Softmax", "rows", "rows.wgsl"}, {"Add", "plain", "binary_plain.wgsl"}} {
		s.do("from-operator", copied.operator)
		s.do("from-variant", copied.variant)
		s.do("copy-variant", "")
		s.sees(open(copied.file))
	}
	s.do("file", "cases.json")
	s.write("cases.json", "// typed")
	s = s.reloaded()
	s.do("draft", "add-plain")
	s.sees(open("cases.json"))
}

func TestCountsAreAtTheLinesThatWereWritten(t *testing.T) {
	s := editing(t)
	s.do("answer", "long.wgsl")
	s.do("add-file", "")
	s.write("long.wgsl", "const a = 1;\nconst b = 2;\nconst c = 3;")
	s.Handle(Event{Name: "text", Key: s.keyOf(shader), Value: `{{include "long.wgsl"}}
		@compute @workgroup_size(64) fn main() {
			workgroupBarrier();
		}`})
	s.do("counts", "")
	s.sees("Kind:counts") // the editor has turned to the file that has them
	s.sees("{File:plain.wgsl Line:3 Text:")
}

func TestTheVariantOfferedFirstRunsOnTheDevice(t *testing.T) {
	s := begin(t, newHost(), "?view=edit") // whose device has no optional feature
	for _, operator := range []string{"MatMul", "MatMulNBits", "GroupQueryAttention"} {
		s.do("from-operator", operator)
		s.do("copy-variant", "")
		s.do("attempt", "")
		if page := s.sees("Attempt 1"); !strings.Contains(page, "Right</b>") {
			t.Errorf("%s: %s", operator, regexp.MustCompile(`(?s)id="outcome".{400}`).FindString(page))
		}
	}
}
