// Package filekind tells what a user's file is. The command and the page both ask
// here, so they agree on what to read, what to pass over and what not to overwrite.
package filekind

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/wgslbench/internal/text/jsondoc"
)

// Kind is what a file holds, in the words of a message.
type Kind string

// The kinds.
const (
	Cases         Kind = "a case file"
	Manifest      Kind = "a manifest"
	Shader        Kind = "a shader"
	Tensors       Kind = "a data file"
	TensorIndex   Kind = "the index of a model's data files"
	Model         Kind = "a model"
	RawData       Kind = "raw data"
	Tuning        Kind = "a tuning file"
	KnownFailures Kind = "a file of known failures"
	Results       Kind = "a result file"
	// OtherJSON is valid JSON of no kind above, and Unknown is anything else.
	OtherJSON Kind = "other JSON"
	Unknown   Kind = ""
)

var extensions = map[string]Kind{
	".wgsl": Shader,
	".onnx": Model, ".gguf": Model, // so that the reader can say why it takes no GGUF file
	".npy": Tensors, ".safetensors": Tensors, ".pb": Tensors,
	".bin": RawData, ".raw": RawData, ".dat": RawData, ".data": RawData, ".onnx_data": RawData,
}

// ByName gives the kind of a file that need not be read to tell, and otherwise Unknown.
func ByName(name string) Kind { return extensions[strings.ToLower(path.Ext(name))] }

// NamedJSON reports whether a file met in a folder is worth reading as JSON.
func NamedJSON(name string) bool { return named(name, ".json") }

// NamedONNX reports whether a file met in a folder is a model.
func NamedONNX(name string) bool { return named(name, ".onnx") }

// named passes over a name that starts with "._", which is macOS's metadata.
func named(name, extension string) bool {
	return strings.EqualFold(path.Ext(name), extension) && !strings.HasPrefix(filepath.Base(name), "._")
}

var (
	resultStart = regexp.MustCompile(`^\s*\{\s*"format":\s*\d+,\s*"complete":`)
	resultKey   = regexp.MustCompile(`"(results|environment|ceilings)"\s*:`)
	caseList    = regexp.MustCompile(`"cases"\s*:\s*\[`)
)

// ByContents gives the kind of a text file. Broken JSON has the kind that it was
// meant to have, where that shows, so that its reader can say what is wrong.
func ByContents(name string, data []byte) Kind {
	text := jsondoc.Decode(data)
	if resultStart.Match(text) { // a result file can be too large to parse here
		return Results
	}
	switch kind := OfJSON(jsondoc.Parse(name, data).Root()); {
	case kind != Unknown:
		return kind
	case filepath.Base(name) == "manifest.json":
		return Manifest
	case caseList.Match(text):
		return Cases
	case resultKey.Match(text):
		return Results
	}
	return Unknown
}

// OfJSON gives the kind of a parsed file.
func OfJSON(root jsondoc.Node) Kind {
	// A key in the wrong case counts, so that the file gets an error and is not passed over.
	isCases := func(m jsondoc.Member) bool { return strings.EqualFold(m.Name, "cases") }
	switch {
	case !root.Present():
		return Unknown
	case listsCases(root):
		return Cases
	case !root.IsObject():
	case slices.ContainsFunc(root.Members(), isCases):
		return Cases
	case root.Get("variants").IsList():
		return Manifest
	case root.Get("weight_map").IsObject():
		return TensorIndex
	case root.Get("choices").IsList():
		return Tuning
	case root.Get("browsers").IsObject():
		return KnownFailures
	case root.Get("results").Present() || root.Get("environment").Present():
		return Results
	case slices.ContainsFunc(root.Members(), func(m jsondoc.Member) bool { return listsCases(m.Node) }):
		return Cases
	}
	return OtherJSON
}

// listsCases knows cases that stand bare or under another key, so that their file gets an error too.
func listsCases(list jsondoc.Node) bool {
	if !list.IsList() || list.Len() == 0 {
		return false
	}
	inputs := list.Index(0).Get("inputs")
	return inputs.IsObject() && slices.ContainsFunc(inputs.Members(), func(m jsondoc.Member) bool { return m.Get("shape").Present() })
}
