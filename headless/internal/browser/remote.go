package browser

import (
	"context"
	"encoding/json"
	"net"
	"net/url"
	"os"
	"slices"

	"example.com/wgslbench/headless/internal/server"
)

// Remote is a WebDriver endpoint.
type Remote struct {
	URL string
	// Site is where the browser finds the static site. If it is empty, the local server is used.
	Site string
	// Capabilities replace those of their names. They may hold keys, so results do not record them.
	Capabilities map[string]json.RawMessage
}

type capabilities map[string]json.RawMessage

// vendorOptions is the form of goog:chromeOptions, ms:edgeOptions and moz:firefoxOptions.
type vendorOptions struct {
	Binary string                     `json:"binary,omitempty"`
	Args   []string                   `json:"args,omitempty"`
	Prefs  map[string]json.RawMessage `json:"prefs,omitempty"`
}

// Local reports whether the endpoint is on this machine.
func (r Remote) Local() bool {
	u, err := url.Parse(r.URL)
	return err == nil && (u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback())
}

func remoteLaunchers(c setup) (launchers []launcher) {
	add := func(name, optionsKey string, options vendorOptions, flags []string) {
		wanted := capabilities{"browserName": quote(name)}
		options.Binary = c.Path
		if optionsKey != "" {
			wanted[optionsKey], _ = json.Marshal(options) // plain data
		}
		if c.Remote.Capabilities[optionsKey] != nil {
			flags = nil
		}
		launchers = append(launchers, launcher{flags, func(ctx context.Context, s *server.Server) (tab, error) {
			return startWebDriver(ctx, s, c, wanted)
		}})
	}
	switch c.Kind {
	case Chrome, "edge", "MicrosoftEdge":
		name, key := Chrome, "goog:chromeOptions"
		if c.Kind != Chrome {
			name, key = "MicrosoftEdge", "ms:edgeOptions"
		}
		// Nothing is known of another machine, so what Linux would need there is left to --browser-arg.
		gpu, root := []string{"--enable-gpu"}, false
		if c.Remote.Local() {
			gpu, root = localGPUFlags(c.Headed), os.Geteuid() == 0
		}
		for _, flags := range chromeCommandLines(c, gpu, root) {
			add(name, key, vendorOptions{Args: flags}, flags)
		}
	case Firefox:
		options := vendorOptions{Args: slices.Clone(c.Args), Prefs: map[string]json.RawMessage{}}
		if !c.Headed {
			options.Args = append(options.Args, "-headless")
		}
		flags := slices.Clone(options.Args)
		for _, pref := range slices.Concat(firefoxPrefs, c.Prefs) {
			options.Prefs[pref.Name], flags = pref.Value, append(flags, pref.String())
		}
		add(Firefox, "moz:firefoxOptions", options, flags)
	default:
		add(c.Kind, "", vendorOptions{}, nil)
	}
	return launchers
}
