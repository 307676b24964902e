package graph

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/wgslbench/internal/onnx"
)

// The names that exporters give a decoder's free sizes.
const (
	batchSize   = "batch_size"
	newTokens   = "sequence_length"
	totalTokens = "total_sequence_length"
	pastTokens  = "past_sequence_length"
)

// A model with an encoder has other names for its decoder's sizes.
var (
	newTokenNames  = []string{newTokens, "decoder_sequence_length"}
	pastTokenNames = []string{pastTokens, "past_decoder_sequence_length"}
)

// lookUp gives the size under the first of some names that has one.
func lookUp(dims map[string]int, names []string) (size int, ok bool) {
	for _, name := range names {
		if size, ok := dims[name]; ok {
			return size, true
		}
	}
	return 0, false
}

// Step is how many tokens go into a decoder, and how many there are with those before them.
type Step struct{ New, Total int }

// The steps that a decoder is run on unless others are asked for.
var (
	Decode  = Step{New: 1, Total: 1024}
	Prefill = Step{New: 512, Total: 512}
)

// ParseStep reads NEW:TOTAL.
func ParseStep(text string) (Step, error) {
	const mostTokens = 1 << 20
	first, second, _ := strings.Cut(text, ":")
	fresh, errNew := strconv.Atoi(first)
	total, errTotal := strconv.Atoi(second)
	if errNew != nil || errTotal != nil || fresh < 1 || total < fresh || total > mostTokens {
		return Step{}, fmt.Errorf("a step is NEW:TOTAL, such as 1:1024, with 1 <= NEW <= TOTAL <= %d", mostTokens)
	}
	return Step{fresh, total}, nil
}

// Name ends the name of a step's case.
func (s Step) Name() string {
	switch s {
	case Decode:
		return "decode"
	case Prefill:
		return "prefill"
	}
	return fmt.Sprintf("%d-of-%d", s.New, s.Total)
}

// past counts the tokens before the new ones. A model that is no decoder has no step, and none.
func (s *Step) past() int {
	if s == nil {
		return 0
	}
	return s.Total - s.New
}

// DefaultSteps gives a decoder's two usual steps, or the one that the given sizes fix.
func DefaultSteps(dims map[string]int) []Step {
	fresh, _ := lookUp(dims, newTokenNames)
	if fresh == 0 && dims[totalTokens] == 0 {
		return []Step{Decode, Prefill}
	}
	fresh = cmp.Or(fresh, 1)
	past, _ := lookUp(dims, pastTokenNames)
	return []Step{{fresh, cmp.Or(dims[totalTokens], past+fresh)}}
}

// IsDecoder reports whether a step's tokens can size a model.
func IsDecoder(f *onnx.File) bool {
	free := freeSizes(f)
	hasAny := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(free, name) })
	}
	return hasAny(newTokenNames...) && (hasAny(totalTokens) || hasAny(pastTokenNames...))
}

// CheckSizes refuses sizes that contradict a step, or that are no step themselves.
func CheckSizes(steps []Step, dims map[string]int) error {
	_, hasNew := lookUp(dims, newTokenNames)
	_, hasTotal := dims[totalTokens]
	if len(steps) > 0 && (hasNew || hasTotal) {
		return fmt.Errorf("--step sets %s and %s, so --dim cannot set them too", newTokens, totalTokens)
	}
	step := DefaultSteps(dims)[0]
	if step.Total < step.New {
		return fmt.Errorf("%s cannot be less than %s", totalTokens, newTokens)
	}
	return nil
}
