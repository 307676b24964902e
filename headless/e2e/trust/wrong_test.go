package trust

import (
	"regexp"
	"slices"
	"testing"

	"example.com/wgslbench/internal/result"
)

var fullMessage = regexp.MustCompile(`^\w+\[[\d, ]+\]: got .+, wanted .+, bound \S+; [1-9]\d* of \d+ elements `)

func TestWrongKernelsFail(t *testing.T) {
	s := open(t, result.Settings{Timed: true})
	controlled := map[string]bool{}
	for _, row := range allFaults() {
		fault, name, words := row.Fault, row.Case, row.Says
		t.Run(name+"/"+fault, func(t *testing.T) {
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
