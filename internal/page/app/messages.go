package app

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/wgslbench/internal/kernel/scaffold"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/page/draft"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/result"
)

// message is what a compiler or a reader says of a line of a draft. File is empty if it is about none.
type message struct {
	File string      `json:"-"`
	Line int         `json:"line"`
	Text string      `json:"text"`
	Kind messageKind `json:"kind"`
	// source is the file as it then was.
	source string
}

// messageKind is a message's class in the style sheet.
type messageKind string

const (
	errorKind   messageKind = "error"
	warningKind messageKind = "warning"
	countsKind  messageKind = "counts"
)

func severity(warning bool) messageKind {
	if warning {
		return warningKind
	}
	return errorKind
}

// messageAt takes a path that may begin with the draft's folder.
func messageAt(file string, line int, text, dir string, files draft.Files) message {
	name := strings.TrimPrefix(file, dir+"/")
	text = strings.ReplaceAll(text, dir+"/", "")
	if name == scaffold.UnchangedShader && files[name] == files[scaffold.PastedShader] {
		name = scaffold.PastedShader // which is the one to mend
	}
	if code, ok := files[name]; ok && line > 0 {
		return message{File: name, Line: line, Text: advice(text), Kind: errorKind, source: code}
	}
	return message{Text: advice(text), Kind: errorKind}
}

var place = regexp.MustCompile(`([^\s:]+):(\d+)(?::\d+)?: `)

// locate takes the last place in a text that is in one of the files, since an included file's follows that of the file that includes it.
func locate(text, dir string, files draft.Files) message {
	for _, m := range slices.Backward(place.FindAllStringSubmatchIndex(text, -1)) {
		line, _ := strconv.Atoi(text[m[4]:m[5]]) // they are digits
		if found := messageAt(text[m[2]:m[3]], line, text[m[1]:], dir, files); found.File != "" {
			return found
		}
	}
	return message{Text: advice(text), Kind: errorKind}
}

// movedLine gives the number that a line has after an edit, or 0 if it was changed by more than its indentation.
func movedLine(number int, before, after string) int {
	old, now := lists.Map(strings.Split(before, "\n"), strings.TrimSpace), lists.Map(strings.Split(after, "\n"), strings.TrimSpace)
	line := min(number, len(old)) - 1
	start, oldEnd, end := 0, len(old), len(now) // what lies between these was edited
	for start < min(oldEnd, end) && old[start] == now[start] {
		start++
	}
	for start < min(oldEnd, end) && old[oldEnd-1] == now[end-1] {
		oldEnd, end = oldEnd-1, end-1
	}
	if line < start {
		return number
	}
	if line >= oldEnd {
		return number + end - oldEnd
	}
	// Between two edits, lines with the same text are told apart by their order.
	alike := func(lines []string) []int {
		return lists.Filter(lists.Indices(len(lines)), func(i int) bool { return lines[i] == old[line] })
	}
	was, is := alike(old[start:oldEnd]), alike(now[start:end])
	if len(was) != len(is) {
		return 0
	}
	return start + is[slices.Index(was, line-start)] + 1
}

// messagesIn gives what a run says of the lines of a draft's files.
func messagesIn(f *result.File, dir string, files draft.Files) (list []message) {
	earlier := 0 // messages of other entries, which would say much the same of a line
	add := func(m message) {
		samePlace := func(other message) bool { return other.File == m.File && other.Line == m.Line && other.Kind == m.Kind }
		if m.File != "" && !slices.Contains(list, m) && !slices.ContainsFunc(list[:earlier], samePlace) {
			list = append(list, m)
		}
	}
	for i := range f.Results {
		earlier = len(list)
		for _, h := range f.Results[i].Hazards {
			here := messageAt(h.File, h.Line, h.Kind+": "+h.Message, dir, files)
			other := messageAt(h.OtherFile, h.OtherLine, fmt.Sprintf("%s: with %s:%d", h.Kind, path.Base(cmp.Or(here.File, h.File)), h.Line), dir, files)
			here.Kind, other.Kind = severity(h.Warning), severity(h.Warning)
			add(here)
			if other.File != here.File || other.Line != here.Line {
				add(other)
			}
		}
		cause := f.Results[i].Cause
		if cause == nil {
			continue
		}
		for _, m := range cause.Messages {
			add(messageAt(m.File, m.Line, m.Text, dir, files))
		}
		for line := range strings.SplitSeq(cause.Detail, "\n") { // a mistake in a template
			add(locate(line, dir, files))
		}
	}
	return list
}

// currentMessages gives those of a draft's last reading and of an attempt, either of
// which may be nil. Each follows its line, and is left out once that has changed.
func currentMessages(d *draft.Draft, l *loadedDraft, at *attempt) (list []message) {
	if l != nil {
		for _, p := range l.Problems {
			m := locate(p.String(), d.Name, l.files)
			m.Kind = severity(p.Warning)
			if m.File != "" {
				m.Text = strings.TrimPrefix(m.Text, report.Printable(p.Subject)+": ") // the line says which
			}
			list = append(list, m)
		}
	}
	if at != nil {
		list = append(list, at.messages...)
	}
	for i, m := range list {
		if text := d.Files[m.File]; text != m.source {
			list[i].Line = movedLine(m.Line, m.source, text)
		}
	}
	return slices.DeleteFunc(list, func(m message) bool { return m.File != "" && m.Line == 0 })
}
