package suite

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/wgslbench/internal/text/filekind"
)

// FirstOutput is the file by which a folder of any name shows that it is a data set.
const FirstOutput = "output_0.pb"

// FindDataSets gives the model the data sets beside it. The names are those in its folder, at least two levels
// deep. The data sets are TestModel's if there is one, and else every model's there, so that none goes unused.
func (m *ModelFile) FindDataSets(names []string) {
	own, models, modelFolders := filepath.Base(m.Name), 0, map[string]bool{}
	if own != TestModel && slices.Contains(names, TestModel) {
		return
	}
	for _, name := range names {
		if !filekind.NamedONNX(name) {
			continue
		}
		modelFolders[path.Dir(name)] = true
		if path.Dir(name) == "." {
			models++
		}
	}
	for _, name := range names {
		first, rest, _ := strings.Cut(name, "/")
		switch {
		case name == FirstOutput:
			m.DataSets = append(m.DataSets, ".")
		case strings.HasPrefix(first, DataSetPrefix), rest == FirstOutput && !modelFolders[first]:
			m.DataSets = append(m.DataSets, first)
		}
	}
	slices.SortFunc(m.DataSets, func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) })
	m.DataSets = slices.Compact(m.DataSets)
	if len(m.DataSets) > 0 && own != TestModel && models > 1 {
		m.Folder += "-" + strings.TrimSuffix(own, path.Ext(own))
	}
}

// caseName is that of a data set's case.
func (m *ModelFile) caseName(set string) string {
	if set == "." {
		return m.Folder
	}
	return m.Folder + "-" + strings.TrimPrefix(set, DataSetPrefix)
}
