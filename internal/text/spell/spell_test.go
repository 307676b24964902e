package spell

import "testing"

func TestHint(t *testing.T) {
	known := []string{"workgroupSize", "shape", "scale", "k"}
	for name, want := range map[string]string{
		"WORKGROUP_SIZE": `; did you mean "workgroupSize"?`, "shpae": `; did you mean "shape"?`, "scal": `; did you mean "scale"?`,
		"K": `; did you mean "k"?`, "n": "; known: workgroupSize, shape, scale, k", "comment": "; known: workgroupSize, shape, scale, k",
	} {
		if got := Hint(name, known); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
