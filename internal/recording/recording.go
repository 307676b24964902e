// Package recording is one step of a page's WebGPU work, as a program in a folder: recording.json,
// its shaders as files, and each distinct content of its buffers once.
package recording

import (
	"cmp"
	"slices"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/program"
)

// Format is the newest version of recording.json.
const Format = 1

// The names in a recording's folder.
const (
	IndexFile    = "recording.json"
	ShaderFolder = "shaders"
	DataFolder   = "data"
)

// Op is what a recording's case has in place of an operator.
const Op = "Recording"

// HashAttr is the attribute of that case which has the recording's Hash.
const HashAttr = "contents"

// Recording is recording.json.
type Recording struct {
	Format  int    `json:"format"`
	Version string `json:"version"`
	// Page is what was recorded, and Browser and Adapter are where.
	Page    string `json:"page"`
	Browser string `json:"browser"`
	Adapter string `json:"adapter"`
	// Step is its number among the page's.
	Step int `json:"step"`
	// LeftOut counts the work that is not replayed, by its kind. What that wrote to buffers is among the copies.
	LeftOut map[LeftOutKind]int `json:"leftOut,omitempty"`

	Buffers  []Buffer  `json:"buffers"`
	Commands []Command `json:"commands"`
	// Outputs are what the page read back, or else what the step left in the buffers that it can write.
	Outputs []Contents `json:"outputs"`
}

// LeftOutKind is a kind of work on textures.
type LeftOutKind string

// The kinds of work that is left out.
const (
	Draw            LeftOutKind = "draw"
	TextureDispatch LeftOutKind = "texture-dispatch"
	TextureCopy     LeftOutKind = "texture-copy"
)

// Buffer is a buffer as the step finds it.
type Buffer struct {
	Name string `json:"name"`
	// Label is the page's.
	Label string `json:"label,omitempty"`
	Bytes int    `json:"bytes"`
	// Data is the file with its contents, or "" for zeros.
	Data string `json:"data,omitempty"`
}

// Contents is what a part of a buffer holds.
type Contents struct {
	program.Place
	Size int    `json:"size"`
	Data string `json:"data,omitempty"`
}

// Contents is what the buffer holds before the step.
func (b Buffer) Contents() Contents {
	return Contents{Place: program.Place{Tensor: b.Name}, Size: b.Bytes, Data: b.Data}
}

// Command has the page's label as its Name, and its file as its Shader. Its Code is not in recording.json.
// An indirect dispatch has Groups too: the numbers that it found.
type Command struct {
	program.Command
	// Writes is what a dispatch left where it was recorded.
	Writes []Write `json:"writes,omitempty"`
}

// Write covers all that a dispatch wrote through one binding.
type Write struct {
	Contents
	// Binding indexes the dispatch's.
	Binding int `json:"binding"`
	// Whole says that the dispatch writes every word of it and reads none, so that it can be poisoned first.
	Whole bool `json:"whole,omitempty"`
	// Mask does that for a dispatch that leaves gaps, as between vec3s. It is a file of the same size, with poison where
	// the dispatch writes and zeros elsewhere. There is one only if the buffer held some of the results already.
	Mask string `json:"mask,omitempty"`
	// Varies says that a second run on the same inputs wrote something else.
	Varies bool `json:"varies,omitempty"`
	// Unkept says that it was too large to keep, so that it has no Data and is not checked.
	Unkept bool `json:"unkept,omitempty"`
}

// MaskContents gives the Mask as contents of the same place.
func (w Write) MaskContents() Contents { return Contents{Place: w.Place, Size: w.Size, Data: w.Mask} }

// ApplyMask poisons the bytes of data that the same part of a Write's Mask marks.
func ApplyMask(data, mask []byte) {
	for i, poison := range mask {
		data[i] = cmp.Or(poison, data[i])
	}
}

// Files lists the data files, each once.
func (r *Recording) Files() []string {
	stored := lists.Filter(r.contents(), func(c Contents) bool { return c.Data != "" })
	return lists.Distinct(lists.Map(stored, func(c Contents) string { return c.Data }))
}

// ShaderFiles lists the files of the shaders, each once.
func (r *Recording) ShaderFiles() []string {
	return lists.Distinct(lists.Map(r.Dispatches(), func(i int) string { return r.Commands[i].Shader }))
}

// AllFiles lists all that the recording's folder must have.
func (r *Recording) AllFiles() []string {
	return slices.Concat([]string{IndexFile}, r.ShaderFiles(), r.Files())
}

// contents lists all that is known of the buffers, at any point of the step.
func (r *Recording) contents() []Contents {
	all := lists.Map(r.Buffers, Buffer.Contents)
	for _, c := range r.Commands {
		for _, w := range c.Writes {
			all = append(all, w.Contents, w.MaskContents())
		}
	}
	return append(all, r.Outputs...)
}
