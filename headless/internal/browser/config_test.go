package browser

import (
	"slices"
	"testing"
)

func TestChoose(t *testing.T) {
	for text, want := range map[string]Choice{
		"edge":                       {Chrome, edge},
		"firefox":                    {Firefox, ""},
		"firefox=/opt/a=b/run":       {Firefox, "/opt/a=b/run"},
		"chrome=./firefox":           {Chrome, "./firefox"},
		"/opt/Firefox.app/MacOS/run": {Firefox, "/opt/Firefox.app/MacOS/run"},
		"/home/firefox-dev/chromium": {Chrome, "/home/firefox-dev/chromium"},
		"/builds/opt=1/msedge":       {Chrome, "/builds/opt=1/msedge"},
	} {
		if got, err := Choose(text, false); got != want || err != nil {
			t.Errorf("%s: got %+v, %v; want %+v", text, got, err, want)
		}
	}
}

func TestParsePref(t *testing.T) {
	for text, want := range map[string]string{
		"a=true": "true", "a=-3": "-3", `a="3"`: `"3"`, "a=1.5": `"1.5"`, "a=null": `"null"`, "a=": `""`, `a=x"); y=z`: `"x\"); y=z"`,
	} {
		if got, err := ParsePref(text); err != nil || string(got.Value) != want {
			t.Errorf("%s: got %s, %v; want %s", text, got.Value, err, want)
		}
	}
}

func TestChromeFallsBackOnlyOnAuto(t *testing.T) {
	for adapter, want := range map[string][]bool{Auto: {true, false}, Hardware: {true}, Software: {false}} {
		var got []bool
		for _, line := range chromeCommandLines(Config{Adapter: adapter}, []string{"--gpu"}, false) {
			got = append(got, slices.Contains(line, "--gpu"))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: tries the GPU %v, want %v", adapter, got, want)
		}
	}
}

func TestMergeFlags(t *testing.T) {
	got := mergeFlags([]string{"--headless", "--enable-features=A", "--use-angle=vulkan", "enable-features=B", "--use-angle=gl", "--headless=false", "--no-sandbox=false"})
	if want := []string{"--enable-features=A,B", "--use-angle=gl"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestDriverPage(t *testing.T) {
	for _, site := range []string{"https://host.test/b", "https://host.test/b/", "https://host.test/b/index.html#case"} {
		if got := driverPage(site); got != "https://host.test/b/driver.html" {
			t.Errorf("%s: got %s", site, got)
		}
	}
}
