package outcomes

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"example.com/wgslbench/headless/internal/cli"
)

// hangLimit interrupts a command, by what it needs. Each should take seconds.
var hangLimit = map[string]time.Duration{"nothing": time.Minute, "a browser": 10 * time.Minute}

func TestOutcomes(t *testing.T) {
	table, err := os.ReadFile("testdata/expected.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		row := strings.Split(line, "\t")
		folder, needs, commands, statuses, pattern, why := row[0], row[1], row[2], row[3], row[4], row[5]
		t.Run(folder, func(t *testing.T) {
			if needs != "nothing" && testing.Short() {
				t.Skip("it needs " + needs)
			}
			original := inCopyOf(t, folder)
			ctx, cancel := context.WithTimeout(t.Context(), hangLimit[needs])
			defer cancel()
			var status int
			var output bytes.Buffer
			for command := range strings.SplitSeq(commands, ";") {
				output.Reset()
				status = cli.Main(ctx, strings.Fields(command), &output, &output)
			}
			expression, negated := strings.CutPrefix(pattern, "!")
			if !slices.Contains(strings.Fields(statuses), strconv.Itoa(status)) || regexp.MustCompile(expression).Match(output.Bytes()) == negated {
				t.Errorf("%s. Want status %s and output like %q; got status %d and:\n%s", why, statuses, pattern, status, &output)
			}
			assertUnchanged(t, original)
		})
	}
}

func inCopyOf(t *testing.T, folder string) (original fs.FS) {
	source, err := filepath.Abs(filepath.Join("testdata", folder))
	if err != nil {
		t.Fatal(err)
	}
	dir := filepath.Join(t.TempDir(), folder)
	if err := os.CopyFS(dir, os.DirFS(source)); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	return os.DirFS(source)
}

func assertUnchanged(t *testing.T, original fs.FS) {
	err := fs.WalkDir(original, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		before, err := fs.ReadFile(original, name)
		if now, _ := os.ReadFile(name); !bytes.Equal(now, before) {
			t.Errorf("%s was changed", name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
