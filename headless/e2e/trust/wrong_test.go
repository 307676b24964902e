package trust

import (
	"regexp"
	"slices"
	"testing"

	"example.com/wgslbench/internal/result"
)

// wrongKernels has a fault, a case of testdata/cases.json, and words that the message must have.
var wrongKernels = [][]string{
	{"swapped-nibbles", "matmul", "yT[0, 0]", "33 of 33"},
	{"swapped-nibbles", "matmul-large", "of 160000"},
	{"wrong-weight-row", "matmul-patterned", "yT[0, 1]", "15 of 16", "on random data"},
	{"dropped-last-term", "matmul-deep", "yT["},
	{"dropped-last-term", "matmul-deep-half", "yT["},
	{"dropped-last-term", "matmul-constant", "4 of 4", "on random data"},
	{"blocks-restart-in-rows", "matmul", "yT[0, 1]"},
	{"code-book-slip", "matmul", "yT["},
	{"float16-sums", "matmul-deep", "yT["},
	{"float16-sums", "matmul-deep-half", "yT["},
	{"float16-weights", "matmul", "yT["},
	{"unwritten-tail", "matmul", "yT[2, 8]", "never written", "3 of 33"},
	{"write-past-end", "matmul", "yT[3, 0]", "past the end"},
	{"scratch-overrun", "matmul", "calls[1000]", "past the end"},
	{"reads-past-end", "matmul", "got NaN"},
	{"unset-scratch", "matmul", "got NaN"},
	{"adds-to-output", "matmul", "got NaN"},
	{"nan", "matmul", "yT[0, 5]: got NaN", "1 of 33"},
	{"nan", "matmul-large", "yT[0, 5]: got NaN", "1 of 160000"},
	{"infinity", "matmul-large", "yT[0, 5]: got +Inf", "1 of 160000"},
	{"one-wrong-element", "matmul-large", "yT[194, 177]", "1 of 160000"},
	{"right-only-at-first", "matmul", "after repeated calls"},
	{"works-only-once", "matmul", "never written", "on a later call"},
	{"skips-finished-output", "matmul", "never written", "on a later call"},
	{"skips-likely-output", "matmul", "never written", "on a later call"},

	{"only-ones", "eye", "output[0, 0]", "never written", "40 of 45"},
	{"only-ones", "eye-bytes", "output[0, 0]", "never written", "40 of 45"},
	{"diagonal-mirrored", "eye", "output[0, 2]: got 0, wanted 1, bound 0", "8 of 45"},
	{"one-unwritten", "eye-large", "output[194, 177]", "never written", "1 of 160000"},
	{"one-unwritten", "eye-large-half", "output[194, 177]", "never written", "1 of 160000"},

	{"high-nibble-first", "gather", "outputT[0, "},
	{"zero-points-unpadded", "gather", "outputT[1, "},
	{"negative-index-not-wrapped", "gather", "outputT[2, ", "got 0,"},
	{"index-clamped", "gather", "outputT[4, ", "wanted 0, bound 0"},

	{"flipped-sign", "mrope", "y[0, 0, 0, 0]", "160 of 200"},
	{"one-stream", "mrope", "y[0, 0, "},
	{"copy-off-by-an-ulp", "mrope", "y[0, 0, 0, 16]", "bound 0;"},

	{"filter-flipped", "conv", "outputT[0, 0, 0]"},
	{"state-ignored", "conv", "outputT[0, 0, 0]", "15 of 45"},
	{"rough-silu", "conv", "outputT["},
	{"stale-state", "conv", "presentStateT[0, 0, 0]", "15 of 15"},
	{"writes-to-input", "conv", "pastStateT[0, 0, 0]: got 0,", "5 of 15", "input were changed"},
	{"writes-past-input", "conv", "pastStateT[1, 0, 1]", "past the end"},
}

var fullMessage = regexp.MustCompile(`^\w+\[[\d, ]+\]: got .+, wanted .+, bound \S+; [1-9]\d* of \d+ elements `)

func TestWrongKernelsFail(t *testing.T) {
	s := open(t, result.Settings{Timed: true})
	controlled := map[string]bool{}
	for _, row := range wrongKernels {
		fault, name, words := row[0], row[1], row[2:]
		t.Run(fault+"/"+name, func(t *testing.T) {
			call := named(t, name)
			if !controlled[name] {
				s.Timed, controlled[name] = false, true
				expect(t, runFaulty(t, s, call, variant{fault: noFault}), result.Pass)
			}
			s.Timed = true
			e := runFaulty(t, s, call, variant{fault: fault})
			t.Log(e.Reason)
			expect(t, e, result.Fail, words...)
			if !fullMessage.MatchString(e.Reason) {
				t.Errorf("the message is not whole: %s", e.Reason)
			}
		})
	}
}

func TestAWrongKernelDoesNotSpoilItsNeighbours(t *testing.T) {
	s := open(t, result.Settings{})
	for name, fault := range map[string]string{"conv": "writes-to-input", "matmul": "write-past-end"} {
		entries := runInstead(t, s, named(t, name),
			variant{name: "before", fault: noFault}, variant{name: "wrong", fault: fault}, variant{name: "plain", fault: noFault})
		for i, want := range []result.Status{result.Pass, result.Fail, result.Pass} {
			expect(t, entries[i], want)
		}
	}
}

func TestTheSameFaultInPlain(t *testing.T) {
	s := open(t, result.Settings{})
	for _, row := range [][2]string{{"swapped-nibbles", "matmul"}, {"swapped-nibbles", "matmul-large"}, {"last-element", "matmul-large"}} {
		for _, e := range runInstead(t, s, named(t, row[1]), variant{name: "fast", fault: row[0]}, variant{name: "plain", fault: row[0]}) {
			expect(t, e, result.Fail)
			if !fullMessage.MatchString(e.Reason) {
				t.Errorf("the message is not whole: %s", e.Reason)
			}
		}
	}
}

func TestAFaultInPlainIsNotBlamedOnTheKernel(t *testing.T) {
	s := open(t, result.Settings{})
	for _, fault := range []string{"swapped-nibbles", "one-wrong-element"} {
		entries := runInstead(t, s, named(t, "matmul-large"), variant{name: "fast", fault: noFault}, variant{name: "plain", fault: fault})
		expect(t, entries[0], result.Error, "plain is wrong", "yT[")
		expect(t, entries[1], result.Fail, "yT[")
	}
}

func TestExpectedDataIsHeldToItsTolerance(t *testing.T) {
	s, call := open(t, result.Settings{}), named(t, "matmul-expected")
	expect(t, runFaulty(t, s, call, variant{fault: noFault}), result.Fail, "got -18,", "bound 0.001", "expected data")
	call.Case.Outputs[0].Tolerance.Abs = 0.02
	expect(t, runFaulty(t, s, call, variant{fault: noFault}), result.Pass)
}

func TestADeclaredAccuracyExcusesOnlyWhatItCovers(t *testing.T) {
	const loose = `"accuracy": {"label": "float16 sums", "boundScale": 8},`
	s, call := open(t, result.Settings{}), named(t, "matmul-deep-half")
	expect(t, runFaulty(t, s, call, variant{fault: "float16-sums", extra: loose}), result.Pass)
	expect(t, runFaulty(t, s, call, variant{fault: "swapped-nibbles", extra: loose}), result.Fail)
}

func TestTheMapShowsWhereElementsAreWrong(t *testing.T) {
	m := runFaulty(t, open(t, result.Settings{}), named(t, "eye-large"), variant{fault: "one-unwritten"}).Failure.Map
	want := make([]int, m.Rows*m.Cols)
	want[194/m.CellRows*m.Cols+177/m.CellCols] = 1
	if !slices.Equal(m.Counts, want) {
		t.Errorf("got the map %+v", *m)
	}
}
