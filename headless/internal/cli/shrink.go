package cli

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"example.com/wgslbench/internal/cases/random"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/run/runner"
	"example.com/wgslbench/internal/text/shell"
)

// verdictFlags can change what a case comes to.
var verdictFlags = []string{
	"kernels", "allow-outside", "variant", "sanitize", "without", "limits", "units", "timeout", "adapter", "browser", "browser-arg", "pref", "webdriver", "site", "capabilities",
}

func (r *randomRun) keepFlag(flag *pflag.Flag) {
	if !slices.Contains(verdictFlags, flag.Name) {
		return
	}
	values := []string{flag.Value.String()}
	if list, ok := flag.Value.(pflag.SliceValue); ok {
		values = list.GetSlice()
	}
	for _, value := range values {
		if strings.HasPrefix(value, "-") {
			r.flags = append(r.flags, "--"+flag.Name+"="+value)
		} else {
			r.flags = append(r.flags, "--"+flag.Name, value)
		}
	}
}

// runAndShrink runs a case, and shrinks it for each variant that has not yet failed a smaller one. An error, such as
// a timeout, may take too long to try again, so its case stays as it is.
func (r *randomRun) runAndShrink(ctx context.Context, s *runner.Session, call *op.Call) ([]result.Entry, error) {
	entries, err := r.runCase(ctx, s, call)
	c, drawn := r.drawn[call.Case.ID()]
	if !drawn {
		return entries, err
	}
	if r.smallest[s.File] == nil {
		r.smallest[s.File] = map[[2]string]random.Case{}
	}
	for _, e := range entries {
		key := [2]string{e.Op, e.Variant}
		if known, ok := r.smallest[s.File][key]; !e.Broken() || ok && known.Elements() <= c.Elements() {
			continue
		}
		r.smallest[s.File][key] = c
		if e.Status == result.Fail && err == nil {
			r.smallest[s.File][key] = s.Shrink(ctx, c, e.Variant, r.shrinks)
		}
	}
	return entries, err
}

// reproducer is a case file with the smallest cases of one browser's run, or nil if nothing failed there.
func (r *randomRun) reproducer(file *result.File) []byte {
	smallest := r.smallest[file]
	var cases []random.Case
	seen, uses := map[string]bool{}, map[string]int{}
	for _, key := range slices.SortedFunc(maps.Keys(smallest), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) }) {
		c := smallest[key]
		text, id := string(random.File([]random.Case{c})), c.Op+"/"+c.Name
		if seen[text] {
			continue
		}
		uses[id]++
		if uses[id] > 1 { // two variants shrank one case differently
			c.Name += fmt.Sprintf("-%d", uses[id])
		}
		seen[text], cases = true, append(cases, c)
	}
	if cases == nil {
		return nil
	}
	return random.File(cases)
}

// printFailures prints the smallest cases, saves them, and gives the command that runs them.
func (r *randomRun) printFailures(file *result.File) error {
	cases := r.reproducer(file)
	if cases == nil {
		return nil
	}
	path, errSave := saveTemporary("wgslbench-failed-*.json", cases)
	command := shell.Join(slices.Concat([]string{"wgslbench", "test", cmp.Or(path, "FILE"), "--random", "0"}, r.flags))
	_, err := fmt.Fprintf(r.stdout, "\nThe smallest case that each variant failed is saved, and `%s` runs it:\n%s", command, cases)
	return cmp.Or(err, errSave)
}

func saveTemporary(pattern string, data []byte) (path string, err error) {
	file, err := os.CreateTemp("", pattern)
	if err != nil {
		return "", err
	}
	_, err = file.Write(data)
	return file.Name(), cmp.Or(err, file.Close())
}
