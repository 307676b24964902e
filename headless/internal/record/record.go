// Package record takes one step of a page's WebGPU work out of Chrome, with its data. The page is not changed: a
// recorder runs before its scripts, in each frame and Worker. The command asks and the recorder answers, so a page
// reaches no server of ours and names no file.
package record

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/wgslbench/headless/internal/browser"
	"example.com/wgslbench/internal/recording"
)

// Options say when a recording ends, and which step it keeps.
type Options struct {
	// Quiet, unless it is 0, ends it once the page has done nothing for so long. Limit, unless it is 0, ends it in any case.
	Quiet, Limit time.Duration
	// Step is the number of the step to keep, or 0 for the last one that repeats, and else the largest.
	Step int
}

// StepInfo is one of a page's steps.
type StepInfo struct {
	Dispatches int `json:"dispatches"`
	Shaders    int `json:"shaders"`
	// First is the number of the first step that ran the same shaders in the same order.
	First int `json:"first"`
}

// Result is what a page did.
type Result struct {
	Steps []StepInfo
	// Recording is the kept step, without its Writes. Software says that it ran on the fallback adapter.
	Recording *recording.Recording
	Software  bool
	// PageError is the first that the page reported, which may be why it did less than it should.
	PageError string
	// AtLimit says that the time limit ended the page's work.
	AtLimit bool
}

// Capture opens a page in a tab, and writes the kept step's shaders and data to a folder. The end of the context ends the page's work, and not the writing.
// Even with an error, the result has the steps that were seen.
func Capture(ctx context.Context, tab *browser.Tab, page *Page, o Options, folder *Folder) (*Result, error) {
	realms, err := watch(tab.Context, page, o.Step)
	if err != nil {
		return nil, err
	}
	if err := page.open(ctx, tab.Context, cmp.Or(o.Limit, time.Minute)); err != nil {
		return nil, err
	}
	result := &Result{}
	if result.AtLimit, err = realms.waitForEnd(ctx, o); err != nil {
		return nil, err
	}
	chosen, err := choose(realms.finish(), realms.pageError())
	if err != nil {
		return result, err
	}
	// WebGPU's own error comes first: work that it refused is recorded like any other, and will not replay.
	result.Steps, result.Software, result.PageError = chosen.Steps, chosen.Software, cmp.Or(chosen.Error, realms.pageError())
	if chosen.Kept == 0 {
		return result, fmt.Errorf("the page has no step %d", o.Step)
	}
	if chosen.Lost != "" {
		return result, fmt.Errorf("the page's device was lost, and its data with it: %s", chosen.Lost)
	}
	result.Recording, err = chosen.save(folder)
	if err == nil {
		result.Recording.Page, result.Recording.Browser = page.Name, tab.Version
	}
	return result, err
}

// ErrNoWebGPU says that no frame or Worker made anything on a device.
var ErrNoWebGPU = errors.New("the page did no work with WebGPU")

// choose takes the device that did most, or says why there is none.
func choose(devices []*deviceWork, pageError string) (*deviceWork, error) {
	if pageError != "" {
		pageError = "; its first error was: " + pageError
	}
	if len(devices) == 0 {
		return nil, fmt.Errorf("%w%s", ErrNoWebGPU, pageError)
	}
	chosen := slices.MaxFunc(devices, func(a, b *deviceWork) int {
		return cmp.Or(cmp.Compare(len(a.Commands), len(b.Commands)), cmp.Compare(len(a.Steps), len(b.Steps)), cmp.Compare(a.Draws, b.Draws))
	})
	switch {
	case len(chosen.Steps) > 0:
		return chosen, nil
	case chosen.Lost != "":
		return nil, fmt.Errorf("the page's device was lost before its first dispatch: %s", chosen.Lost)
	case chosen.Draws > 0:
		return nil, errors.New("the page only draws, or computes only on textures; a recording needs a dispatch on buffers")
	}
	return nil, errors.New("the page opened a device, but ran no dispatch on buffers" + pageError)
}
