package wgsl

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/wgsl/scalar"
	"example.com/wgslbench/internal/wgsl/syntax"
	"example.com/wgslbench/internal/wgsl/types"
)

// MaxIncludes is how deep includes may nest.
const MaxIncludes = 8

const (
	maxIncluded   = 4096 // files, each counted as often as it is included
	maxMacroDepth = 256
	maxWork       = 2 * MaxBytes
)

// Preprocess follows the directives of C's preprocessor, for macros without parameters.
// Defines has the macros to begin with. Include reads a file that the file `from` names.
func Preprocess(s Source, defines map[string]string, include func(from, name string) (Source, error)) (Source, error) {
	if len(defines) == 0 && !strings.Contains(s.Code, "#") {
		return s, nil
	}
	p := preprocessor{macros: map[string]string{}, include: include}
	maps.Copy(p.macros, defines)
	err := p.file(s)
	return p.out.source(), err
}

type preprocessor struct {
	macros  map[string]string
	include func(from, name string) (Source, error)
	out     writer
	depth   int
	// included and work, the bytes read so far, stop macros and includes that multiply.
	included, work int
}

// conditional is an #if whose #endif is yet to come.
type conditional struct {
	at Origin
	// settled says that no later branch can be taken.
	active, settled, hadElse bool
}

type conditionals []conditional

func (open conditionals) active() bool { return len(open) == 0 || open[len(open)-1].active }

var errTooLarge = fmt.Errorf("macros and includes make more than the limit of %d MiB, or macros nest deeper than %d", MaxBytes>>20, maxMacroDepth)

func (p *preprocessor) file(s Source) error {
	var open conditionals
	p.work += len(s.Code)
	if p.work > maxWork {
		return s.origin(1).errorf("%v", errTooLarge)
	}
	for rest := cursor(syntax.Scan(s.Code)); len(rest) > 0; {
		at, line := s.origin(rest[0].Line), takeLine(&rest)
		var err error
		switch {
		case !line.accept("#"):
			if open.active() {
				p.out.write(p.expand(line, nil), at)
			}
		case open.active() && line.accept("include"):
			if err := p.includeFile(at, line); err != nil {
				return err
			}
		default:
			err = p.directive(at, joinContinued(line, &rest), &open)
		}
		if p.work > maxWork || p.out.code.Len() > MaxBytes {
			err = errTooLarge
		}
		if err != nil {
			return at.errorf("%v", err)
		}
	}
	if len(open) > 0 {
		return open[len(open)-1].at.errorf("this conditional has no #endif")
	}
	return nil
}

func takeLine(rest *cursor) cursor {
	n := slices.IndexFunc(*rest, func(t syntax.Token) bool { return strings.HasSuffix(t.Text, "\n") }) + 1
	if n == 0 {
		n = len(*rest)
	}
	line := (*rest)[:n:n]
	*rest = (*rest)[n:]
	return line
}

// joinContinued gives a directive without its comments, and with the lines that backslashes add to it.
func joinContinued(line cursor, rest *cursor) cursor {
	var text strings.Builder
	for ; ; line = takeLine(rest) {
		code := lists.Except(line, func(t syntax.Token) bool { return t.Kind == syntax.Comment })
		part, goesOn := strings.CutSuffix(code.String(), `\`)
		text.WriteString(part + " ")
		if !goesOn {
			return syntax.Scan(text.String())
		}
	}
}

func (p *preprocessor) includeFile(at Origin, line cursor) error {
	quoted := joinContinued(line, new(cursor)).String()
	name := strings.Trim(quoted, `"<>`)
	if name == "" || name == quoted {
		return at.errorf(`#include needs a file name in quotes`)
	}
	p.depth++
	defer func() { p.depth-- }()
	p.included++
	switch {
	case p.depth > MaxIncludes:
		return at.errorf("includes nest deeper than %d", MaxIncludes)
	case p.included > maxIncluded:
		return at.errorf("a shader may include files at most %d times", maxIncluded)
	}
	included, err := p.include(at.File, name)
	if err != nil {
		return at.errorf("%v", err)
	}
	err = p.file(included)
	p.out.endLine(at)
	return err
}

func (p *preprocessor) directive(at Origin, line cursor, open *conditionals) error {
	switch name := line.take().Text; name {
	case "if", "ifdef", "ifndef":
		*open = append(*open, conditional{at: at, settled: !open.active()})
		return p.enter(&(*open)[len(*open)-1], name, line)
	case "elif", "else", "endif":
		last := len(*open) - 1
		switch {
		case last < 0:
			return fmt.Errorf("#%s without #if", name)
		case name == "endif":
			*open = (*open)[:last]
			return nil
		case (*open)[last].hadElse:
			return fmt.Errorf("#%s after #else", name)
		}
		return p.enter(&(*open)[last], name, line)
	default:
		if !open.active() {
			return nil
		}
		return p.command(name, line)
	}
}

// enter decides whether a branch is taken.
func (p *preprocessor) enter(c *conditional, directive string, line cursor) (err error) {
	c.active, c.hadElse = false, directive == "else"
	switch {
	case c.settled:
		return nil
	case directive == "else":
		c.active = true
	case directive == "if" || directive == "elif":
		c.active, err = p.holds(line)
	case line.peek().Kind != syntax.Name:
		return fmt.Errorf("#%s needs a name", directive)
	default:
		_, defined := p.macros[line.peek().Text]
		c.active = defined == (directive == "ifdef")
	}
	c.settled = c.active
	return err
}

func (p *preprocessor) command(directive string, line cursor) error {
	if directive == "error" {
		return errors.New("#error " + line.String())
	}
	switch name := line.take(); {
	case directive != "define" && directive != "undef":
		return fmt.Errorf("unknown directive #%s", directive)
	case name.Kind != syntax.Name:
		return fmt.Errorf("#%s needs a name", directive)
	case directive == "undef":
		delete(p.macros, name.Text)
	case len(line) > 0 && line[0].Text == "(":
		return fmt.Errorf("the macro %s has parameters, which are not supported", name.Text)
	default:
		p.macros[name.Text] = line.String()
	}
	return nil
}

// holds evaluates a condition. As in C, a name that is no macro is 0.
func (p *preprocessor) holds(line cursor) (bool, error) {
	var text strings.Builder
	for c := line; !c.done(); text.WriteByte(' ') {
		t := c.take()
		if t.Text == "defined" {
			bracketed := c.accept("(")
			_, defined := p.macros[c.take().Text]
			t.Text = fmt.Sprint(defined)
			if bracketed {
				c.accept(")")
			}
		}
		if body, ok := p.macros[t.Text]; ok && body == "" {
			t.Text = "1"
		}
		text.WriteString(p.expand(cursor{t}, nil))
	}
	truth, known := holds(syntax.Scan(text.String()), types.NewChecker(&syntax.File{}, types.Config{Given: zeroUnlessBuiltIn, Loose: true}).Scope())
	if !known {
		return false, fmt.Errorf("cannot work out the condition %q", line)
	}
	return truth, nil
}

func zeroUnlessBuiltIn(name string) *types.Expr {
	if types.IsPredeclared(name) {
		return nil
	}
	return types.Number(scalar.AbstractInt, 0)
}

// expand replaces macros, and then those in their replacements. A macro within itself stays as it is.
func (p *preprocessor) expand(tokens cursor, within []string) string {
	var out strings.Builder
	for _, t := range tokens {
		if body, ok := p.macros[t.Text]; ok && t.Kind == syntax.Name && !slices.Contains(within, t.Text) && p.work <= maxWork {
			p.work += len(body) + len(within) + 1
			if len(within) > maxMacroDepth {
				p.work += maxWork
			}
			t.Text = p.expand(syntax.Scan(body), append(within, t.Text))
		}
		out.WriteString(t.Text)
	}
	return out.String()
}
