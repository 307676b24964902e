// Package shell spells commands that a user can paste.
package shell

import (
	"path/filepath"
	"regexp"
	"strings"

	"example.com/wgslbench/internal/lists"
)

var bare = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// Join makes a command line of words.
func Join(words []string) string { return strings.Join(lists.Map(words, Quote), " ") }

// Quote quotes a word that a shell would split or expand. On Windows, a path's backslashes need no quotes.
func Quote(word string) string {
	if bare.MatchString(filepath.ToSlash(word)) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
