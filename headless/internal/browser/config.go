package browser

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/wgslbench/internal/text/spell"
)

// The values of Config.Adapter.
const (
	Auto     = "auto"
	Hardware = "hardware"
	Software = "software"
)

// The kinds of browser that can be started here. A WebDriver endpoint may know others.
const (
	Chrome  = "chrome"
	Firefox = "firefox"
)

// edge stands in place of a path to ask for Edge, which is driven as Chrome is.
const edge = "edge"

// Choice is one browser.
type Choice struct {
	Kind string
	// Path is its program, or empty for the one that is installed.
	Path string
}

// Config says which browser to start, and how.
type Config struct {
	// Name is the user's for the browser, and Choice what that means.
	Name string
	Choice
	Adapter string
	Headed  bool
	// Args are added to the browser's command line.
	Args []string
	// Prefs are for Firefox.
	Prefs []Pref
	// Log, if set, receives the browser's own output and its console.
	Log io.Writer
	// Remote, if it has a URL, starts the browser in this process's place.
	Remote Remote
}

// Split divides a list of browsers at its commas, unless it is the path of one file.
func Split(list string) []string {
	if info, err := os.Stat(list); err == nil && !info.IsDir() {
		return []string{list}
	}
	return strings.Split(list, ",")
}

// Choose reads a browser's name: a kind, KIND=PATH, or a path. For a WebDriver endpoint, any name is a kind.
func Choose(name string, remote bool) (Choice, error) {
	kind, path, hasPath := strings.Cut(strings.TrimSpace(name), "=")
	switch {
	case kind == "" || hasPath && path == "":
		return Choice{}, errors.New("a browser lacks its name or its path")
	case strings.ContainsAny(kind, `/\`):
		return Choice{kindOf(name), name}, nil
	case kind == Chrome || kind == Firefox || remote && kind != "chromium":
		return Choice{kind, path}, nil
	case kind == edge:
		return Choice{Chrome, cmp.Or(path, edge)}, nil
	case !hasPath && !remote && firstProgram([]string{kind}) != "":
		return Choice{kindOf(kind), kind}, nil
	case kind == "chromium":
		return Choice{Chrome, path}, nil
	}
	return Choice{}, fmt.Errorf("unknown browser %q%s (give chrome, edge, firefox or a path, or reach another through --webdriver)",
		kind, spell.Hint(kind, []string{Chrome, edge, Firefox}))
}

// kindOf goes by the last part of a path that names a browser.
func kindOf(path string) string {
	for _, part := range slices.Backward(strings.Split(strings.ToLower(filepath.ToSlash(path)), "/")) {
		switch {
		case strings.Contains(part, "firefox") || strings.Contains(part, "librewolf"):
			return Firefox
		case strings.Contains(part, "chrom"):
			return Chrome
		}
	}
	return Chrome
}

// Pref is one of Firefox's preferences.
type Pref struct {
	Name string
	// Value is a boolean, an integer or a string, in JSON.
	Value json.RawMessage
}

// ParsePref reads NAME=VALUE. A value that is not a boolean, an integer or in quotes is a string as it stands.
func ParsePref(text string) (Pref, error) {
	name, value, ok := strings.Cut(text, "=")
	if !ok || name == "" {
		return Pref{}, fmt.Errorf("%q is not NAME=VALUE", text)
	}
	raw := json.RawMessage(value)
	if value == "null" || json.Unmarshal(raw, new(bool)) != nil && json.Unmarshal(raw, new(int32)) != nil && json.Unmarshal(raw, new(string)) != nil {
		raw = quote(value)
	}
	return Pref{name, raw}, nil
}

func (p Pref) String() string { return p.Name + "=" + string(p.Value) }

func quote(text string) json.RawMessage {
	quoted, _ := json.Marshal(text) // any string can be written
	return quoted
}
