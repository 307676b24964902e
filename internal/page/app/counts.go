package app

import (
	"context"
	"maps"
	"slices"

	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/page/draft"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/run/profile"
	"example.com/wgslbench/internal/run/runner"
)

// counts has the interpreter count the work of each line of a draft.
type counts struct {
	*drafts
	driver *driver

	// The messages hold for these files and this case.
	countedFiles draft.Files
	countedCase  string
	messages     []message
}

// shown is nil unless the draft is as it was when it was counted.
func (c *counts) shown() []message {
	if d := c.current(); d.Case != c.countedCase || !maps.Equal(d.Files, c.countedFiles) {
		return nil
	}
	return c.messages
}

func (c *counts) toggle() {
	if c.shown() != nil {
		c.messages = nil
		return
	}
	c.load(c.start)
}

func (c *counts) start(l *loadedDraft) {
	const refused = "There are no counts."
	c.dismiss(refused)
	calls, _ := c.chosenCalls(l)
	if l.Problems.Err() != nil || len(calls) == 0 {
		c.notify(warning, refused, "They need a manifest and a case without an error.")
		return
	}
	if !c.driver.idle(c.toggle) {
		return
	}
	t, caseID := &task{loaded: l.Loaded, options: c.driver.draftOptions(), end: func() {}}, l.draft.Case
	c.driver.launch(t, func(ctx context.Context, s *runner.Session) error {
		c.update(func() { t.Doing = "Counting on the interpreter" })
		answer, err := c.count(ctx, s, l, calls[0])
		c.update(func() {
			if answer.Error != "" {
				c.notify(warning, refused, answer.Error)
			} else if err == nil {
				c.countedFiles, c.countedCase, c.messages = l.files, caseID, countMessages(answer, l)
				c.reveal()
			}
		})
		return err
	})
}

// reveal brings counts into view, turning to the file with most of them if the open one has none.
func (c *counts) reveal() {
	d, lines := c.current(), map[string]int{}
	if d == nil || c.shown() == nil {
		return
	}
	for _, m := range c.messages {
		lines[m.File]++
	}
	if lines[d.Shown] == 0 {
		d.Shown = slices.MaxFunc(d.Files.Names(), func(x, y string) int { return lines[x] - lines[y] })
	}
	c.cursor.Reveal = true
}

// count takes the draft's first variant that can run the call. It fails only if the engine did not answer.
func (c *counts) count(ctx context.Context, s *runner.Session, l *loadedDraft, call *op.Call) (profile.Answer, error) {
	device := s.File.Environment.Info
	options := runner.Survey(l.Library.Find(call.Case.Op), call, device)
	i := slices.IndexFunc(options, func(o runner.Option) bool { return o.Variant.Folder != "" && !plan.IsUnfit(o.Err) })
	if i < 0 {
		return profile.Answer{Error: "None of the kernel's variants can run this case here."}, nil
	}
	built, err := plan.Build(options[i].Request)
	if err != nil {
		return profile.Answer{Error: err.Error()}, nil
	}
	request := &profile.Request{Call: call, Plan: built, Device: device, URLs: l.URLs}
	for _, step := range built.AllSteps() {
		request.Origins = append(request.Origins, step.Origins)
	}
	return c.host.Count(ctx, request)
}

// countMessages has each line's counts, and what stands out as warnings.
func countMessages(answer profile.Answer, l *loadedDraft) []message {
	list := []message{}
	for i, line := range answer.Lines {
		m := messageAt(line.File, line.Line, report.LineCounts(&answer.Lines[i]), l.draft.Name, l.files)
		m.Kind = countsKind
		if m.File != "" && m.Text != "" {
			list = append(list, m)
		}
	}
	for _, fact := range answer.Facts {
		m := messageAt(fact.At.File, fact.At.Line, report.ProfileFact(fact), l.draft.Name, l.files)
		m.Kind = warningKind
		list = append(list, m)
	}
	return list
}
