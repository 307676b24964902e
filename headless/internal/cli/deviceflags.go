package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/wgslbench/headless/internal/browser"
	"example.com/wgslbench/internal/engine/interpreter"
	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/run/runner"
	"example.com/wgslbench/internal/text/spell"
)

// deviceFlags say which browsers and device to use.
type deviceFlags struct {
	browser.Config
	names        string
	prefs        []string
	capabilities string
	log          string
	without      []string
	limits       string
	units        int
	timeout      time.Duration
}

func (f *deviceFlags) register(cmd *cobra.Command) {
	f.registerBrowser(cmd, browser.Chrome)
	flags := cmd.Flags()
	flags.StringSliceVar(&f.without, "without", nil, "leave out each `FEATURE,...`, as a weaker device would")
	choiceFlag(cmd, &f.limits, "limits", "the adapter's own limits, or WebGPU's defaults", result.AdapterLimits, result.DefaultLimits)
	flags.IntVar(&f.units, "units", 0, "plan for a device that runs `N` workgroups side by side, in place of the measured number")
	flags.DurationVar(&f.timeout, "timeout", runner.DefaultTimeout, "give up on a case after this `DURATION`, and restart the browser")
	complete(cmd, "without", device.Features...)
}

func (f *deviceFlags) registerBrowser(cmd *cobra.Command, browsers string) {
	flags := cmd.Flags()
	flags.StringVar(&f.names, "browser", browsers, "the `BROWSER,...` to use: chrome, edge, firefox, a PATH, or chrome=PATH or firefox=PATH")
	flags.StringArrayVar(&f.Args, "browser-arg", nil, "add `ARG` to the browser's command line, or chrome:ARG or firefox:ARG to one's; may be repeated")
	flags.StringArrayVar(&f.prefs, "pref", nil, "set Firefox's preference `NAME=VALUE`; may be repeated")
	flags.BoolVar(&f.Headed, "headed", false, "show the browser's window")
	flags.StringVar(&f.log, "browser-log", "", "append the browser's output and console to `FILE`, or to stderr if that is -")
	choiceFlag(cmd, &f.Adapter, "adapter", "which adapter to accept", browser.Auto, browser.Hardware, browser.Software, interpreter.Name)
	flags.StringVar(&f.Remote.URL, "webdriver", "", "have the W3C WebDriver endpoint at `URL` start the browser")
	flags.StringVar(&f.Remote.Site, "site", "", "with --webdriver, load the static site from `URL` in place of the local server")
	flags.StringVar(&f.capabilities, "capabilities", "", "with --webdriver, also ask for the capabilities in this `JSON` object")
}

// interprets reports whether the flags ask for the interpreter in place of a browser.
func (f *deviceFlags) interprets() bool { return f.Adapter == interpreter.Name }

// validate refuses a mistyped feature, which would otherwise quietly stay in.
func (f *deviceFlags) validate(lib *library.Library) error {
	known := slices.Clone(device.Features)
	for _, o := range lib.Operators {
		for _, v := range o.Variants {
			known = append(known, v.Features...)
		}
	}
	for _, feature := range f.without {
		if !slices.Contains(known, feature) {
			return fmt.Errorf("--without: nothing here uses the feature %q%s", feature, spell.Hint(feature, lists.SortedSet(known)))
		}
	}
	if f.units < 0 || f.units > 1<<16 {
		return errors.New("--units must be from 1 to 65536")
	}
	if f.timeout <= 0 {
		return errors.New("--timeout must be above zero")
	}
	_, err := f.browsers()
	return err
}

// browsers gives each browser that the flags name.
func (f *deviceFlags) browsers() (configs []browser.Config, err error) {
	c, err := f.sharedConfig()
	if err != nil {
		return nil, err
	}
	if f.interprets() {
		c.Name, c.Kind = f.names, interpreter.Name
		return []browser.Config{c}, nil
	}
	for _, name := range browser.Split(f.names) {
		if c.Choice, err = browser.Choose(name, c.Remote.URL != ""); err != nil {
			return nil, fmt.Errorf("--browser: %w", err)
		}
		c.Name, c.Args = name, argsFor(c.Kind, f.Args)
		configs = append(configs, c)
	}
	if len(f.prefs) > 0 && !slices.ContainsFunc(configs, func(c browser.Config) bool { return c.Kind == browser.Firefox }) {
		return nil, errors.New("--pref is for Firefox; Chrome takes --browser-arg")
	}
	return configs, nil
}

func argsFor(kind string, args []string) (own []string) {
	for _, arg := range args {
		switch prefix, rest, _ := strings.Cut(arg, ":"); prefix {
		case kind:
			own = append(own, rest)
		case browser.Chrome, browser.Firefox:
		default:
			own = append(own, arg)
		}
	}
	return own
}

func (f *deviceFlags) sharedConfig() (c browser.Config, err error) {
	c = f.Config
	if c.Prefs, err = lists.TryMap(f.prefs, browser.ParsePref); err != nil {
		return c, fmt.Errorf("--pref: %w", err)
	}
	if f.log != "" {
		if err := expendable(f.log, false); err != nil {
			return c, err
		}
	}
	switch remote := &c.Remote; {
	case remote.URL == "" && (remote.Site != "" || f.capabilities != ""):
		return c, errors.New("--site and --capabilities need --webdriver")
	case remote.URL == "":
	case !browser.IsWebAddress(remote.URL):
		return c, errors.New("--webdriver must be an http or https URL, such as http://127.0.0.1:4444")
	case remote.Site != "" && !browser.IsWebAddress(remote.Site):
		return c, errors.New("--site must be an http or https URL")
	case f.log != "":
		return c, errors.New("--browser-log cannot reach a browser that WebDriver starts; the endpoint has its own log")
	case f.capabilities != "" && json.Unmarshal([]byte(f.capabilities), &remote.Capabilities) != nil:
		return c, errors.New(`--capabilities must be a JSON object, such as {"platformName": "mac"}`)
	}
	return c, nil
}
