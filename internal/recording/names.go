package recording

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Stem is a shader's name in reports: its file's, which has its number and the page's label.
func Stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

var notInName = regexp.MustCompile(`\W+`)

// ShaderFile names the file of the shader of a number, from 1.
func ShaderFile(number int, label string) string {
	const longest = 48
	name := strings.Trim(notInName.ReplaceAllString(label, "_"), "_")
	if name == "" || !unicode.IsLetter(rune(name[0])) {
		name = strings.TrimSuffix("shader_"+name, "_")
	}
	return fmt.Sprintf("%s/%s_%d.wgsl", ShaderFolder, name[:min(len(name), longest)], number)
}

// Dispatches lists the indices of the commands that are dispatches. Reports number those from 1.
func (r *Recording) Dispatches() (indices []int) {
	for i := range r.Commands {
		if r.Commands[i].IsDispatch() {
			indices = append(indices, i)
		}
	}
	return indices
}

// Hash identifies the work and its data. As for any case, its shaders may change.
func (r *Recording) Hash() string {
	data, _ := json.Marshal([]any{r.Buffers, r.withoutCode(), r.Outputs}) // it was read from JSON
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:8])
}

// Encode gives recording.json, with a line for each buffer and command.
func (r *Recording) Encode() ([]byte, error) {
	bare := *r
	bare.Commands = r.withoutCode()
	data, err := json.Marshal(bare)
	return regexp.MustCompile(`([,\[])(\{"(?:name|shader|groups)":)`).ReplaceAll(append(data, '\n'), []byte("$1\n$2")), err
}

func (r *Recording) withoutCode() []Command {
	commands := slices.Clone(r.Commands)
	for i := range commands {
		commands[i].Code = ""
	}
	return commands
}
