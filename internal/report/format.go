// Package report writes a result file for people and for other tools.
package report

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"example.com/wgslbench/internal/result"
)

// Printable replaces the characters with which text from a case file could move
// a terminal's cursor, change its colours or reverse what follows.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && (unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// Name is Printable for what must stay on its line.
func Name(text string) string {
	return strings.ReplaceAll(Printable(text), "\n", string(unicode.ReplacementChar))
}

// Digits gives a number three significant digits, and more only before the point.
func Digits(v float64) string {
	decimals := 0
	for limit := 99.95; v < limit && decimals < 3; limit /= 10 {
		decimals++
	}
	return strconv.FormatFloat(v, 'f', decimals, 64)
}

// Count spells a number of things, as in "1 case" or "1,200 cases".
func Count(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "ch"):
		noun += "es"
	default:
		noun += "s"
	}
	return Grouped(n) + " " + noun
}

// Grouped spells a whole number with commas between thousands.
func Grouped(n int) string {
	text := strconv.Itoa(n)
	for i := len(text) - 3; i > 0 && text[i-1] != '-'; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}

// Duration spells a time given in microseconds.
func Duration(us float64) string { return InUnits(us, 1000, "µs", "ms", "s") }

// Spread spells the half-width of a time's interval.
func Spread(e *result.Entry) string {
	if percent := 100 * e.Spread(); percent < 9.95 {
		return fmt.Sprintf("±%.1f%%", percent)
	}
	return fmt.Sprintf("±%.0f%%", 100*e.Spread())
}

// Share spells how near a timed entry is to its floor.
func Share(e *result.Entry) string { return Percent(e.Share()) }

// Percent spells a share of a whole.
func Percent(share float64) string {
	if share < 0.0095 {
		return "<1%"
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}

// Summary counts the verdicts in one line.
func Summary(f *result.File) string {
	c := f.Count()
	line := fmt.Sprintf("%d passed, %d failed, %d skipped", c.Pass, c.Fail, c.Skip)
	if c.Error > 0 {
		line += fmt.Sprintf(", %d ended in an error", c.Error)
	}
	if !f.Complete {
		line += "; the run is incomplete"
	}
	return line
}

// Adapter names the device and the browser, and says so if the device is no GPU.
func Adapter(env *result.Environment) string {
	name := cmp.Or(env.Adapter, "an unnamed adapter")
	if env.Software {
		name += " (software)"
	}
	return strings.TrimSuffix(name+" in "+env.Browser, " in ")
}

// CeilingsLine spells the measured ceilings.
func CeilingsLine(c result.Ceilings) string {
	line := fmt.Sprintf("dispatch %s, copy %s GB/s, float32 %s GFLOP/s", Duration(c.DispatchUs), Digits(c.CopyGBs), Digits(c.F32Gflops))
	if c.Int8Gflops > 0 {
		line += fmt.Sprintf(", int8 %s GOP/s", Digits(c.Int8Gflops))
	}
	if c.MatrixGflops > 0 {
		line += fmt.Sprintf(", matrix units %s GFLOP/s", Digits(c.MatrixGflops))
	}
	if c.Units > 0 {
		line += fmt.Sprintf(", %s side by side", Count(c.Units, "workgroup"))
	}
	return line
}

// Bytes spells a size in memory.
func Bytes(n float64) string {
	if n < 1000 {
		return fmt.Sprintf("%.0f B", n)
	}
	return InUnits(n, 1024, "B", "KiB", "MiB", "GiB", "TiB")
}

// InUnits spells a number in the first of the units, each step times the one before, that keeps it below 1000.
func InUnits(v, step float64, units ...string) string {
	for len(units) > 1 && v >= 999.5 {
		v, units = v/step, units[1:]
	}
	return Digits(v) + " " + units[0]
}
