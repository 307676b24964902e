package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/wgslbench/headless/internal/browser"
	"example.com/wgslbench/internal/engine/timing"
	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/run/runner"
)

func (a *app) doctorCommand() *cobra.Command {
	var f deviceFlags
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Show the browsers found, and what their adapters offer",
		Long: `Show the browsers found, their adapters, features, limits and timers, and what to do
if only software is offered. The exit status is 3 if no browser has WebGPU.`,
		Example: `  wgslbench doctor
  wgslbench doctor --browser firefox --browser-log -`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.doctor(cmd.Context(), &f) },
	}
	f.registerBrowser(cmd, browser.Chrome+","+browser.Firefox)
	return cmd
}

func (a *app) doctor(ctx context.Context, f *deviceFlags) error {
	browsers, err := f.browsers()
	if err != nil {
		return err
	}
	if err := a.startServer(ctx, 0); err != nil {
		return err
	}
	usable := false
	for i, b := range browsers {
		text, ok := a.examine(ctx, f, b)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		usable = usable || ok
		a.gap(i)
		if err := a.print(text); err != nil {
			return err
		}
	}
	if !usable {
		return exitError{statusNoDevice, errors.New("no browser offers WebGPU")}
	}
	return nil
}

// findings is a browser's page of the doctor's report.
type findings struct{ strings.Builder }

func (d *findings) add(name, text string) {
	const column = 12
	if text != "" {
		fmt.Fprintf(&d.Builder, "  %-*s%s", column-2, name, report.Wrap(strings.Repeat(" ", column), text)[column:])
	}
}

func (a *app) examine(ctx context.Context, f *deviceFlags, b browser.Config) (text string, usable bool) {
	d := &findings{}
	d.WriteString(report.Wrap("", b.Name))
	if b.Remote.URL == "" {
		path, err := b.Find()
		if err != nil {
			d.add("problem", err.Error())
			return d.String(), false
		}
		d.add("program", path)
	}
	defer a.endBrowsers()
	s, err := a.openDevice(ctx, f, b, nil, runner.Options{Settings: result.Settings{Timed: true}})
	if err != nil {
		d.add("problem", err.Error())
	} else {
		d.describe(&s.File.Environment)
	}
	if b.Remote.URL == "" && (err != nil || s.File.Environment.Software) {
		d.add("advice", strings.Join(browser.Advice(b.Kind, err == nil), "\n"))
	}
	return d.String(), err == nil
}

func (d *findings) describe(env *result.Environment) {
	d.add("version", env.Browser)
	if env.Software {
		d.add("adapter", env.Adapter+" (software, not a GPU)")
	} else {
		d.add("adapter", env.Adapter+" (hardware)")
	}
	d.add("vendor", strings.TrimSpace(env.Vendor+" "+env.Architecture))
	d.add("driver", strings.TrimSpace(env.Backend+" "+env.Driver))
	d.add("features", strings.Join(env.Features, " "))
	d.add("lacks", strings.Join(env.Lacks(device.Features), " "))
	if env.Has(device.Subgroups) {
		d.add("subgroups", fmt.Sprintf("%d to %d threads", env.SubgroupMin, env.SubgroupMax))
	}
	d.add("units", fmt.Sprint(env.Units))
	var matrices, limits []string
	for _, m := range env.Matrices {
		matrices = append(matrices, fmt.Sprintf("%s→%s:%dx%dx%d", m.Operand, m.Result, m.M, m.N, m.K))
	}
	for _, name := range slices.Sorted(maps.Keys(env.Limits)) {
		limits = append(limits, fmt.Sprintf("%s %d", name, env.Limits[name]))
	}
	d.add("matrices", strings.Join(matrices, " "))
	d.add("limits", strings.Join(limits, "\n"))
	timer := "wall clock"
	if env.Timer.Kind == timing.Timestamps {
		timer = fmt.Sprintf("timestamp queries in steps of %g ns", env.Timer.StepNs)
	}
	d.add("timer", timer+"; a submission takes "+report.Duration(env.Timer.LatencyNs/1e3)+" to be reported")
	d.add("warning", env.Timer.Warning)
	d.add("flags", strings.Join(env.BrowserFlags, " "))
}
