package app

import (
	"maps"
	"slices"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/page/draft"
	"example.com/wgslbench/internal/page/workspace"
)

// loadedDraft is what a draft's files defined at one moment.
type loadedDraft struct {
	*workspace.Loaded
	draft   *draft.Draft
	files   draft.Files
	kernels []workspace.KernelFolder
	// data has the files that its cases read, by their names in its folder.
	data map[string]workspace.DataFile
}

// loaded is nil until the current draft has been read.
func (s *drafts) loaded() *loadedDraft {
	if s.lastLoaded == nil || s.lastLoaded.draft != s.current() {
		return nil
	}
	return s.lastLoaded
}

// unstored lists the data files that the current draft's cases read, and that it has no room for.
func (s *drafts) unstored() []string {
	l := s.loaded()
	if l == nil {
		return nil
	}
	return lists.Filter(slices.Sorted(maps.Keys(l.data)), func(name string) bool {
		_, stored := l.draft.Data[name]
		return !stored
	})
}

// load reads the draft's files as they are now. Then it calls then, if that is given, under the lock. Without a draft it does nothing.
func (s *drafts) load(then func(*loadedDraft)) {
	if d := s.current(); d != nil {
		s.loadWith(d, d.Files, then)
	}
}

// loadWith reads a draft as if it had these files.
func (s *drafts) loadWith(d *draft.Draft, files draft.Files, then func(*loadedDraft)) {
	before, others := *d, s.files.loaded.URLs
	before.Files = files
	w := before.Workspace(s.files.dropped.Dropped, s.host.URLOf)
	l := &loadedDraft{draft: d, files: files, kernels: w.Kernels}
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
