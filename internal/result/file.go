// Package result defines the result file. Fields may be added within a format;
// none is ever removed or given another meaning. The name of every field that
// holds a kernel's time ends in Us.
package result

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/engine/timing"
	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/text/jsondoc"
)

// Format is the newest version of the result file.
const Format = 1

// File is one run.
type File struct {
	Format int `json:"format"`
	// Complete is false if the run stopped before its last case.
	Complete  bool   `json:"complete"`
	Version   string `json:"version"`
	Generator int    `json:"generator"`
	Label     string `json:"label,omitempty"`
	// Shard is I/N if the run took only that part of its cases.
	Shard string `json:"shard,omitempty"`
	// Started is in RFC 3339 form.
	Started     string      `json:"started,omitempty"`
	Settings    Settings    `json:"settings"`
	Environment Environment `json:"environment"`
	Ceilings    Ceilings    `json:"ceilings"`
	Memory      Memory      `json:"memory"`
	Results     []Entry     `json:"results"`
	Given       Given       `json:"given,omitzero"`
	// Violations are the demands on the run that it did not meet, such as that nothing be skipped.
	Violations []string `json:"violations,omitempty"`
	// Definitions holds each case whole, by OP/NAME, so that the run can be repeated from this file alone.
	Definitions map[string]Definition `json:"definitions,omitempty"`
}

// Settings are the choices that shaped a run.
type Settings struct {
	// Timed is false for a run that only checks.
	Timed   bool     `json:"timed"`
	Cache   string   `json:"cache"`
	Limits  string   `json:"limits"`
	Without []string `json:"without,omitempty"`
	Variant string   `json:"variant,omitempty"`
	Peer    string   `json:"peer,omitempty"`
	// Sanitize says whose variants the interpreter searches for hazards.
	Sanitize string `json:"sanitize,omitempty"`
	// NoFusion runs each node of a model by itself.
	NoFusion bool `json:"noFusion,omitempty"`
	// Units, unless it is 0, was given in place of the device's own count.
	Units int `json:"units,omitempty"`
}

// The values of Settings.Cache, Settings.Limits and Settings.Variant.
const (
	Warm          = "warm"
	Cold          = "cold"
	AdapterLimits = "adapter"
	DefaultLimits = "default"
	AllVariants   = "all"
)

// IsOneVariant reports whether a value of Settings.Variant asks for a variant by its name.
func IsOneVariant(name string) bool { return name != "" && name != AllVariants }

// Environment is where a run took place.
type Environment struct {
	// Browser is its name and version.
	Browser string `json:"browser"`
	// BrowserFlags are the arguments and preferences that it was started with, if wgslbench started it.
	BrowserFlags []string `json:"browserFlags,omitempty"`
	UserAgent    string   `json:"userAgent,omitempty"`
	device.Info
	Timer timing.Clock `json:"timer"`
}

// Ceilings are the best rates measured on the device. All are 0 in a run that only checks.
type Ceilings struct {
	DispatchUs float64 `json:"dispatchUs"`
	// CopyGBs counts bytes read plus bytes written.
	CopyGBs      float64 `json:"copyGBs"`
	F32Gflops    float64 `json:"f32Gflops"`
	MatrixGflops float64 `json:"matrixGflops,omitempty"`
	Int8Gflops   float64 `json:"int8Gflops,omitempty"`
	// Units is the environment's: how many workgroups run side by side at full speed.
	Units int `json:"units,omitempty"`
	// Warning says why they may be wrong.
	Warning string `json:"warning,omitempty"`
}

// Memory is what the engine held.
type Memory struct {
	// WasmBytes is the size of the engine's WebAssembly memory, which never shrinks.
	WasmBytes int `json:"wasmBytes"`
	// GPUPeakBytes is the most held in buffers at once, and GPUBytes what is still held.
	GPUPeakBytes int `json:"gpuPeakBytes"`
	GPUBytes     int `json:"gpuBytes"`
}

// Definition is a case, and how each of its operator's variants stood to it.
type Definition struct {
	Case *casefile.Case `json:"case"`
	// Origin is Builtin or UserDefined, since a user's operator may have a built-in one's name. Older files lack it.
	Origin   string        `json:"origin,omitempty"`
	Variants []Eligibility `json:"variants,omitempty"`
}

// The values of Definition.Origin.
const (
	Builtin     = "built-in"
	UserDefined = "user-defined"
)

// Eligibility says whether a variant could run a case.
type Eligibility struct {
	Variant string `json:"variant"`
	// Reason is why it could not, and empty if it could.
	Reason    string `json:"reason,omitempty"`
	Preferred bool   `json:"preferred,omitempty"`
}

// Entries points at each of the results.
func (f *File) Entries() []*Entry { return lists.Pointers(f.Results) }

// Calls lists what the run's kernels computed: its cases, and for a model the calls that it made.
func (f *File) Calls() (calls []*casefile.Case) {
	for _, e := range f.Entries() {
		if e.Model != nil {
			for _, call := range e.Model.Calls {
				calls = append(calls, call.Case)
			}
		} else if c := f.Definitions[e.ID()].Case; c != nil {
			calls = append(calls, c)
		}
	}
	return calls
}

// Counts is the number of entries of each status.
type Counts struct{ Pass, Fail, Skip, Error int }

// Count tallies the entries. The peer's are left out: they are not verdicts on this run's kernels.
func (f *File) Count() Counts {
	count := func(status Status) int {
		return len(lists.Filter(f.Entries(), func(e *Entry) bool { return !e.Peer && e.Status == status }))
	}
	return Counts{Pass: count(Pass), Fail: count(Fail), Skip: count(Skip), Error: count(Error)}
}

// Write writes the file as JSON.
func (f *File) Write(w io.Writer) error {
	out := *f
	out.Results = append([]Entry{}, f.Results...) // lists are never null
	for i := range out.Results {
		out.Results[i].SamplesUs = append([]float64{}, out.Results[i].SamplesUs...)
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	return encoder.Encode(out)
}

// Parse reads a result file of any released format.
func Parse(data []byte) (*File, error) {
	data = jsondoc.Clean(data)
	var head struct {
		Format  *int            `json:"format"`
		Results json.RawMessage `json:"results"`
	}
	err := json.Unmarshal(data, &head)
	switch {
	case err != nil && errors.Is(json.NewDecoder(bytes.NewReader(bytes.TrimSpace(data))).Decode(&head), io.ErrUnexpectedEOF):
		return nil, errors.New("the result file is truncated: it ends in the middle of its JSON")
	case err != nil:
		return nil, fmt.Errorf("not a result file: %w", err)
	case head.Format != nil && (*head.Format < 1 || *head.Format > Format):
		return nil, fmt.Errorf("format %d is unknown; this wgslbench reads result files up to format %d", *head.Format, Format)
	case head.Format == nil || head.Results == nil:
		return nil, errors.New(`not a result file: it needs "format" and "results", as written by --json`)
	}
	f := &File{}
	if err := json.Unmarshal(data, f); err != nil {
		return nil, fmt.Errorf("damaged result file: %w", err)
	}
	for i := range f.Results {
		e := &f.Results[i]
		if e.Op == "" || e.Case == "" || !slices.Contains([]Status{Pass, Fail, Skip, Error}, e.Status) {
			return nil, fmt.Errorf("damaged result file: results[%d] lacks its op, its case or a known status", i)
		}
		if e.MedianUs < 0 || slices.ContainsFunc(e.SamplesUs, func(us float64) bool { return us < 0 }) {
			return nil, fmt.Errorf("damaged result file: results[%d] has a negative time", i)
		}
		if !e.Model.sound() {
			return nil, fmt.Errorf("damaged result file: results[%d] has a node without a call, or a call without a case", i)
		}
		// A file without the field says this only in words.
		e.SlowClock = e.SlowClock || slices.ContainsFunc(e.Warnings, func(w string) bool { return strings.HasPrefix(w, "slow clock:") })
		// Another writer may give only the required fields.
		f.Settings.Timed = f.Settings.Timed || e.Timed()
		if e.Timed() && e.HighUs == 0 {
			s := timing.Summarize(append([]float64{e.MedianUs}, e.SamplesUs...))
			e.LowUs, e.HighUs = min(s.Low, e.MedianUs), max(s.High, e.MedianUs)
		}
	}
	return f, nil
}
