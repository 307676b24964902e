package app

import (
	"fmt"
	"strings"

	"example.com/wgslbench/internal/lists"
)

// Sheet is the file that the editor shows. It goes to web/editor as JSON.
type Sheet struct {
	// Key tells the file from those of other drafts, and outlasts a new name for the draft. Typed text comes back with it.
	Key      string    `json:"key"`
	File     string    `json:"file"`
	Text     string    `json:"text"`
	Messages []message `json:"messages"`
	cursor
}

// cursor is what the editor is to do once.
type cursor struct {
	Focus bool `json:"focus"`
	// Line is where the cursor goes, unless it is 0.
	Line   int  `json:"line"`
	Search bool `json:"search"`
	// Reveal scrolls to the first message, unless one is in view.
	Reveal bool `json:"reveal"`
}

func (s *drafts) focusEditor(line int) {
	s.cursor, s.target = cursor{Focus: true, Line: line}, Target{ID: "editing", Focus: true}
}

func (s *drafts) search() {
	s.focusEditor(0)
	s.cursor.Search = true
}

func (t *editTab) keyOf(file string) string { return fmt.Sprint(t.numbers[t.current()], ":", file) }

// takeText passes over a key that was typed into another draft, just before the editor turned from it.
func (t *editTab) takeText(key, text string) {
	if file, ok := strings.CutPrefix(key, t.keyOf("")); ok {
		t.typed(file, text)
	}
}

func (t *editTab) sheet(messages []message) *Sheet {
	d := t.current()
	here := lists.Filter(messages, func(m message) bool { return m.File == d.Shown })
	s := &Sheet{Key: t.keyOf(d.Shown), File: d.Shown, Text: d.Files[d.Shown], Messages: here, cursor: t.cursor}
	t.cursor = cursor{}
	return s
}

// fileTabs count each file's errors.
func (t *editTab) fileTabs(messages []message) (tabs []option) {
	for _, name := range t.current().Files.Names() {
		tab := named(name, name == t.current().Shown)
		tab.Count = len(lists.Filter(messages, func(m message) bool { return m.File == name && m.Kind == errorKind }))
		tabs = append(tabs, tab)
	}
	return tabs
}
