package tune

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/text/jsondoc"
)

// Format is the newest version of the tuning file.
const Format = 1

// File holds the choices of any number of adapters and browsers.
type File struct {
	Format  int      `json:"format"`
	Choices []Choice `json:"choices"`
}

// Choice is the fastest way found to run the cases of one signature.
type Choice struct {
	Adapter string `json:"adapter"`
	// Family is the adapter's vendor and architecture, by which the page knows it. Older files lack it.
	Family    string `json:"family,omitempty"`
	Browser   string `json:"browser"`
	Signature string `json:"signature"`
	// Cache is the state that it was tuned for. Older files lack it, and their choices serve both.
	Cache string `json:"cache,omitempty"`
	// Case is the one that was tuned.
	Case string `json:"case"`

	Variant  string         `json:"variant"`
	Tunables map[string]int `json:"tunables"`
	// MedianUs and DefaultUs were taken in alternation. They are equal where the default was kept.
	MedianUs  float64 `json:"medianUs"`
	DefaultUs float64 `json:"defaultUs"`
}

// Parse reads a tuning file of any released format.
func Parse(data []byte) (*File, error) {
	f := &File{}
	switch err := json.Unmarshal(jsondoc.Clean(data), f); {
	case f.Format > Format:
		return nil, fmt.Errorf("format %d is unknown; this wgslbench reads tuning files up to format %d", f.Format, Format)
	case err != nil:
		return nil, fmt.Errorf("not a tuning file: %w", err)
	case f.Format < 1 || f.Choices == nil:
		return nil, errors.New(`not a tuning file: it needs "format" and "choices", as written by tune`)
	}
	return f, nil
}

// Write writes the file as JSON.
func (f *File) Write(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(File{Format: Format, Choices: append([]Choice{}, f.Choices...)})
}

// Put adds a choice, in place of any for the same adapter, browser, signature and cache.
func (f *File) Put(c Choice) {
	f.Choices = append(slices.DeleteFunc(f.Choices, func(old Choice) bool {
		return old.Adapter == c.Adapter && old.Browser == c.Browser && old.Signature == c.Signature && old.Cache == c.Cache
	}), c)
}

// Find returns the choice for a case in a run. It prefers one that was tuned for the run's cache, then one that names this very
// adapter, and then one from this very version of the browser. Browsers update themselves, so it otherwise takes the latest.
func (f *File) Find(run *result.File, c *casefile.Case) (found Choice, ok bool) {
	env, best := &run.Environment, 0
	for _, choice := range f.For(c) {
		if !choice.suits(env) {
			continue
		}
		rank := 0
		switch choice.Cache {
		case run.Settings.Cache:
			rank = 8
		case "":
			rank = 4
		}
		if choice.Adapter == env.Adapter {
			rank += 2
		}
		if choice.Browser == env.Browser {
			rank++
		}
		if rank >= best {
			found, ok, best = choice, true, rank
		}
	}
	return found, ok
}

// suits matches adapters by their families where either side knows no more: the page calls an NVIDIA H100 "nvidia hopper".
func (c *Choice) suits(env *result.Environment) bool {
	sameAdapter := c.Adapter == env.Adapter || env.Family() != "" && c.Adapter == env.Family() || c.Family != "" && c.Family == env.Adapter
	return sameAdapter && result.BrowserFamily(c.Browser) == result.BrowserFamily(env.Browser)
}

// For lists the choices for a case, on any adapter.
func (f *File) For(c *casefile.Case) []Choice {
	signature := c.Signature()
	return lists.Filter(f.Choices, func(choice Choice) bool { return choice.Signature == signature })
}

// Unused says why no case of a run had a choice. It is empty if one had.
func (f *File) Unused(run *result.File) string {
	why := "none is for their shapes and attributes"
	for _, c := range run.Calls() {
		if _, found := f.Find(run, c); found {
			return ""
		}
		if others := f.For(c); len(others) > 0 {
			why = fmt.Sprintf("it was tuned on %s in %s", others[0].Adapter, others[0].Browser)
		}
	}
	return why
}
