// Package query is the page's choice of cases and options. It lives in the URL,
// whose parameters are named after the command's flags and keep their meaning between versions.
package query

import (
	"fmt"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/result/compare"
)

// Query is a choice. The zero value takes every case, with the default options.
type Query struct {
	// These narrow the list of cases.
	Operators, Presets, DTypes []string
	Filter                     string
	Primary                    bool
	// Cases are the ticked ones, by OP/NAME. They are selected whatever the filters say. If there is none, all listed cases are.
	Cases []string
	// Builtin takes the built-in cases although the user has given others.
	Builtin bool

	Variant, Cache, Limits, Adapter string
	Without                         []string
	Timeout                         time.Duration

	// Steps and Dims size the models.
	Steps, Dims []string
	NoFusion    bool

	// Threshold is that of comparisons, in percent. It is empty for the default.
	Threshold string

	// View is the tab that shows.
	View string
}

// The values of Query.View and Query.Adapter, besides "".
const (
	ModelsView  = "models"
	ResultsView = "results"
	CompareView = "compare"
	EditView    = "edit"
	TuneView    = "tune"
	Software    = "software"
)

// A list is given with commas, or by repeating its parameter. A case's name may have a comma, so case is only repeated.
func (q *Query) lists() map[string]*[]string {
	return map[string]*[]string{
		"operator": &q.Operators, "preset": &q.Presets, "dtype": &q.DTypes, "without": &q.Without, "case": &q.Cases,
		"step": &q.Steps, "dim": &q.Dims,
	}
}

// word is a parameter with a few values. The first is the default, which is kept as "".
type word struct {
	value   *string
	allowed []string
}

func (q *Query) words() map[string]word {
	return map[string]word{
		"filter": {value: &q.Filter}, "variant": {value: &q.Variant},
		"cache":   {&q.Cache, []string{result.Warm, result.Cold}},
		"limits":  {&q.Limits, []string{result.AdapterLimits, result.DefaultLimits}},
		"adapter": {&q.Adapter, []string{"auto", Software}},
		"view":    {&q.View, []string{"cases", ModelsView, ResultsView, CompareView, EditView, TuneView}},
	}
}

func (q *Query) switches() map[string]*bool {
	return map[string]*bool{"primary": &q.Primary, "builtin": &q.Builtin, "no-fusion": &q.NoFusion}
}

// Parse reads a URL's query. It passes over parameters that are not its own, and reports values that it cannot use.
func Parse(raw string) (q Query, problems []string) {
	values, err := url.ParseQuery(strings.TrimPrefix(raw, "?"))
	if err != nil {
		problems = append(problems, err.Error())
	}
	for name, given := range values {
		if q.lists()[name] != nil && name != "case" {
			given = strings.FieldsFunc(strings.Join(given, ","), func(r rune) bool { return r == ',' })
		}
		for _, value := range given {
			if err := q.Set(name, value, value != "0" && value != "false"); err != nil {
				problems = append(problems, err.Error())
			}
		}
	}
	slices.Sort(problems)
	return q, problems
}

// Set gives a parameter its value. An item of a list, or a switch, is turned on or off.
func (q *Query) Set(name, value string, on bool) error {
	if list := q.lists()[name]; list != nil {
		*list = slices.DeleteFunc(slices.Clone(*list), func(s string) bool { return s == value })
		if on {
			*list = append(*list, value)
		}
	} else if flag := q.switches()[name]; flag != nil {
		*flag = on
	} else if w, ok := q.words()[name]; ok {
		if i := slices.Index(w.allowed, value); i == 0 {
			value = ""
		} else if i < 0 && w.allowed != nil {
			return fmt.Errorf("%s=%s: must be one of %s", name, value, strings.Join(w.allowed, ", "))
		}
		*w.value = value
	} else if name == "timeout" {
		d, err := time.ParseDuration(value)
		if err != nil || d <= 0 {
			return fmt.Errorf("timeout=%s: must be a duration such as 30s", value)
		}
		q.Timeout = d
	} else if name == "threshold" {
		percent, ok := percentage(value)
		if !ok {
			return fmt.Errorf("threshold=%s: must be a percentage such as 5", value)
		}
		q.Threshold = strconv.FormatFloat(percent, 'f', -1, 64)
	}
	return nil
}

func percentage(text string) (float64, bool) {
	percent, err := strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64)
	return percent, err == nil && percent >= 0 && !math.IsInf(percent, 0)
}

// Share is the threshold of comparisons, as a share of the time.
func (q Query) Share() float64 {
	if percent, ok := percentage(q.Threshold); ok {
		return percent / 100
	}
	return compare.DefaultThreshold
}

// String is the query of a URL, without its question mark.
func (q Query) String() string {
	values := url.Values{"case": q.Cases}
	for name, list := range q.lists() {
		if len(*list) > 0 && name != "case" {
			values.Set(name, strings.Join(*list, ","))
		}
	}
	for name, w := range q.words() {
		if *w.value != "" {
			values.Set(name, *w.value)
		}
	}
	for name, flag := range q.switches() {
		if *flag {
			values.Set(name, "1")
		}
	}
	if q.Timeout > 0 {
		values.Set("timeout", q.Timeout.String())
	}
	if q.Threshold != "" {
		values.Set("threshold", q.Threshold)
	}
	return strings.NewReplacer("%2C", ",", "%2F", "/", "%3A", ":").Replace(values.Encode())
}

// Narrowed reports whether the query leaves any case out.
func (q Query) Narrowed() bool {
	return len(q.Operators)+len(q.Presets)+len(q.DTypes)+len(q.Cases) > 0 || q.Filter != "" || q.Primary
}

// Widen keeps the options, and takes every case.
func (q *Query) Widen() {
	q.Operators, q.Presets, q.DTypes, q.Cases, q.Filter, q.Primary = nil, nil, nil, nil, "", false
}
