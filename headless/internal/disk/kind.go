package disk

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/text/jsondoc"
)

// Manifest is the InputKind of a kernel folder's manifest.
const Manifest = "a manifest"

// caseList shows what a file was meant to be when its JSON is broken.
var caseList = regexp.MustCompile(`"cases"\s*:\s*\[`)

// InputKind says what input of the command a path holds, such as "a case file",
// so that no report is written over it. It is empty for anything else.
func InputKind(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	switch strings.ToLower(filepath.Ext(path)) {
	case ".wgsl":
		return "a shader"
	case ".npy", ".safetensors":
		return "a data file"
	}
	data, err := ReadLimited(path)
	if err != nil {
		return ""
	}
	switch root := jsondoc.Parse(path, data).Root(); {
	case root.Get("cases").IsList():
		return "a case file"
	case root.Get("variants").IsList():
		return Manifest
	case root.Get("choices").IsList():
		return "a tuning file"
	case root.Get("browsers").IsObject():
		return "a file of known failures"
	case root.Present():
	case filepath.Base(path) == manifest.FileName:
		return "a manifest with a mistake"
	case caseList.Match(jsondoc.Decode(data)):
		return "a case file with a mistake"
	}
	return ""
}
