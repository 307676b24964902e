// Package jsondoc reads the JSON files that people write. It accepts them as
// they get saved and pasted, and it collects every problem with its line and
// field, so that one attempt shows all that needs mending.
package jsondoc

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"example.com/wgslbench/internal/lists"
)

// Limits on a file.
const (
	MaxBytes = 64 << 20
	MaxDepth = 64
	// MaxValues bounds memory, since the parser keeps about 100 bytes for each.
	MaxValues = 8_000_000
)

// Problem is one fault in a file, or a warning about it.
type Problem struct {
	File    string
	Line    int    // 0 if unknown
	Subject string // such as `case "small"`
	Field   string
	Message string
	Warning bool
	// Note marks a warning that is only a fact worth knowing.
	Note bool
}

func (p Problem) String() string {
	place := p.File
	if p.Line > 0 {
		place += ":" + strconv.Itoa(p.Line)
	}
	parts := []string{place, p.Subject, p.Field, p.Message}
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), ": ")
}

// Problems is all that was found. As an error it lists the faults, one a line.
type Problems []Problem

// Err returns the problems that are not warnings, or nil.
func (ps Problems) Err() error {
	if faults := lists.Except(ps, func(p Problem) bool { return p.Warning }); len(faults) > 0 {
		return faults
	}
	return nil
}

func (ps Problems) Error() string {
	lines := lists.Map(ps, Problem.String)
	return strings.Join(lines, "\n")
}

// Doc is a parsed file, and the problems found in it so far.
type Doc struct {
	Name     string
	Problems Problems

	faults, listedFaults, listedWarnings int

	root     *hujson.Value
	newlines []int // offsets
}

var syntaxError = regexp.MustCompile(`(?s)^hujson: line (\d+), column (\d+): (.*)`)

// Parse reads a file. If it is not JSON, the document has a problem and an absent root.
func Parse(name string, data []byte) *Doc {
	d := &Doc{Name: name}
	if len(data) > MaxBytes {
		d.add(Problem{Message: fmt.Sprintf("the file is larger than the limit of %d MiB", MaxBytes>>20)})
		return d
	}
	data = Clean(data)
	if len(bytes.TrimSpace(data)) == 0 {
		d.add(Problem{Message: "the file is empty"})
		return d
	}
	mended, offset, err := scan(data)
	if err != nil {
		d.add(Problem{Line: 1 + bytes.Count(data[:offset], []byte("\n")), Message: err.Error()})
		return d
	}
	for i, c := range mended {
		if c == '\n' {
			d.newlines = append(d.newlines, i)
		}
	}
	root, err := hujson.Parse(mended)
	if err != nil {
		p := Problem{Message: "broken JSON: " + err.Error()}
		if m := syntaxError.FindStringSubmatch(err.Error()); m != nil {
			p.Line, _ = strconv.Atoi(m[1])
			p.Line = min(p.Line, len(d.newlines))
			p.Message = fmt.Sprintf("broken JSON at column %s: %.200s", m[2], m[3])
		}
		d.add(p)
		return d
	}
	d.root = &root
	return d
}

// Root is the file's top value.
func (d *Doc) Root() Node { return Node{doc: d, value: d.root} }

// Faults counts the problems that are not warnings. A reader compares two
// counts to learn whether a part of the file was sound.
func (d *Doc) Faults() int { return d.faults }

func (d *Doc) line(offset int) int {
	n, _ := slices.BinarySearch(d.newlines, offset)
	return n + 1
}

// add lists a problem once. Faults and warnings each have their own limit, so that neither crowds out the other.
func (d *Doc) add(p Problem) {
	const mostFaults, mostWarnings = 500, 50
	listed, most, kind := &d.listedWarnings, mostWarnings, "warnings"
	if !p.Warning {
		listed, most, kind = &d.listedFaults, mostFaults, "problems"
		d.faults++
	}
	p.File = d.Name
	if *listed > most || slices.Contains(d.Problems, p) {
		return
	}
	*listed++
	if *listed > most {
		p = Problem{File: d.Name, Line: p.Line, Message: "further " + kind + " are not shown", Warning: p.Warning}
	}
	d.Problems = append(d.Problems, p)
}
