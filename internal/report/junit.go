package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/result/demand"
)

type junitCounts struct {
	Tests    int       `xml:"tests,attr"`
	Failures int       `xml:"failures,attr"`
	Errors   int       `xml:"errors,attr"`
	Time     junitTime `xml:"time,attr"`
}

// junitTime is in seconds. Some versions of the xUnit plugin's schema allow it only three decimals.
type junitTime float64

func (t junitTime) MarshalText() ([]byte, error) {
	return strconv.AppendFloat(nil, float64(t), 'f', 3, 64), nil
}

type junitRun struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	// Skipped is not among the counts, since the xUnit plugin refuses it on the whole run.
	Skipped    int             `xml:"skipped,attr"`
	Properties []junitProperty `xml:"properties>property"`
	Cases      []junitCase     `xml:"testcase"`
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Seconds string        `xml:"time,attr,omitempty"`
	Failure *junitOutcome `xml:"failure"`
	Error   *junitOutcome `xml:"error"`
	Skipped *junitOutcome `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`

	seconds float64
}

type junitOutcome struct {
	Message string `xml:"message,attr"`
	Detail  string `xml:",chardata"`
}

// JUnit writes JUnit XML: a suite for each operator, and a test for each case and variant.
// What is wrong with the run as a whole is a test too, so that a CI system cannot show it green.
func JUnit(w io.Writer, f *result.File) error {
	var tests []junitCase
	peers := peerRatios(f)
	for _, e := range f.Entries() {
		if !e.Peer {
			tests = append(tests, junitEntry(e, peers[e]))
		}
	}
	if !f.Complete {
		tests = append(tests, junitCase{Class: "wgslbench", Name: "complete", Error: &junitOutcome{Message: "the run stopped before its last case"}})
	}
	for _, what := range demand.Unchecked(f) {
		tests = append(tests, junitCase{Class: "wgslbench", Name: Printable(what), Skipped: &junitOutcome{Message: Printable(what)}})
	}
	for _, violation := range f.Violations {
		tests = append(tests, junitCase{Class: "wgslbench", Name: Printable(violation), Failure: &junitOutcome{Message: Printable(violation)}})
	}
	run := junitRun{Name: cmp.Or(f.Label, "wgslbench"), junitCounts: countTests(tests)}
	for _, tests := range lists.GroupBy(tests, func(c junitCase) string { return c.Class }) {
		run.Suites = append(run.Suites, junitSuite{
			Name: tests[0].Class, Cases: tests, junitCounts: countTests(tests),
			Skipped: len(lists.Filter(tests, func(c junitCase) bool { return c.Skipped != nil })),
			Properties: []junitProperty{
				{"browser", f.Environment.Browser}, {"adapter", f.Environment.Adapter}, {"software", strconv.FormatBool(f.Environment.Software)},
			},
		})
	}
	text, err := xml.MarshalIndent(run, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}

func countTests(tests []junitCase) junitCounts {
	return junitCounts{
		Tests:    len(tests),
		Failures: len(lists.Filter(tests, func(c junitCase) bool { return c.Failure != nil })),
		Errors:   len(lists.Filter(tests, func(c junitCase) bool { return c.Error != nil })),
		Time:     junitTime(lists.Sum(tests, func(c junitCase) float64 { return c.seconds })),
	}
}

func junitEntry(e *result.Entry, peerRatio float64) junitCase {
	c := junitCase{Class: Printable(e.Op), Name: Printable(e.Case)}
	if e.Variant != "" {
		c.Name += " [" + Printable(e.Variant) + "]"
	}
	message, _, _ := strings.Cut(Printable(e.Reason), "\n")
	outcome := &junitOutcome{Message: message, Detail: Printable(strings.Join(append([]string{e.Reason}, furtherElements(e)...), "\n"))}
	switch {
	case e.KnownFailure != "":
		outcome.Message, c.Skipped = "known failure: "+Printable(e.KnownFailure), outcome
	case e.Status == result.Fail:
		c.Failure = outcome
	case e.Status == result.Error:
		c.Error = outcome
	case e.Status == result.Skip:
		c.Skipped = &junitOutcome{Message: Printable(e.Reason)}
	}
	var lines []string
	if e.Timed() {
		c.seconds, c.Seconds = e.MedianUs/1e6, strconv.FormatFloat(e.MedianUs/1e6, 'f', 9, 64)
		lines = append(lines, Duration(e.MedianUs)+" "+Spread(e))
	}
	if peerRatio > 0 {
		lines = append(lines, "the peer takes "+Digits(peerRatio)+" times as long")
	}
	if e.Plan != nil && len(e.Plan.Tunables) > 0 {
		lines = append(lines, plan.TunableText(e.Plan.Tunables))
	}
	if summary := ModelSummary(e); summary != "" {
		lines = slices.Concat(lines, []string{summary}, modelLines(e), e.Notes)
	}
	c.Output = Printable(strings.Join(append(lines, caveats(e)...), "\n"))
	return c
}
