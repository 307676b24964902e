package trust

import (
	"testing"

	"example.com/wgslbench/internal/result"
)

func TestLaterCallsAreCheckedWithoutTiming(t *testing.T) {
	entries := runInstead(t, open(t, result.Settings{}), named(t, "matmul"),
		variant{name: "a", fault: "right-only-at-first"}, variant{name: "b", fault: "works-only-once"}, variant{name: "plain", fault: noFault})
	expect(t, entries[0], result.Fail, "after repeated calls")
	expect(t, entries[1], result.Fail, "never written", "after repeated calls")
	expect(t, entries[2], result.Pass)
}

func TestAResultKeptInScratchGetsNoTime(t *testing.T) {
	e := runFaulty(t, open(t, result.Settings{Timed: true}), named(t, "matmul"), variant{fault: "keeps-its-result"})
	expect(t, e, result.Fail, "33 of 33", "on a later call")
}
