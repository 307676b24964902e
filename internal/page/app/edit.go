package app

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"example.com/wgslbench/internal/page/draft"
	"example.com/wgslbench/internal/page/query"
	"example.com/wgslbench/internal/page/workspace"
	"example.com/wgslbench/internal/report/view"
	"example.com/wgslbench/internal/text/filekind"
)

// editor is the state of the tab Edit.
type editor struct {
	drafts []*draft.Draft // the one that shows is first
	file   string
	// revision rises when texts change other than by typing, so that the text areas are made anew.
	revision int
	// read is the draft as it was last read.
	read *reading

	starter starter
	// linked is the draft that came in a link, until it is run.
	linked *draft.Draft
	// link is the last that was made, until the draft changes.
	link             string
	adding, deleting bool
	newFile          string

	attempts []*attempt
	shown    *attempt
	table    view.TableOptions
}

// reading is what a draft's files defined at one moment.
type reading struct {
	*workspace.Loaded
	draft     *draft.Draft
	files     draft.Files
	workspace *workspace.Workspace
}

// draft is nil if there is none.
func (e *editor) draft() *draft.Draft {
	if len(e.drafts) == 0 {
		return nil
	}
	return e.drafts[0]
}

// handleEdit acts on the events of the tab Edit, and reports whether e was one.
func (a *App) handleEdit(e Event) bool {
	if a.handleStarter(e) {
		return true
	}
	ed, d := &a.editor, a.editor.draft()
	if d == nil {
		return false
	}
	switch e.Name {
	case "text":
		a.typed(e.Key, e.Value)
	case "file":
		ed.file, ed.adding = e.Value, false
	case "go-to-line":
		a.goToMessage(e.Value)
	case "draft":
		if i := slices.IndexFunc(ed.drafts, func(d *draft.Draft) bool { return d.Name == e.Value }); i >= 0 {
			a.showDraft(ed.drafts[i])
		}
	case "draft-case":
		d.Case = e.Value
		a.saveDraft()
	case "attempt":
		if a.query.View == query.EditView && !ed.starter.open {
			a.attempt()
		}
	case "show-attempt", "restore-attempt":
		a.revisit(e.Value, e.Name == "restore-attempt")
	case "adding-file":
		if ed.adding, ed.newFile = !ed.adding, ""; ed.adding {
			a.target = Target{ID: "new-file", Focus: true}
		}
	case "new-file":
		ed.newFile = e.Value
	case "add-file":
		a.addFile(ed.newFile)
	case "remove-file":
		a.replaceFiles(d.Files.Without(ed.file))
	case "download-draft":
		a.saveAs(d.Name+".zip", d.WriteZip)
	case "share":
		a.share()
	case "deleting-draft":
		ed.deleting = !ed.deleting
	case "delete-draft":
		d.Forget(a.local)
		if ed.drafts, ed.deleting = ed.drafts[1:], false; ed.draft() != nil {
			a.showDraft(ed.draft())
		}
	default:
		return false
	}
	return true
}

// addDraft shows a new draft, under a name that no other has. One with the same files takes its place.
func (a *App) addDraft(d *draft.Draft) *draft.Draft {
	ed := &a.editor
	if i := slices.IndexFunc(ed.drafts, func(other *draft.Draft) bool { return maps.Equal(other.Files, d.Files) }); i >= 0 {
		ed.drafts[i].Case, d = d.Case, ed.drafts[i]
	} else {
		d.Name = a.freeDraftName(d.Name)
	}
	a.showDraft(d)
	return d
}

func (a *App) freeDraftName(wanted string) string {
	name := wanted
	taken := func(d *draft.Draft) bool { return d.Name == name }
	for n := 2; draft.Stored(a.local, name) || slices.ContainsFunc(a.editor.drafts, taken); n++ {
		name = fmt.Sprintf("%s-%d", wanted, n)
	}
	return name
}

func (a *App) showDraft(d *draft.Draft) {
	ed := &a.editor
	ed.drafts = slices.Insert(slices.DeleteFunc(ed.drafts, func(other *draft.Draft) bool { return other == d }), 0, d)
	ed.file, ed.shown, ed.starter.open, ed.deleting = "", nil, false, false
	a.replaceFiles(d.Files)
}

// replaceFiles changes the draft other than by typing.
func (a *App) replaceFiles(files draft.Files) {
	if ed := &a.editor; len(files) > 0 {
		ed.draft().Files, ed.adding = files, false
		ed.revision++
		a.saveDraft()
		a.readDraft(nil)
	}
}

// saveDraft is done by the time that it returns, so that neither a reload nor a stuck shader can lose a key.
func (a *App) saveDraft() {
	const title = "Your edits will not survive a reload."
	d := a.editor.draft()
	if a.editor.link = ""; d.ChangedElsewhere(a.local) {
		old := d.Name
		d.Name = a.freeDraftName(old)
		a.notify("warn", "Another tab has changed "+old+".", "What you have here is kept as "+d.Name+". Reload to see both.")
		a.readDraft(nil)
	}
	if err := d.Save(a.local); err != nil {
		a.notify("bad", title, refusal(err)+" Download the kernel, or delete another.")
	} else {
		a.dismiss(title)
	}
}

// typingPause is how long after a key the manifest and the cases are read again.
const typingPause = 600 * time.Millisecond

func (a *App) typed(file, text string) {
	ed, d := &a.editor, a.editor.draft()
	if _, ok := d.Files[file]; !ok {
		return
	}
	d.Files = d.Files.With(file, text)
	if a.saveDraft(); !filekind.NamedJSON(file) {
		return
	}
	time.AfterFunc(typingPause, func() {
		a.update(func() {
			if ed.draft() == d && d.Files[file] == text {
				a.readDraft(nil)
			}
		})
	})
}

// readDraft reads the draft's files as they are now. Then it calls then, if that is given, under the lock.
func (a *App) readDraft(then func(*reading)) {
	d := a.editor.draft()
	w := d.Workspace()
	r := &reading{draft: d, files: d.Files, workspace: w}
	w.Dropped = a.dropped.Dropped // a copy of a dropped folder can still name its data files
	urls := a.loaded.URLs         // and it can be tried on the user's other cases
	go func() {
		r.Loaded = w.Load(a.host.Fetch)
		maps.Copy(r.URLs, urls)
		a.update(func() {
			if old := a.editor.read; a.editor.draft() == d && (old == nil || old.draft != d || maps.Equal(r.files, d.Files)) {
				a.editor.read = r
			}
			if then != nil {
				then(r)
			}
		})
	}()
}

func (a *App) addFile(name string) {
	const title = "The file cannot be added."
	d := a.editor.draft()
	if err := draft.CheckPath(name); err != nil {
		a.notify("warn", title, err.Error())
		return
	}
	a.dismiss(title)
	a.editor.file, a.target = name, Target{ID: "editing", Focus: true}
	a.replaceFiles(d.Files.With(name, d.Files[name]))
}

func (a *App) share() {
	fragment, err := a.editor.draft().Fragment()
	if err != nil {
		a.notify("warn", "There is no link.", err.Error()+". Download the kernel instead.")
		return
	}
	a.editor.link = a.host.Site() + "?view=" + query.EditView + "#" + fragment
	go a.copy(a.editor.link, false) // it shows, to be copied by hand
}

// openLink shows the kernel in a URL's fragment, if it has one. Nothing runs.
func (a *App) openLink(fragment string) {
	d, err := draft.FromFragment(fragment)
	if err != nil {
		a.notify("bad", "The link's kernel cannot be opened:", err.Error()+".")
	} else if d != nil {
		a.editor.linked, a.query.View = a.addDraft(d), query.EditView
		a.host.SetQuery(a.query.String(), false) // a reload is to show the user's edits, not the link again
	}
}
