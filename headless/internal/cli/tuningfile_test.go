package cli

import (
	"path/filepath"
	"strconv"
	"sync"
	"testing"

	"example.com/wgslbench/internal/run/tune"
)

func TestTunersOfOneFileKeepEachOthersChoices(t *testing.T) {
	const tuners = 16
	path := filepath.Join(t.TempDir(), "tuning.json")
	var all sync.WaitGroup
	for i := range tuners {
		all.Go(func() {
			if err := addChoice(path, tune.Choice{Signature: strconv.Itoa(i)}); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	if f, err := readTuning(path); err != nil || len(f.Choices) != tuners {
		t.Errorf("got %+v, %v", f, err)
	}
}
