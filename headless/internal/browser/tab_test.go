package browser

import (
	"errors"
	"slices"
	"testing"
)

func TestAPageFromAnotherSiteGetsOnlyTheUnsafeFlagsThatWereAskedFor(t *testing.T) {
	c := Config{Args: []string{"--ignore-gpu-blocklist"}}
	flags, err := tabFlags(c, nil, false, false)
	if err != nil {
		t.Fatal(err)
	}
	for _, flag := range slices.Concat([]string{"--no-sandbox"}, unsafeFlags, softwareCanvasFlags) {
		if has := slices.Contains(flags, flag); has != slices.Contains(c.Args, flag) {
			t.Errorf("%s is there: %v", flag, has)
		}
	}
	if _, err := tabFlags(c, nil, true, false); !errors.Is(err, ErrNeedsSandbox) {
		t.Errorf("as root: got %v", err)
	}
}
