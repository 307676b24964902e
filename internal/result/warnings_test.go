package result

import (
	"strings"
	"testing"
)

func TestAFrequentSlowClockWarnsOfTheWholeRun(t *testing.T) {
	for _, test := range []struct {
		slow, noisy, untimed int
		want                 string
	}{
		{0, 0, 3, ""},
		{0, 20, 0, ""},
		{1, 19, 0, ""},
		{2, 18, 30, "slow for 2 of 20 times"},
	} {
		f := &File{Results: make([]Entry, test.untimed)}
		for range test.slow {
			f.Results = append(f.Results, Entry{MedianUs: 1, SlowClock: true})
		}
		for range test.noisy {
			f.Results = append(f.Results, Entry{MedianUs: 1, Warnings: []string{"noisy: by 9%"}})
		}
		got := strings.Join(f.Warnings(), "\n")
		if !strings.Contains(got, test.want) || test.want == "" && got != "" {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}

func TestAReleasedFileStillSaysThatTheClockWasSlow(t *testing.T) {
	f, err := Parse([]byte(`{"format": 1, "results": [{"op": "A", "case": "b", "status": "pass", "warnings": ["slow clock: by 9%"]}]}`))
	if err != nil || !f.Results[0].SlowClock {
		t.Errorf("got %+v and %v", f, err)
	}
}
