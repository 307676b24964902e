package app

import (
	"path"
	"slices"
	"strings"

	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/kernel/scaffold"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/page/draft"
	"example.com/wgslbench/internal/report/view"
	"example.com/wgslbench/internal/result"
)

// guesses look after a draft that began as a pasted shader, whose manifest and cases rest on answers to questions.
type guesses struct {
	*drafts
	// made and questions are those of the paste source. made has no shader.
	source    *scaffold.Paste
	made      draft.Files
	questions []scaffold.Question
}

func (g *guesses) makeFiles(p *scaffold.Paste) {
	if p == g.source {
		return
	}
	files, questions, _ := p.Files(g.files.builtin) // a paste that gives no files has no questions
	g.source, g.questions = p, questions
	g.made = draft.New("", files).Files.Without(scaffold.PastedShader).Without(scaffold.UnchangedShader)
}

// recall knows a paste by its files, which are all that a link, a download or an earlier version keeps of it.
func (g *guesses) recall() {
	d := g.current()
	code, hasReference := d.Files[scaffold.UnchangedShader]
	if _, hasShader := d.Files[scaffold.PastedShader]; d.Paste == nil && hasShader && hasReference {
		d.Paste = &scaffold.Paste{Code: code, Folder: d.Name}
	}
}

// open gives the current draft's questions. There are none once its manifest or cases have been edited, since answers would undo that.
func (g *guesses) open() []scaffold.Question {
	d := g.current()
	if d.Paste == nil {
		return nil
	}
	g.makeFiles(d.Paste)
	for name, text := range g.made {
		if d.Files[name] != text {
			return nil
		}
	}
	return g.questions
}

func (g *guesses) answer(question, value string) {
	if g.open() == nil {
		return
	}
	p := *g.current().Paste
	p.Answers = lists.Union(p.Answers, map[string]string{question: value})
	g.replacePaste(&p, g.current().Files)
}

// replacePaste also makes the manifest and the cases anew, unless they have been edited.
func (g *guesses) replacePaste(p *scaffold.Paste, files draft.Files) {
	if g.open() != nil {
		g.makeFiles(p)
		files = lists.Union(files, g.made)
	}
	g.current().Paste = p
	g.replaceFiles(files)
}

// editsPaste reports whether an attempt with the current draft set an edit against the pasted shader.
func (g *guesses) editsPaste(at *attempt) bool {
	d := g.current()
	return at.draft == d && d.Paste != nil && d.Files[scaffold.UnchangedShader] == d.Paste.Code && at.files[scaffold.PastedShader] != d.Paste.Code
}

// didNotCompile reports whether an attempt shows that of the pasted shader.
func (g *guesses) didNotCompile(at *attempt) bool {
	// A typo in a declaration can keep the shader from the compiler. Then the front end must have found one.
	unrun := at.results == nil && at.verdict.Status == result.Error && g.open() != nil || at.plainIs(result.Error)
	return at.hasCause(result.ReferenceNotCompiled) || unrun && g.current().Paste.Refused()
}

// adopt takes an attempt's shader for the pasted one, so that a mistake is mended in one file.
func (g *guesses) adopt(at *attempt, fault string) {
	p := *g.current().Paste
	p.Code = at.files[scaffold.PastedShader]
	g.replacePaste(&p, g.current().Files.With(scaffold.UnchangedShader, p.Code))
	g.notify(neutral, at.draft.Name+" "+fault+" as you pasted it.", "Later changes are checked against it as you have mended it.")
}

// blame rewords an attempt that did not pass although the shader was not changed, and reports whether it did.
func (g *guesses) blame(at *attempt) bool {
	p := at.paste
	if p == nil || at.results == nil || at.verdict.Status == result.Pass || !at.results.File.Complete {
		return false
	}
	code := at.files[scaffold.PastedShader]
	unchanged := code == p.Code || code == at.files[scaffold.UnchangedShader]
	if unchanged { // the reference is then the same text, and not the file to mend
		at.verdict.Reason = strings.ReplaceAll(at.verdict.Reason, scaffold.UnchangedShader, scaffold.PastedShader)
	}
	ownFault := at.hasCause(result.NotCompiled, result.ReferenceNotCompiled, result.Unfit) || at.hasOwnHazard()
	if ownFault || !unchanged && !at.hasCause(result.ReferenceWrong) {
		return false
	}
	reason := "The shader as you pasted it does not pass, so a guess about its data is the likely cause."
	if at.draft == g.current() && g.open() == nil {
		reason += " The guesses are in manifest.json and cases.json."
	}
	at.verdict = view.Attempt{Status: result.Skip, Word: "Check the guesses", Reason: reason + "\n" + at.verdict.Reason}
	return true
}

func (at *attempt) has(is func(result.Entry) bool) bool {
	return at.results != nil && slices.ContainsFunc(at.results.File.Results, is)
}

func (at *attempt) plainIs(status result.Status) bool {
	return at.has(func(e result.Entry) bool { return e.Variant == manifest.Plain && e.Status == status })
}

func (at *attempt) referenceFailed() bool {
	return (at.plainIs(result.Fail) || at.hasCause(result.ReferenceWrong)) && at.results.File.Complete
}

// hasOwnHazard reports a grave hazard in the shader that no size or count of workgroups is likely to have caused:
// a race between two lines within a workgroup, or a reliance on the subgroup's size.
func (at *attempt) hasOwnHazard() bool {
	return at.has(func(e result.Entry) bool {
		return slices.ContainsFunc(e.Hazards, func(h result.Hazard) bool {
			ownRace := h.OtherLine != 0 && h.OtherLine != h.Line && !h.AcrossWorkgroups
			return !h.Warning && path.Base(h.File) == scaffold.PastedShader && (ownRace || h.Kind == "subgroup")
		})
	})
}

func (at *attempt) hasCause(kinds ...result.CauseKind) bool {
	return at.has(func(e result.Entry) bool { return slices.ContainsFunc(kinds, e.Cause.OfKind) })
}
