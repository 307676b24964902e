package disk

import (
	"os"

	"example.com/wgslbench/internal/text/filekind"
)

// KindOf says what a path holds. Anything but a readable file is of unknown kind.
func KindOf(path string) filekind.Kind {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return filekind.Unknown
	}
	if kind := filekind.ByName(path); kind != filekind.Unknown {
		return kind
	}
	data, _ := ReadLimited(path)
	return filekind.ByContents(path, data)
}
