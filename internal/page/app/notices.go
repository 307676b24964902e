package app

import (
	"slices"

	"example.com/wgslbench/internal/report"
)

// notice is a message that stays until it is dismissed, or until another has its title.
type notice struct{ Tone, Title, Text string }

// banners is where notices and the problems of files show.
var banners = Target{ID: "banners"}

// notify scrolls to the notice, unless one with its title is there already.
func (a *App) notify(tone, title, text string) {
	title = report.Printable(title)
	if !slices.ContainsFunc(a.notices, func(n notice) bool { return n.Title == title }) {
		a.target = banners
	}
	a.dismiss(title)
	a.notices = append(a.notices, notice{tone, title, report.Printable(text)})
}

func (a *App) dismiss(title string) {
	a.notices = slices.DeleteFunc(a.notices, func(n notice) bool { return n.Title == title })
}
