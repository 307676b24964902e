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
	// source is that line as it then was.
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
		return message{File: name, Line: line, Text: advice(text), Kind: errorKind, source: lineOf(code, line)}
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

func lineOf(code string, number int) string {
	if lines := strings.Split(code, "\n"); number >= 1 && number <= len(lines) {
		return lines[number-1]
	}
	return ""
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
// which may be nil. One whose line has moved or changed is left out.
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
	return slices.DeleteFunc(list, func(m message) bool { return m.File != "" && lineOf(d.Files[m.File], m.Line) != m.source })
}
