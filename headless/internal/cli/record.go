package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/wgslbench/headless/internal/browser"
	"example.com/wgslbench/headless/internal/record"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/recording"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/run/runner"
)

type recordFlags struct {
	device deviceFlags
	record.Options
	out string
}

func (a *app) recordCommand() *cobra.Command {
	f := &recordFlags{device: deviceFlags{limits: result.AdapterLimits, timeout: 10 * time.Minute}}
	cmd := &cobra.Command{
		Use:   "record PAGE --out DIR",
		Short: "Record a page's WebGPU work, with its data",
		Long: `Open a URL, an HTML file or a folder in Chrome, and record one step of its compute work with the data.

Read-backs, or else frames, divide the work into steps. The last one that repeats is kept, or else the largest.
It ends when the page has been quiet, at the time limit, or at Ctrl-C. DIR is then a PATH for run, test and import.`,
		Example: `  wgslbench record examples/app --out my-recording
  wgslbench run my-recording --browser chrome,firefox`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 || f.out == "" {
				return errors.New("record takes one page, as a URL, an HTML file or a folder, and --out DIR")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if f.device.Headed && !cmd.Flags().Changed("quiet") { // a person takes their time
				f.Quiet = 0
			}
			if f.device.Headed && !cmd.Flags().Changed("limit") {
				f.Limit = 0
			}
			return a.record(cmd.Context(), f, args[0])
		},
	}
	f.device.registerBrowser(cmd, browser.Chrome)
	flags := cmd.Flags()
	flags.StringVar(&f.out, "out", "", "write the recording into `DIR`")
	flags.IntVar(&f.Step, "keep", 0, "keep the step of this `NUMBER`, from 1")
	flags.DurationVar(&f.Quiet, "quiet", 3*time.Second, "end when the page has done nothing for this `DURATION`; with --headed, never")
	flags.DurationVar(&f.Limit, "limit", time.Minute, "end after this `DURATION`; with --headed, never")
	return cmd
}

func (a *app) record(ctx context.Context, f *recordFlags, given string) error {
	if f.Step < 0 || f.Quiet < 0 || f.Limit < 0 {
		return errors.New("--keep, --quiet and --limit cannot be negative")
	}
	browsers, err := f.device.browsers()
	if err != nil {
		return err
	}
	if len(browsers) > 1 || browsers[0].Kind != browser.Chrome || f.device.Remote.URL != "" {
		return errors.New("--browser: one Chrome or Edge on this machine records; the recording then runs in any browser")
	}
	if browsers[0].Log, err = a.browserLog(&f.device); err != nil {
		return err
	}
	page, err := record.NewPage(given)
	if err != nil {
		return err
	}
	defer page.Close()
	if err := a.gate.begin(); err != nil {
		return err
	}
	folder, err := record.NewFolder(f.out)
	if err != nil {
		return err
	}
	defer folder.Discard()
	captured, err := a.capture(ctx, f, browsers[0], page, folder)
	if err != nil {
		return err
	}

	// Ctrl-C has only ended the page's work. The page is closed before our server starts.
	ctx = context.WithoutCancel(ctx)
	if captured.Software {
		f.device.Adapter = browser.Software
	}
	if err := a.completeRecording(ctx, f, captured.Recording, folder); err != nil {
		return exitError{statusFailed, err}
	}
	return a.print(report.RecordingText(captured.Recording, f.out))
}

func (a *app) capture(ctx context.Context, f *recordFlags, config browser.Config, page *record.Page, folder *record.Folder) (*record.Result, error) {
	tab, err := browser.OpenTab(ctx, config, page.Local)
	if err != nil {
		return nil, exitError{statusNoDevice, err}
	}
	defer tab.Close()
	a.say("Recording %s in %s. Ctrl-C ends it.", page.Name, tab.Version)
	captured, err := record.Capture(ctx, tab, page, f.Options, folder)
	if captured != nil {
		if len(captured.Steps) > 0 {
			_ = a.print(stepsText(captured.Steps)) // the summary meets the same fault
		}
		if captured.AtLimit {
			a.say("note: --limit ended the page's work after %v, perhaps in the middle of a step", f.Limit)
		}
		if captured.PageError != "" {
			a.say("warning: the page reported an error: %s", captured.PageError)
		}
	}
	if errors.Is(err, record.ErrNoWebGPU) && !page.Local {
		err = fmt.Errorf("%w\nA page from another site gets WebGPU only where any visitor would. If you trust it, --browser-arg=--enable-unsafe-webgpu gives it more", err)
	}
	if err != nil {
		return nil, exitError{statusFailed, err}
	}
	return captured, nil
}

func (a *app) completeRecording(ctx context.Context, f *recordFlags, r *recording.Recording, folder *record.Folder) error {
	a.say("Replaying step %d, to keep what each dispatch writes.", r.Step)
	s, err := a.connect(ctx, &f.device, nil, runner.Options{})
	if err != nil {
		return err
	}
	if err := folder.AddWrites(ctx, s, r); err != nil {
		return err
	}
	return folder.Finish(r)
}

// stepsText has a line for each kind of step.
func stepsText(steps []record.StepInfo) string {
	const mostKinds, mostNumbers = 20, 4
	kinds := lists.GroupBy(lists.Indices(len(steps)), func(i int) int { return steps[i].First })
	text := "dispatches  shaders  steps\n"
	for shown, alike := range kinds {
		if shown == mostKinds {
			return text + fmt.Sprintf("and %d more kinds of step\n", len(kinds)-shown)
		}
		numbers := lists.Map(alike, func(i int) string { return strconv.Itoa(i + 1) })
		list := strings.Join(numbers, ", ")
		if len(numbers) > mostNumbers {
			list = fmt.Sprintf("%s, %s, … %s (%d in all)", numbers[0], numbers[1], numbers[len(numbers)-1], len(numbers))
		}
		text += fmt.Sprintf("%10d  %7d  %s\n", steps[alike[0]].Dispatches, steps[alike[0]].Shaders, list)
	}
	return text
}
