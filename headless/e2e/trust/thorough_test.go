package trust

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/wgslbench/headless/internal/clitest"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/run/cover"
)

// testFolder runs `wgslbench test` on a folder's kernels and cases, and returns the entries of each variant.
func testFolder(t *testing.T, status int, dir string, flags ...string) map[string][]result.Entry {
	t.Helper()
	t.Setenv("TMPDIR", t.TempDir()) // a failing case is saved there
	path := filepath.Join(t.TempDir(), "result.json")
	clitest.Run(t, status, append([]string{"test", "--kernels", dir, dir, "--json", path}, flags...)...)
	entries := map[string][]result.Entry{}
	for _, e := range must(result.Parse(must(os.ReadFile(path)))).Results {
		entries[e.Variant] = append(entries[e.Variant], e)
	}
	return entries
}

func failed(e result.Entry) bool { return e.Status == result.Fail }

func wantAllToPass(t *testing.T, entries []result.Entry, least int) {
	t.Helper()
	for _, e := range entries {
		expect(t, e, result.Pass)
	}
	if len(entries) < least {
		t.Errorf("only %d cases ran", len(entries))
	}
}

func TestRandomCasesFindWhatTheGivenOnesMiss(t *testing.T) {
	for folder, variants := range map[string]struct {
		right string
		wrong []string
	}{
		"optional-inputs": {"right", []string{"zeros-ignored", "bias-ignored"}},
		"two-epsilons":    {"right", []string{"one-epsilon"}},
		"row-of-zeros":    {"guarded", []string{"unguarded"}},
	} {
		t.Run(folder, func(t *testing.T) {
			testFolder(t, 0, faults+folder, "--adapter", "interpreter", "--random", "0")
			entries := testFolder(t, 1, faults+folder, "--adapter", "interpreter")
			wantAllToPass(t, entries[variants.right], cover.Count)
			for _, name := range variants.wrong {
				if !slices.ContainsFunc(entries[name], failed) {
					t.Errorf("%s failed none of its %d cases", name, len(entries[name]))
				}
			}
		})
	}
}

// sharedSoftmax is a shared part, which `new` copies too.
const sharedSoftmax = "attention/plain_softmax.wgsl"

// changedAttention is a folder with a copy of attention's plain variant, in which each {file, old, new} is replaced.
func changedAttention(t *testing.T, changes ...[3]string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "mine")
	clitest.Run(t, 0, "new", dir, "--from", "GroupQueryAttention/plain")
	for _, change := range changes {
		path := filepath.Join(dir, change[0])
		text := string(must(os.ReadFile(path)))
		clitest.Contains(t, text, change[1])
		if err := os.WriteFile(path, []byte(strings.Replace(text, change[1], change[2], 1)), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestFaultsOfAttentionThatOrdinaryDataHides(t *testing.T) {
	mine := []string{"--adapter", "interpreter", "--variant", "my-plain"}
	t.Run("unused rows are multiplied by zero", func(t *testing.T) {
		dir := changedAttention(t,
			[3]string{sharedSoftmax, "if (first + i < head.end) {", "if (first + i < capacity) {"},
			[3]string{sharedSoftmax, "exp(scores[i].value - top)", "select(0, exp(scores[i].value - top), first + i < head.end)"})
		expect(t, testFolder(t, 1, dir, append(mine, "--filter", "decode")...)["my-plain"][0], result.Fail, "unused parts hold NaN")
	})
	t.Run("scores are kept in float16", func(t *testing.T) {
		dir := changedAttention(t,
			[3]string{"manifest.json", `"name": "my-plain",`, `"name": "my-plain", "requires": ["float16", "B * S * H * capacity * D < 50000"],`},
			[3]string{sharedSoftmax, "dot(products, vec4(1))", "quantizeToF16(dot(products, vec4(1)))"})
		entries := testFolder(t, 1, dir, mine...)["my-plain"]
		expect(t, entries[slices.IndexFunc(entries, failed)], result.Fail, "got NaN")
	})
}

func TestFloat16MayRoundTowardZero(t *testing.T) {
	const towardZero = "fn towardZero(x: f32) -> f32 { return select(x, bitcast<f32>(bitcast<u32>(x) & 0xffffe000), float16); }\nstruct Channel"
	dir := changedAttention(t,
		[3]string{"plain_head.wgsl", "struct Channel", towardZero},
		[3]string{"plain_head.wgsl", "return Channel(straight + select(-crossed, crossed, other < channel),", "return Channel(towardZero(straight + select(-crossed, crossed, other < channel)),"})
	entries := testFolder(t, 0, dir, faults+"float16-directions", "--adapter", "interpreter", "--variant", "my-plain", "--random", "0")
	wantAllToPass(t, entries["my-plain"], 4)
}

func wantDiagnosis(t *testing.T, e result.Entry, kind result.DiagnosisKind) *result.Diagnosis {
	t.Helper()
	if e.Failure == nil || e.Failure.Diagnosis == nil || e.Failure.Diagnosis.Kind != kind {
		t.Fatalf("%s, %s: %s, but not for the cause %s: %s", e.ID(), e.Variant, e.Status, kind, e.Reason)
	}
	return e.Failure.Diagnosis
}

func TestAnONNXReferenceAllowsForTheOrderOfASum(t *testing.T) {
	entries := testFolder(t, 1, faults+"long-sum", "--adapter", "software")
	wantAllToPass(t, entries["textbook"], 2)
	wantDiagnosis(t, entries["cut-operand"][0], result.RoundingMiss)
	for _, e := range entries["f16-sum"] {
		expect(t, e, result.Fail)
	}
}

func TestTheToleranceThatAMissGivesAcceptsIt(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(faults+"inexact-sine")); err != nil {
		t.Fatal(err)
	}
	e := testFolder(t, 1, dir, "--adapter", "software")["textbook"][0]
	d := wantDiagnosis(t, e, result.RoundingMiss)
	if !slices.Equal(d.Functions, []string{"sin", "cos"}) || !d.InDefinition {
		t.Errorf("got %+v", d)
	}
	advice := regexp.MustCompile(`"tolerance": \S+ "relTolerance": \S+`).FindString(e.Reason)
	manifest := filepath.Join(dir, "manifest.json")
	advised := strings.Replace(string(must(os.ReadFile(manifest))), `"opset"`, advice+`, "opset"`, 1)
	if err := os.WriteFile(manifest, []byte(advised), 0o644); err != nil {
		t.Fatal(err)
	}
	testFolder(t, 0, dir, "--adapter", "software")
}

func TestAnotherOrderOfTiesIsNamed(t *testing.T) {
	entries := testFolder(t, 1, faults+"tie-order", "--adapter", "interpreter", "--random", "0")
	wantDiagnosis(t, entries["unstable"][0], result.TieOrder)
}
