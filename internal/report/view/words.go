package view

import (
	"strings"
	"time"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/report/plot"
	"example.com/wgslbench/internal/result/compare"
)

// Fact is a labelled value.
type Fact struct{ Name, Value string }

// facts is a list that leaves out what has no value.
type facts []Fact

func (f *facts) add(name, value string) { f.addIf(value != "", name, value) }

func (f *facts) addIf(known bool, name, value string) {
	if known {
		*f = append(*f, Fact{report.Printable(name), report.Printable(value)})
	}
}

func flopRate(gflops float64) string {
	if gflops == 0 {
		return "0 FLOP/s"
	}
	return report.InUnits(gflops*1e6, 1000, "kFLOP/s", "MFLOP/s", "GFLOP/s", "TFLOP/s")
}

func byteRate(gbs float64) string {
	return report.InUnits(gbs*1e6, 1000, "kB/s", "MB/s", "GB/s", "TB/s")
}

func times(ratio float64) string { return report.Digits(ratio) + "×" }

// ratioWithVerdict takes a time over its base's. A faster one is turned over, since 0.7× faster would read as slower.
func ratioWithVerdict(ratio float64, verdict compare.Verdict) string {
	switch verdict {
	case compare.Faster:
		return times(1/ratio) + " faster"
	case compare.Noisy:
		return times(ratio) + " noisy"
	}
	return times(ratio) + " " + string(verdict)
}

func timeTick(us float64) string { return plot.Scaled(us, " µs", " ms", " s") }

func gigaTick(v float64) string { return plot.Scaled(v*1e9, "", " k", " M", " G", " T", " P") }

func byteTick(n float64) string { return plot.Scaled(n, " B", " kB", " MB", " GB", " TB") }

// When spells a result file's start in the local time zone, or gives "" if it has none.
func When(started string) string {
	t, err := time.Parse(time.RFC3339, started)
	if err != nil {
		return ""
	}
	return t.Local().Format("2 Jan 2006 15:04:05")
}

// Shapes spells tensors in one line, which can break only between them.
func Shapes(tensors []casefile.Tensor) string {
	parts := lists.Map(tensors, func(t casefile.Tensor) string {
		return t.Name + "\u00a0" + shortTypes.Replace(t.DType.String()) + strings.ReplaceAll(t.Shape.String(), " ", "")
	})
	return report.Printable(strings.Join(parts, "  "))
}

var shortTypes = strings.NewReplacer("float", "f", "uint", "u", "int", "i")
