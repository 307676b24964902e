// Package shell spells commands that a user can paste.
package shell

import (
	"regexp"
	"strings"
)

var bare = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// Join makes a command line of words, and quotes those that need it.
func Join(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = word; !bare.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
