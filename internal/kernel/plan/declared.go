package plan

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// These read just enough WGSL to fill a shader's slots, and to blame a mismatch
// on the manifest. Judging the shader itself is left to the browser.
var (
	resourceVar  = regexp.MustCompile(`((?:@\s*\w+\s*\([^)]*\)\s*)+)var\s*<([^>]*)>\s*(\w+)`)
	slotAttr     = regexp.MustCompile(`@\s*(group|binding)\s*\(\s*(\w+)[\s,]*\)`)
	numberConst  = regexp.MustCompile(`\bconst\s+(\w+)\s*(?::\s*\w+\s*)?=\s*(\d\w*)\s*;`)
	overrideDecl = regexp.MustCompile(`(?:@\s*id\s*\(\s*(\w+)[^)]*\)\s*)?\boverride\s+(\w+)`)
	entryPoint   = regexp.MustCompile(`(?s)@\s*compute\b.*?\bfn\s+(\w+)`)
	function     = regexp.MustCompile(`\bfn\s+(\w+)`)
	// notAUse is a member, or a name that is being declared.
	notAUse = regexp.MustCompile(`\.\s*\w+|\w+\s*:`)
)

// declarations are what a shader offers its pipeline.
type declarations struct {
	code    string
	buffers []bufferVar
	// overrides has each one's @id if it has one, and else its name, as WebGPU wants them.
	overrides []string
	entries   []string
}

type bufferVar struct {
	name         string
	group, index int
	access       Access
}

func readDeclarations(code string) declarations {
	d := declarations{code: withoutComments(code)}
	for _, m := range resourceVar.FindAllStringSubmatch(d.code, -1) {
		slot := map[string]int{"group": -1, "binding": -1}
		for _, attr := range slotAttr.FindAllStringSubmatch(m[1], -1) {
			slot[attr[1]] = d.number(attr[2])
		}
		v := bufferVar{name: m[3], group: slot["group"], index: slot["binding"], access: Read}
		if strings.Contains(m[2], "uniform") {
			v.access = Uniform
		} else if strings.Contains(m[2], "read_write") {
			v.access = ReadWrite
		}
		if v.group >= 0 && v.index >= 0 {
			d.buffers = append(d.buffers, v)
		}
	}
	for _, m := range overrideDecl.FindAllStringSubmatch(d.code, -1) {
		if m[1] != "" {
			m[2] = strconv.Itoa(d.number(m[1]))
		}
		d.overrides = append(d.overrides, m[2])
	}
	for _, m := range entryPoint.FindAllStringSubmatch(d.code, -1) {
		d.entries = append(d.entries, m[1])
	}
	return d
}

// number reads an integer literal, or the name of a constant that is one. It gives -1 for anything else.
func (d declarations) number(text string) int {
	for _, m := range numberConst.FindAllStringSubmatch(d.code, -1) {
		if m[1] == text {
			text = m[2]
		}
	}
	n, err := strconv.ParseInt(strings.TrimRight(text, "ui"), 0, 32)
	if err != nil {
		return -1
	}
	return int(n)
}

// usedBy lists the buffers that an entry point, or any function that it calls, mentions.
func (d declarations) usedBy(entry string) []bufferVar {
	bodies := map[string]string{}
	starts := function.FindAllStringSubmatchIndex(d.code, -1)
	for i, at := range starts {
		end := len(d.code)
		if i+1 < len(starts) {
			end = starts[i+1][0]
		}
		bodies[d.code[at[2]:at[3]]] = notAUse.ReplaceAllString(d.code[at[1]:end], " ")
	}
	reached := map[string]bool{}
	var visit func(name string)
	visit = func(name string) {
		if !reached[name] {
			reached[name] = true
			for _, mentioned := range word.FindAllString(bodies[name], -1) {
				visit(mentioned)
			}
		}
	}
	visit(entry)
	return slices.DeleteFunc(slices.Clone(d.buffers), func(v bufferVar) bool { return !reached[v.name] })
}
