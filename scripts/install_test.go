//go:build unix

package scripts

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

// install runs the script on a made-up system, which has these programs and files, and returns what it asked to install.
func install(t *testing.T, system, release string, has ...string) string {
	t.Helper()
	program := func(body string) *fstest.MapFile {
		return &fstest.MapFile{Data: []byte("#!/bin/sh\n" + body), Mode: 0o755}
	}
	files := fstest.MapFS{"etc/os-release": {Data: []byte(release)}, "bin/uname": program("echo " + system), "bin/id": program("echo 0")}
	for _, path := range has {
		files[path] = program(`[ "$1" = update ] || echo "asked: $*"`)
	}
	root := t.TempDir()
	if err := os.CopyFS(root, files); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"sh", "grep"} {
		path, err := exec.LookPath(name)
		if err != nil || os.Symlink(path, filepath.Join(root, "bin", name)) != nil {
			t.Fatalf("cannot provide %s", name)
		}
	}
	cmd := exec.Command("./install-browser", "chrome", "firefox", "chromedriver")
	cmd.Env = []string{"SYSTEM_ROOT=" + root, "PATH=" + filepath.Join(root, "bin")}
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	_, asked, _ := strings.Cut(string(out), "asked: ")
	return strings.TrimSpace(asked)
}

func TestEachSystemIsAskedForPackagesThatItHas(t *testing.T) {
	const all = "bin/apt-get bin/chromium bin/chromedriver bin/firefox"
	for _, c := range []struct{ system, release, has, want string }{
		{"Linux", "ID=debian", "bin/apt-get", "install -y -q chromium firefox-esr chromium-driver mesa-vulkan-drivers"},
		{"Linux", "ID=ubuntu", "bin/apt-get", "install -y -q chromium-browser firefox chromium-chromedriver mesa-vulkan-drivers"},
		{"Linux", "ID=linuxmint\nID_LIKE=\"ubuntu debian\"", "bin/apt-get bin/chromium bin/chromedriver", "install -y -q firefox mesa-vulkan-drivers"},
		{"Linux", "ID=ubuntu", all, "install -y -q mesa-vulkan-drivers"},
		{"Linux", "ID=debian", all + " usr/share/vulkan/icd.d/lvp_icd.x86_64.json", ""},
		{"Darwin", "", "bin/brew", "install --cask google-chrome firefox"},
		{"Darwin", "", "bin/brew Applications/Chromium.app Applications/Firefox.app", ""},
	} {
		if got := install(t, c.system, c.release, strings.Fields(c.has)...); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
