// Package scaffold makes the kernel folders that `wgslbench new` and the page's editor start
// from. A copy and a new operator work as they are, so that a user starts from a pass.
package scaffold

import (
	"bytes"
	"embed"
	"io/fs"
	"regexp"
	"strings"

	"example.com/wgslbench/internal/kernel/library"
)

//go:embed operator pasted
var templates embed.FS

const placeholder = "NewOperator"

// Operator gives the files of a new operator that is named after its folder: my-op holds MyOp.
func Operator(lib *library.Library, folder string) (files map[string][]byte, name string) {
	name = operatorName(lib, folder)
	files = map[string][]byte{}
	entries, _ := fs.ReadDir(templates, "operator") // embedded files are always readable
	for _, entry := range entries {
		data, _ := templates.ReadFile("operator/" + entry.Name())
		files[entry.Name()] = bytes.ReplaceAll(data, []byte(placeholder), []byte(name))
	}
	return files, name
}

var nameParts = regexp.MustCompile(`[A-Za-z][A-Za-z0-9]*`)

func operatorName(lib *library.Library, folder string) string {
	name := ""
	for _, part := range nameParts.FindAllString(folder, -1) {
		name += strings.ToUpper(part[:1]) + part[1:]
	}
	switch {
	case name == "":
		return placeholder
	case lib.Find(name) != nil:
		return "My" + name
	}
	return name
}
