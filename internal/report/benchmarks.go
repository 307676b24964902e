package report

import (
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"example.com/wgslbench/internal/result"
)

// benchstat takes a name's last "-N" for the number of processors.
var endsLikeProcessors = regexp.MustCompile(`-\d+$`)

// Benchmarks writes Go's benchmark format, with a line for each sample. The environment is
// in comments, since benchstat will not compare files whose configuration lines differ.
func Benchmarks(w io.Writer, f *result.File) error {
	var out strings.Builder
	fmt.Fprintf(&out, "# %s\n# %s\npkg: wgslbench\n", oneLine(Adapter(&f.Environment)), Summary(f))
	if f.Settings.Cache != "" {
		fmt.Fprintf(&out, "cache: %s\n", oneLine(f.Settings.Cache))
	}
	for _, e := range f.Entries() {
		if !e.Timed() || e.Broken() {
			continue
		}
		op := []rune(benchmarkWord(e.Op))
		op[0] = unicode.ToUpper(op[0])
		name := fmt.Sprintf("Benchmark%s/case=%s/variant=%s", string(op), benchmarkWord(e.Case), benchmarkWord(e.Variant))
		if endsLikeProcessors.MatchString(name) {
			name += "-1"
		}
		calls, samples := 1, e.SamplesUs
		if e.Sampling != nil {
			calls = max(e.Sampling.Calls, 1)
		}
		if len(samples) == 0 {
			samples = []float64{e.MedianUs}
		}
		for _, us := range samples {
			fmt.Fprintf(&out, "%s\t%d\t%s ns/op", name, calls, strconv.FormatFloat(us*1e3, 'f', 2, 64))
			if e.Work.Bytes > 0 && us > 0 {
				fmt.Fprintf(&out, "\t%.2f MB/s", e.Work.Bytes/us)
			}
			out.WriteString("\n")
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// benchmarkWord replaces what would end a name, or a part of it.
func benchmarkWord(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '/' {
			return '_'
		}
		return r
	}, Printable(text))
}

func oneLine(text string) string { return strings.Join(strings.Fields(Printable(text)), " ") }
