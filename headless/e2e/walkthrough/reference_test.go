package walkthrough

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// matches lists the first group of each match, sorted.
func matches(pattern, text string) (found []string) {
	for _, m := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, m[1])
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func commands(t *testing.T) []string {
	names := matches(`(?m)^([a-z]+)\t`, wgslbench(t, 0, "__complete", ""))
	if !slices.Contains(names, "run") {
		t.Fatalf("the commands are %v", names)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "help" })
}

// A command's flags are those in its own section, and in the shared sections that it links to.
func TestTheManualHasExactlyTheFlagsOfEachCommand(t *testing.T) {
	sections := map[string]string{}
	for _, section := range regexp.MustCompile(`\n#+ `).Split(read(t, repository+"/docs/commands.md"), -1) {
		heading, text, _ := strings.Cut(section, "\n")
		sections[strings.ToLower(heading)] = text
	}
	for _, name := range commands(t) {
		text := sections[name]
		if text == "" {
			t.Errorf("docs/commands.md has no section for %s", name)
		}
		for _, link := range matches(`\]\(#(\w+)\)`, text) {
			text += sections[link]
		}
		documented, offered := matches("(?m)^\\| `(--[\\w-]+)", text), matches(`(?m)^ {6}(--[\w-]+)`, wgslbench(t, 0, name+" --help"))
		if !slices.Equal(documented, offered) {
			t.Errorf("%s has the flags\n%v\nbut docs/commands.md gives\n%v", name, offered, documented)
		}
	}
}

func TestTheExamplesInHelpParse(t *testing.T) {
	for _, name := range commands(t) {
		_, examples, _ := strings.Cut(wgslbench(t, 0, name+" --help"), "Examples:")
		for _, line := range matches(`(?m)^  wgslbench (.*)`, examples) {
			wgslbench(t, 0, line+" --help")
		}
	}
}

func TestTheManualsLinksLeadToFiles(t *testing.T) {
	for _, page := range pages(t) {
		for _, target := range matches(`\]\(([^)#:]+)[)#]`, read(t, filepath.Join(repository, page))) {
			if _, err := os.Stat(filepath.Join(repository, filepath.Dir(page), target)); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
}
