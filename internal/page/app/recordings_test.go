package app

import (
	"slices"
	"strings"
	"testing"
)

func TestADroppedRecording(t *testing.T) {
	const index = `{"format": 1, "page": "app.html", "buffers": [{"name": "y", "bytes": 4, "data": "data/a.bin"}], "commands": [{
		"shader": "shaders/twice_1.wgsl", "groups": [1, 1, 1], "bindings": [{"group": 0, "binding": 0, "access": "storage", "tensor": "y", "size": 4}],
		"writes": [{"tensor": "y", "size": 4, "data": "data/b.bin", "binding": 0}]}]}`
	const shader = `@group(0) @binding(0) var<storage, read_write> y: array<u32>; @compute @workgroup_size(1) fn main() { y[0] *= 2; }`
	whole := []string{"app/recording.json", index, "app/shaders/twice_1.wgsl", shader, "app/data/a.bin", "1111", "app/data/b.bin", "bbbb"}
	s := begin(t, newHost(), "")
	s.drop(whole...)
	_, button, _ := strings.Cut(s.sees("<b>app</b>", "a recording of app.html · 1 dispatch"), `data-do="edit-recorded" data-value="`)
	s.lacks("Not everything")
	value, _, _ := strings.Cut(button, `"`)
	s.do("edit-recorded", value)
	s.sees("mine.wgsl", "recorded.wgsl")

	s.drop(whole[:6]...) // the first one's file must not stand in
	s.sees("app/recording.json: the recording is damaged: data/b.bin is missing")
	s.do("edit-recorded", value)
	s.sees("does not have the recording")
	s.drop(slices.Concat(whole[:7], []string{"bb"})...)
	s.sees("data/b.bin has 2 bytes, and not 4")
	s.drop(slices.Concat(whole, whole)...)
	s.sees("two folders of this name")
	s.drop("recording.json", index)
	s.sees("drop the folder that holds")
}
