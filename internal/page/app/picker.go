package app

import (
	"slices"

	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/page/query"
	"example.com/wgslbench/internal/page/workspace"
	"example.com/wgslbench/internal/result"
)

// picker applies the URL to the cases.
type picker struct {
	*shell
	files  *userFiles
	driver *driver

	// last was made from source.
	last   *selection
	source selectionSource
}

type selectionSource struct {
	query    string
	loaded   *workspace.Loaded
	software bool
}

type selection struct {
	builtin                      bool
	all, listed, selected, quick []*op.Call
	command                      string
	// gone are the ticked cases that do not exist.
	gone []string
	// filterErr says why the text filter is of no use.
	filterErr error
}

func (p *picker) selection() *selection {
	q, loaded := p.query, p.files.loaded
	source := selectionSource{q.String(), loaded, p.driver.ready() && p.driver.environment.Software}
	if source == p.source {
		return p.last
	}
	s := &selection{builtin: q.Builtin || !loaded.GivesCases, all: loaded.Calls}
	if s.builtin {
		s.all = lists.Except(p.files.builtinCalls, func(call *op.Call) bool { return loaded.Library.Hides(call.Case.Op) })
	}
	s.listed, s.filterErr = q.Listed(s.all)
	s.selected, s.quick, s.gone = q.Selected(s.all, s.listed), query.Quick(s.all, source.software), q.Gone(s.all)
	if len(s.selected) > 0 {
		w, models := p.files.all(), suite.BuiltinModelNames()
		if !s.builtin {
			models = w.ModelNames()
		}
		s.command = q.Command(slices.Concat(s.all, models), s.selected, w.Arguments(!s.builtin))
	}
	p.last, p.source = s, source
	return s
}

// deliberate reports whether the user has given or chosen the cases.
func (p *picker) deliberate() bool { return !p.selection().builtin || p.query.Narrowed() }

// unfit says why the device cannot run a call, if it cannot.
func (p *picker) unfit(call *op.Call) string {
	if !p.driver.ready() {
		return ""
	}
	info := p.driver.environment.Info
	if p.query.Limits == result.DefaultLimits {
		info = device.Baseline()
	}
	if err := plan.Fits(call, info); err != nil {
		return advice(err.Error())
	}
	return ""
}
