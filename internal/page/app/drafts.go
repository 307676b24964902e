package app

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/page/draft"
	"example.com/wgslbench/internal/page/query"
	"example.com/wgslbench/internal/page/workspace"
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
	// link is the last that was made, until the draft changes.
	link string
	// cursor is where the editor is to put it next.
	cursor cursor
	// starting says that the user is choosing what a new draft starts from.
	starting bool
}

// loadedDraft is what a draft's files defined at one moment.
type loadedDraft struct {
	*workspace.Loaded
	draft   *draft.Draft
	files   draft.Files
	kernels []workspace.KernelFolder
	// data has the files that its cases read, by their names in its folder.
	data map[string]workspace.DataFile
}

func newDrafts(s *shell, files *userFiles) *drafts {
	d := &drafts{shell: s, files: files, list: draft.Load(s.local)}
	if d.current() != nil {
		d.load(nil)
	}
	return d
}

// current is nil if there is none.
func (s *drafts) current() *draft.Draft {
	if len(s.list) == 0 {
		return nil
	}
	return s.list[0]
}

// loaded is nil until the current draft has been read.
func (s *drafts) loaded() *loadedDraft {
	if s.lastLoaded == nil || s.lastLoaded.draft != s.current() {
		return nil
	}
	return s.lastLoaded
}

// add shows a new draft, under a name that no other has. One with the same files takes its place.
func (s *drafts) add(d *draft.Draft) {
	if i := slices.IndexFunc(s.list, func(other *draft.Draft) bool { return maps.Equal(other.Files, d.Files) }); i >= 0 {
		s.list[i].TakeOver(d)
		d = s.list[i]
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
	s.list = slices.Insert(slices.DeleteFunc(s.list, func(other *draft.Draft) bool { return other == d }), 0, d)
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
		return fmt.Errorf("%.80q cannot be a folder's name: use letters, digits, dots and dashes", name)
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
	if d.ChangedElsewhere(s.local) {
		old := d.Name
		d.Name = s.freeName(old)
		s.notify(warning, "Another tab has changed "+old+".", "What you have here is kept as "+d.Name+". Reload to see both.")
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

// load reads the draft's files as they are now. Then it calls then, if that is given, under the lock.
func (s *drafts) load(then func(*loadedDraft)) {
	d := s.current()
	w := d.Workspace(s.files.dropped.Dropped, s.host.URLOf)
	l := &loadedDraft{draft: d, files: d.Files, kernels: w.Kernels}
	before, others := *d, s.files.loaded.URLs
	go func() {
		l.Loaded = w.Load(s.host.Fetch)
		l.data = draft.DataIn(w, l.Loaded)
		small := before.FetchSmall(l.data, s.host.Fetch)
		maps.Copy(l.URLs, others) // it can be tried on the user's other cases
		s.update(func() {
			if d.Keep(small) && s.current() == d {
				s.save()
			}
			if s.current() == d && (s.loaded() == nil || maps.Equal(l.files, d.Files)) {
				s.lastLoaded = l
			}
			if then != nil {
				then(l)
			}
		})
	}()
}

// calls lists the draft's own cases, and the user's and the built-in ones of the built-in operators that it has variants of.
func (s *drafts) calls(l *loadedDraft) (own, others []*op.Call) {
	seen := map[string]bool{}
	for _, call := range l.Calls {
		seen[call.Case.ID()] = true
	}
	for _, call := range slices.Concat(s.files.loaded.Calls, s.files.builtinCalls) {
		name := call.Case.Op
		builtin := s.files.builtin.Find(name) != nil && !l.Library.Hides(name) && !s.files.loaded.Library.Hides(name)
		if builtin && !seen[call.Case.ID()] && len(l.variantsOf(name)) > 0 {
			seen[call.Case.ID()], others = true, append(others, call)
		}
	}
	return l.Calls, others
}

// variantsOf names those that the draft gives an operator.
func (l *loadedDraft) variantsOf(operator string) (names []string) {
	if o := l.Library.Find(operator); o != nil {
		for _, v := range o.Variants {
			if v.Folder != "" {
				names = append(names, v.Name)
			}
		}
	}
	return names
}

// chosenCalls gives the cases that the draft is tried on, and the item of the menu that stands for them.
func (s *drafts) chosenCalls(l *loadedDraft) ([]*op.Call, string) {
	own, others := s.calls(l)
	if l.draft.Case == draft.AllCases && len(own) > 1 {
		return own, draft.AllCases
	}
	all := slices.Concat(own, others)
	if len(all) == 0 {
		return nil, ""
	}
	i := max(slices.IndexFunc(all, func(call *op.Call) bool { return call.Case.ID() == l.draft.Case }), 0)
	return all[i : i+1], all[i].Case.ID()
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

func (s *drafts) share() {
	fragment, err := s.current().Fragment()
	if err != nil {
		s.notify(warning, "There is no link.", err.Error()+". Download the kernel instead.")
		return
	}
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
