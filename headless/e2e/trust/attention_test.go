package trust

import (
	"fmt"
	"regexp"
	"testing"
	"testing/fstest"

	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/kernel/scaffold"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/run/runner"
)

// attentionCall is a float16 call with a norm and a rotation, and with room for 100 tokens of which it has 90.
func attentionCall(t *testing.T, newTokens, channels int, attrs, pins string) *op.Call {
	return load(t, fmt.Appendf(nil, `{"op": "GroupQueryAttention", "cases": [{"name": "pinned", "tunables": {%s},
		"attrs": {"num_heads": 3, "kv_num_heads": 1, "do_rotary": 1, %s}, "inputs": {
		"queryT": {"dtype": "f16", "shape": [1, %d, %d]},
		"pastKeyT": {"dtype": "f16", "shape": [1, 1, 100, %[5]d]}, "pastValueT": {"dtype": "f16", "shape": [1, 1, 100, %[5]d]},
		"qNormWeightT": {"dtype": "f16", "shape": [%[5]d]}, "kNormWeightT": {"dtype": "f16", "shape": [%[5]d]},
		"cosCacheT": {"dtype": "f16", "shape": [100, 4]}, "sinCacheT": {"dtype": "f16", "shape": [100, 4]},
		"seqlensKT": {"dtype": "i32", "shape": [1], "data": [89]}, "totalSequenceLengthT": {"dtype": "i32", "shape": [1], "data": [90]}}}]}`,
		pins, attrs, newTokens, 5*channels, channels))[0]
}

// A software adapter has too few units for the defaults to split the keys.
func TestAttentionSplitsItsKeys(t *testing.T) {
	s := open(t, result.Settings{Variant: "teams"})
	pass(t, s, attentionCall(t, 2, 24, "", `"keyTeams": 3, "teamKeys": 2, "splits": 17, "mergeLanes": 3`))
	pass(t, s, attentionCall(t, 9, 16, `"local_window_size": 20`, `"pieces": 2, "rowTeams": 4, "keyTeams": 1, "teamKeys": 2, "splits": 2`))
}

// attentionEdit replaces what a pattern matches in one of a variant's files.
type attentionEdit struct{ file, pattern, with string }

// openEditedAttention runs a changed copy of a built-in variant.
func openEditedAttention(t *testing.T, variant string, edits ...attentionEdit) *runner.Session {
	files, name, err := scaffold.Variant(builtins(t), "GroupQueryAttention/"+variant)
	if err != nil {
		t.Fatal(err)
	}
	for _, edit := range edits {
		pattern := regexp.MustCompile(edit.pattern)
		if !pattern.Match(files[edit.file]) {
			t.Fatalf("%s has no %s", edit.file, pattern)
		}
		files[edit.file] = pattern.ReplaceAllLiteral(files[edit.file], []byte(edit.with))
	}
	folder := fstest.MapFS{}
	for file, data := range files {
		folder[file] = &fstest.MapFile{Data: data}
	}
	lib, problems := library.Load(library.Folder{Dir: "edited", Files: folder})
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	s := open(t, result.Settings{})
	s.Library, s.Variant = lib, name
	return s
}

func TestAttentionIsRightOnMatrixUnits(t *testing.T) {
	s := openInterpreter(t, "matrix")
	// Scores this far apart raise a row's top after its first tile.
	pass(t, s, attentionCall(t, 13, 48, `"scale": 3`, `"subgroups": 2, "tileKeys": 32, "splits": 1`))
	pass(t, s, attentionCall(t, 13, 32, `"local_window_size": 20`, `"subgroups": 1, "tileKeys": 16, "slices": 2, "splits": 2`))
}

// A kernel that is off by a share of plain's bound must be found off by that share of the contract's.
// It stays exact where the scores are zero, as on the data for lost precision, which has a tighter bound.
func TestAttentionsPlainHasTheContractsBound(t *testing.T) {
	s := openEditedAttention(t, "plain", attentionEdit{"plain.wgsl", `s\.mean\[i\]`, "s.mean[i] + select(0, 0.7 * bound[i], s.top != 0)"})
	for _, call := range []*op.Call{named(t, "attention"), attentionCall(t, 1, 16, `"softcap": 30`, "")} {
		if share := pass(t, s, call)[0].Check.WorstShare; share < 0.65 || share > 0.85 {
			t.Errorf("%s: the worst error is %.2f of the bound, want about 0.7", call.Case.Name, share)
		}
	}
}
