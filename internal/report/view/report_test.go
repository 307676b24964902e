package view

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/result"
)

func TestAReportOnTenThousandEntriesIsUnder20MB(t *testing.T) {
	f := sample()
	model, failed := f.Results[0], f.Results[3]
	model.SamplesUs = slices.Repeat([]float64{30}, 60)
	model.Plan = &plan.Plan{Program: program.Program{Steps: []program.Command{{Code: strings.Repeat("let sum = fma(a[i], b[i], sum); // the next term\n", 150)}}}}
	f.Results = nil
	for i := range 10_000 {
		e := model
		e.Op, e.Case = fmt.Sprint("Op", i%100), fmt.Sprint("a-name-as-long-as-those-of-the-built-in-cases-b2c1024t512k128-", i)
		e.MedianUs, e.Work = float64(1+i%997), result.Work{Bytes: float64(1 + i*i), Flops: float64(1 + i%991*i)}
		f.Results = append(f.Results, e)
	}
	f.Results = append(f.Results, failed)
	got := html(t, f)
	if rows := strings.Count(got, `class="entry"`); len(got) > 20e6 || rows != len(f.Results) {
		t.Errorf("%d bytes for %d rows", len(got), rows)
	}
	if !strings.Contains(got, "4 wrong") || !strings.Contains(got, "leaves out the details of") {
		t.Error("the last entry's failure is missing, or the report does not say what it leaves out")
	}
}
