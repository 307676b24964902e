package browser

import (
	"context"
	"encoding/json"
	"maps"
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

// IsWebAddress reports whether text is an http or https URL.
func IsWebAddress(text string) bool {
	u, err := url.Parse(text)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != ""
}

// IsLocal reports whether a URL is on this machine.
func IsLocal(address string) bool {
	u, err := url.Parse(address)
	return err == nil && (u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback())
}

func remoteLaunchers(s *server.Server, c Config) (launchers []launcher) {
	add := func(name, optionsKey string, options vendorOptions, flags []string) {
		wanted := capabilities{"browserName": quote(name)}
		options.Binary = c.Path
		if optionsKey != "" {
			wanted[optionsKey], _ = json.Marshal(options) // plain data
		}
		if c.Remote.Capabilities[optionsKey] != nil {
			flags = nil
		}
		maps.Copy(wanted, c.Remote.Capabilities)
		launchers = append(launchers, launcher{flags, func(ctx context.Context) (*instance, error) {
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
		if IsLocal(c.Remote.URL) {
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
		for _, pref := range slices.Concat(firefoxPrefs, c.Prefs) {
			options.Prefs[pref.Name] = pref.Value
		}
		add(Firefox, "moz:firefoxOptions", options, firefoxFlags(c, options.Args))
	default:
		add(c.Kind, "", vendorOptions{}, nil)
	}
	return launchers
}
