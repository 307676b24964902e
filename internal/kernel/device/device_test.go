package device

import (
	"testing"

	"example.com/wgslbench/internal/text/formula"
)

func TestWhatManifestsSee(t *testing.T) {
	apple := Info{
		Features: []string{ShaderF16, Subgroups, SubgroupMatrix}, Units: 10,
		Matrices: []Matrix{{"f32", "f32", 8, 8, 8}, {"f16", "f16", 8, 8, 8}},
	}
	nvidia := Info{Features: apple.Features, Matrices: []Matrix{{"f16", "f32", 16, 8, 8}, {"f16", "f32", 16, 16, 16}}}
	withoutF16 := Info{Features: apple.Features[1:], Matrices: apple.Matrices}
	for source, d := range map[string]Info{
		"units == 10 and matrixM == 0 and ['f32', 'f32', 8, 8, 8] in matrices":       apple,
		"largestMatrix.f16_f16 == [8, 8, 8] and not ('f16_f32' in largestMatrix)":    apple,
		"matrixN == 16 and ['f16', 'f32', 16, 8, 8] in matrices":                     nvidia,
		"matrices == [['f32', 'f32', 8, 8, 8]] and not ('f16_f16' in largestMatrix)": withoutF16,
		"units == 16 and matrices == []":                                             Baseline(),
	} {
		e, err := formula.Parse(source)
		if err != nil {
			t.Fatal(err)
		}
		if holds, err := (&formula.Env{Scope: d.Scope()}).Holds(e); !holds {
			t.Errorf("%s does not hold: %v", source, err)
		}
	}
}
