package manifest

import (
	"path"
	"regexp"
)

// Sources lists the variant's shaders and included files, with all that those include on any branch.
// It leaves out what cannot be read, which planning reports where it matters.
func (v *Variant) Sources() []File { return sourcesOf(v) }

// Sources lists those of all the variants.
func (m *Manifest) Sources() []File { return sourcesOf(m.Variants...) }

var includeAction = regexp.MustCompile("\\binclude\\s*[\"<`]([^\">`\n]+)")

// sourcesOf takes variants of one manifest.
func sourcesOf(variants ...*Variant) (files []File) {
	// A link to its own folder gives a file endless names.
	const maxNames, maxTotalBytes = 16384, 16 * MaxBytes
	tried, total := map[string]bool{}, 0
	add := func(name string) {
		name = path.Clean(name)
		if tried[name] || len(tried) >= maxNames || total >= maxTotalBytes {
			return
		}
		tried[name] = true
		f, err := variants[0].Home.ReadFile(name)
		total += len(f.Data)
		if err == nil {
			files = append(files, f)
		}
	}
	for _, v := range variants {
		for _, d := range v.Dispatches() {
			add(d.Shader)
		}
		for _, name := range v.includes {
			add(name)
		}
	}
	for i := 0; i < len(files); i++ {
		for _, match := range includeAction.FindAllStringSubmatch(files[i].Text(), -1) {
			add(match[1])
			add(path.Join(path.Dir(files[i].Name), match[1]))
		}
	}
	return files
}
