package report

import (
	"fmt"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/recording"
	"example.com/wgslbench/internal/report/wording"
)

// RecordingText says what was written to a folder.
func RecordingText(r *recording.Recording, dir string) string {
	bytes := lists.Sum(r.Buffers, func(b recording.Buffer) int { return b.Bytes })
	text := Wrap("", fmt.Sprintf("Kept step %d in %s: %s of %s, on %s of buffers.",
		r.Step, dir, Count(len(r.Dispatches()), "dispatch"), Count(len(r.ShaderFiles()), "shader"), Bytes(float64(bytes))))
	if leftOut := wording.LeftOut(r.LeftOut); leftOut != "" {
		text += Wrap("", "note: "+leftOut)
	}
	return text + Wrap("", "The folder holds the page's data, such as its weights and inputs. Mind that before you share it.")
}
