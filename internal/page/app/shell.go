package app

import (
	"bytes"
	"io"
	"slices"
	"sync"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/page/query"
	"example.com/wgslbench/internal/page/storage"
	"example.com/wgslbench/internal/report"
)

// shell is what every part of the page shares: the lock, the browser, the URL and the notices.
type shell struct {
	// Changed receives when the page should be rendered again.
	Changed chan struct{}

	host  Host
	local storage.Storage

	mu      sync.Mutex
	query   query.Query
	notices []*notice
	target  Target
	// limit is the most rows that a list shows.
	limit int
	// copied says that the last event put something on the clipboard.
	copied bool
}

// rowsAtOnce keeps a long list quick to render.
const rowsAtOnce = 150

// update changes the state, and asks for it to be shown.
func (s *shell) update(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	select {
	case s.Changed <- struct{}{}:
	default:
	}
}

func (s *shell) changeQuery(change func(*query.Query)) {
	was := s.query
	change(&s.query)
	s.host.SetQuery(s.query.String(), s.query.View != was.View)
	s.limit = rowsAtOnce
}

// setParameter passes over a value that the parameter cannot have, as one that is half typed.
func (s *shell) setParameter(name, value string, on bool) {
	s.changeQuery(func(q *query.Query) { _ = q.Set(name, value, on) })
}

func (s *shell) setView(name string) {
	if name != s.query.View {
		s.setParameter("view", name, true)
	}
}

// copy waits for the clipboard, so it needs a goroutine.
func (s *shell) copy(text string, complain bool) {
	err := s.host.Copy(text)
	s.update(func() {
		s.copied = err == nil
		if err != nil && complain {
			s.notify(warning, "The browser refused to copy.", "Select the text and copy it yourself.")
		}
	})
}

func (s *shell) download(name string, write func(io.Writer) error) {
	var out bytes.Buffer
	if err := write(&out); err != nil {
		s.notify(failure, name+" could not be written.", err.Error())
		return
	}
	s.host.Download(name, out.Bytes())
}

func refusal(err error) string { return "The browser would not store it: " + err.Error() + "." }

// notice is a message that stays until it is dismissed, or until another has its title.
type notice struct {
	Tone        tone
	Title, Text string
	// Undo, if set, takes back what the notice tells of.
	Undo func()
}

// tone is a notice's class in the style sheet.
type tone string

const (
	neutral tone = ""
	warning tone = "warn"
	failure tone = "bad"
)

// banners is where notices and the problems of files show.
var banners = Target{ID: "banners"}

// notify scrolls to the notice, unless one with its title is there already.
func (s *shell) notify(tone tone, title, text string) *notice {
	title = report.Printable(title)
	if _, shows := s.notice(title); !shows {
		s.target = banners
	}
	s.dismiss(title)
	n := &notice{Tone: tone, Title: title, Text: advice(text)}
	s.notices = append(s.notices, n)
	return n
}

func (s *shell) notice(title string) (*notice, bool) {
	return lists.Find(s.notices, func(n *notice) bool { return n.Title == title })
}

func (s *shell) dismiss(title string) {
	s.notices = slices.DeleteFunc(s.notices, func(n *notice) bool { return n.Title == title })
}

func (s *shell) undo(title string) {
	if n, ok := s.notice(title); ok && n.Undo != nil {
		n.Undo()
		s.dismiss(title)
	}
}
