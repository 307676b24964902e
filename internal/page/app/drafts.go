package app

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/page/draft"
	"example.com/wgslbench/internal/page/query"
	"example.com/wgslbench/internal/text/filekind"
)

// drafts are the kernels that the user edits. Each change is stored at once.
type drafts struct {
	*shell
	files *userFiles

	list       []*draft.Draft // the current one is first
	lastLoaded *loadedDraft
	// linked is the draft that came in a link, until it is run.
	linked *draft.Draft
	// link is the last that was made, until the draft changes. linkLacks are the data files that it has no room for.
	link      string
	linkLacks []string
	// cursor is where the editor is to put it next.
	cursor cursor
	// starting says that the user is choosing what a new draft starts from.
	starting bool
}

func newDrafts(s *shell, files *userFiles) *drafts {
	d := &drafts{shell: s, files: files, list: draft.Load(s.local)}
	d.load(nil)
	return d
}

// current is nil if there is none.
func (s *drafts) current() *draft.Draft {
	if len(s.list) == 0 {
		return nil
	}
	return s.list[0]
}

// begin opens a new draft in the editor, or says why there is none.
func (s *drafts) begin(d *draft.Draft, err error) {
	const title = "The kernel cannot be started:"
	s.dismiss(title)
	if err != nil {
		s.notify(failure, title, err.Error()+".")
		return
	}
	s.add(d)
	s.setView(query.EditView)
	s.focusEditor(0)
}

// add shows a new draft, under a name that no other has. One with the same files takes its place.
func (s *drafts) add(d *draft.Draft) {
	if same, ok := lists.Find(s.list, func(other *draft.Draft) bool { return maps.Equal(other.Files, d.Files) }); ok {
		same.TakeOver(d)
		d = same
	} else {
		d.Name = s.freeName(d.Name)
	}
	s.show(d)
}

func (s *drafts) taken(name string) bool {
	return draft.Stored(s.local, name) || slices.ContainsFunc(s.list, func(d *draft.Draft) bool { return d.Name == name })
}

func (s *drafts) freeName(wanted string) string {
	name := wanted
	for n := 2; s.taken(name); n++ {
		name = fmt.Sprintf("%s-%d", wanted, n)
	}
	return name
}

func (s *drafts) show(d *draft.Draft) {
	s.list = lists.Distinct([]*draft.Draft{d}, s.list)
	s.starting = false
	s.replaceFiles(d.Files)
}

// rename keeps the old name if the new one cannot be stored.
func (s *drafts) rename(name string) error {
	d := s.current()
	switch {
	case name == d.Name:
		return nil
	case name != draft.FolderName(name):
		return fmt.Errorf("%.80q cannot be a folder's name: use up to %d of A to Z and digits, with dots and dashes between them", name, draft.MaxNameLength)
	case s.taken(name):
		return fmt.Errorf("there is a kernel called %s already", name)
	}
	s.save()
	err := d.Rename(s.local, name)
	s.load(nil)
	return err
}

func (s *drafts) deleteCurrent() {
	s.current().Forget(s.local)
	s.list = s.list[1:]
	if s.current() != nil {
		s.show(s.current())
	}
}

// replaceFiles changes the draft other than by typing.
func (s *drafts) replaceFiles(files draft.Files) {
	if len(files) > 0 {
		s.current().Files = files
		s.save()
		s.load(nil)
	}
}

// save is done by the time that it returns, so that neither a reload nor a stuck shader can lose a key.
func (s *drafts) save() {
	const title = "Your edits will not survive a reload."
	d := s.current()
	s.link = ""
	changed, conflict := d.CatchUp(s.local)
	if conflict {
		old := d.Name
		d.Name = s.freeName(old)
		s.notify(warning, "Another tab has changed "+old+".", "What you have here is kept as "+d.Name+". Reload to see both.")
	}
	if changed {
		s.load(nil)
	}
	if err := d.Save(s.local); err != nil {
		s.notify(failure, title, refusal(err)+" Download the kernel, or delete another.")
	} else {
		s.dismiss(title)
	}
}

// typingPause is how long after a key the manifest and the cases are read again.
const typingPause = 600 * time.Millisecond

func (s *drafts) typed(file, text string) {
	d := s.current()
	if _, ok := d.Files[file]; !ok {
		return
	}
	d.Files = d.Files.With(file, text)
	s.save()
	if !filekind.NamedJSON(file) {
		return
	}
	time.AfterFunc(typingPause, func() {
		s.update(func() {
			if s.current() == d && d.Files[file] == text {
				s.load(nil)
			}
		})
	})
}

// downloadZip takes in the data files that the cases read.
func (s *drafts) downloadZip() {
	s.load(func(l *loadedDraft) {
		d := *l.draft
		go func() {
			archive, err := d.Zip(l.data, s.host.Fetch)
			s.update(func() {
				if err != nil {
					s.notify(failure, d.Name+".zip could not be written.", err.Error())
				} else {
					s.host.Download(d.Name+".zip", archive)
				}
			})
		}()
	})
}

// share leaves out the data files if they do not fit.
func (s *drafts) share() {
	sent, lacking := *s.current(), s.unstored()
	fragment, err := sent.Fragment()
	if err != nil {
		lacking, sent.Data = append(slices.Sorted(maps.Keys(sent.Data)), lacking...), nil
		fragment, err = sent.Fragment()
	}
	if err != nil {
		s.notify(warning, "There is no link.", err.Error()+". Download the kernel instead.")
		return
	}
	s.linkLacks = lacking
	s.link = s.host.Site() + "?view=" + query.EditView + "#" + fragment
	go s.copy(s.link, false) // it shows, to be copied by hand
}

// openLink shows the kernel in a URL's fragment, if it has one. Nothing runs.
func (s *drafts) openLink(fragment string) {
	d, err := draft.FromFragment(fragment)
	if err != nil {
		s.notify(failure, "The link's kernel cannot be opened:", err.Error()+".")
	} else if d != nil {
		s.add(d)
		s.linked, s.query.View = s.current(), query.EditView
		s.host.SetQuery(s.query.String(), false) // a reload is to show the user's edits, not the link again
	}
}
