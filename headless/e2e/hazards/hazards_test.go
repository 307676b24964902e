package hazards

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/wgslbench/headless/internal/clitest"
	"example.com/wgslbench/internal/result"
)

// row is a line of expected.tsv.
type row struct {
	folder, verdict, hazard string
	variants                []string
}

func rows(t *testing.T) (all []row) {
	table, err := os.ReadFile("testdata/expected.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range slices.Collect(strings.Lines(string(table)))[1:] {
		cells := strings.Split(line, "\t")
		all = append(all, row{cells[0], cells[2], cells[3], strings.Split(cells[1], ",")})
	}
	return all
}

// entries runs a command on the kernels and cases of some folders, and gives its entries.
func entries(t *testing.T, status int, command string, folders []string, flags ...string) []result.Entry {
	t.Helper()
	args := append([]string{command, "--json", "-"}, flags...)
	if command == "test" {
		args = append(args, "--random", "0")
	}
	for _, folder := range folders {
		if !filepath.IsAbs(folder) {
			folder = filepath.Join("testdata", folder)
		}
		args = append(args, "--kernels", folder, folder)
	}
	var file struct{ Results []result.Entry }
	if err := json.Unmarshal([]byte(clitest.Run(t, status, args...).Stdout), &file); err != nil {
		t.Fatal(err)
	}
	return file.Results
}

func (r row) check(t *testing.T, all []result.Entry) {
	t.Helper()
	operator := strings.ReplaceAll(r.folder, "-", "")
	for _, variant := range r.variants {
		i := slices.IndexFunc(all, func(e result.Entry) bool {
			return e.Variant == variant && (variant != "suspect" || strings.EqualFold(e.Op, operator))
		})
		if i < 0 {
			t.Fatalf("%s has no entry for %s", r.folder, variant)
		}
		e, verdict, hazard := all[i], string(all[i].Status), "-"
		if len(e.Hazards) > 0 {
			hazard = fmt.Sprint(e.Hazards[0].Kind, " ", e.Hazards[0].Line)
		}
		if e.Status == result.Pass && len(e.Warnings) > 0 {
			verdict = "warn"
		}
		if verdict != r.verdict || hazard != r.hazard || e.Status == result.Pass && e.Sanitized.Workgroups != e.Sanitized.AllWorkgroups {
			t.Errorf("%s: got %s with %s, want %s with %s: %s %q %+v", r.folder, verdict, hazard, r.verdict, r.hazard, e.Reason, e.Warnings, e.Sanitized)
		}
	}
}

func TestEveryRowOnTheInterpreter(t *testing.T) {
	for _, r := range rows(t) {
		t.Run(r.folder, func(t *testing.T) {
			status := map[string]int{"fail": 1}[r.verdict]
			r.check(t, entries(t, status, "test", []string{r.folder}, "--adapter", "interpreter"))
		})
	}
}

// All of these pass the checks on Chrome's software adapter. That has no float16, so the interpreter runs the variant that needs it.
func TestEveryRowInABrowser(t *testing.T) {
	if testing.Short() {
		t.Skip("needs a browser")
	}
	var folders []string
	for _, r := range rows(t) {
		folders = append(folders, r.folder)
	}
	all := entries(t, 1, "test", folders, "--adapter", "software")
	for _, r := range rows(t) {
		r.check(t, all)
	}
	for _, e := range all {
		if needsHalves := e.Op == "OkF16ArrayElements" && e.Variant == "suspect"; e.Interpreted != needsHalves {
			t.Errorf("%s %s: interpreted is %v", e.Op, e.Variant, e.Interpreted)
		}
	}
}

func TestAHazardLeavesNoTime(t *testing.T) {
	if testing.Short() {
		t.Skip("needs a browser")
	}
	all := entries(t, 1, "run", []string{"norm-factor-no-barrier"}, "--adapter", "software", "--variant", "suspect")
	if e := all[0]; e.Status != result.Fail || e.Timed() || e.Hazards[0].OtherLine != 20 {
		t.Errorf("got %s in %v µs, with %+v", e.Status, e.MedianUs, e.Hazards)
	}
}

func TestSanitizingCanBeTurnedOff(t *testing.T) {
	for _, e := range entries(t, 0, "test", []string{"norm-factor-no-barrier"}, "--adapter", "interpreter", "--sanitize", "off") {
		if e.Sanitized != nil {
			t.Errorf("%s was sanitized", e.Variant)
		}
	}
}

// edited copies a folder with some text replaced in one of its files, and gives the copy's path.
func edited(t *testing.T, folder, file string, oldAndNew ...string) string {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(filepath.Join("testdata", folder))); err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(filepath.Join(dir, file))
	if err := os.WriteFile(filepath.Join(dir, file), []byte(strings.NewReplacer(oldAndNew...).Replace(string(text))), 0o666); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestOnlyTheSizesThatAVariantAdmitsAreTried(t *testing.T) {
	dir := edited(t, "ballot-of-32", "manifest.json", "cols == 128", "cols == 128 and subgroupMin >= 8 and subgroupMax <= 32")
	e := entries(t, 0, "test", []string{dir}, "--adapter", "interpreter", "--variant", "suspect")[0]
	if !slices.Equal(e.Sanitized.SubgroupSizes, []int{8, 16, 32}) {
		t.Errorf("got %+v", e.Sanitized)
	}
}

// The variant sizes its array by the device, and so is another shader for each size of subgroup.
func TestAVariantIsPlannedForEachSize(t *testing.T) {
	for size, status := range map[string]int{"(63 + subgroupMin) / subgroupMin": 0, "max(32 / subgroupMin, 2)": 1} {
		dir := edited(t, "ok-any-subgroup-size", "suspect.wgsl", "array<i32, 64>", "array<i32, "+size+">")
		e := entries(t, status, "test", []string{dir}, "--adapter", "interpreter", "--variant", "suspect")[0]
		if status == 0 && len(e.Sanitized.SubgroupSizes) != 6 || status == 1 && !strings.Contains(e.Reason, "with subgroups of 4") {
			t.Errorf("%s: got %q, %+v", size, e.Reason, e.Sanitized)
		}
	}
}

func TestTheInterpreterDoesNotTime(t *testing.T) {
	clitest.Contains(t, clitest.Run(t, 2, "run", "--adapter", "interpreter").Stderr, "verdicts, not times")
}

func TestAKernelThatNeverEndsIsGivenUp(t *testing.T) {
	dir := edited(t, "ok-hash-wraps", "suspect.wgsl", "let turn", "while (mixed != 1) {} let turn")
	all := entries(t, 1, "test", []string{dir}, "--adapter", "interpreter", "--timeout", "300ms", "--variant", "suspect")
	clitest.Contains(t, all[0].Reason, "time limit")
}
