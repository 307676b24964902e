package filekind

import "testing"

func TestByContents(t *testing.T) {
	for _, c := range []struct {
		name, text string
		want       Kind
	}{
		{"pasted.txt", `| {"cases": []} |`, Cases},
		{"c.json", `{"Cases": []}`, Cases},
		{"c.json", `{"op": "complete", "cases": [{`, Cases},
		{"m.json", `{"op": "A", "variants": []}`, Manifest},
		{"dir/manifest.json", `{"op": `, Manifest},
		{"t.json", `{"format": 1, "choices": []}`, Tuning},
		{"k.json", `{"format": 1, "browsers": {}}`, KnownFailures},
		{"r.json", `{"results": [], "format": 7}`, Results},
		{"r.json", "\ufeff{\n \"format\": 1,\n \"complete\": true, \"res", Results},
		{"model.safetensors.index.json", `{"weight_map": {}}`, TensorIndex},
		{"package.json", `{"name": "x"}`, OtherJSON},
		{"list.json", `[1]`, OtherJSON},
		{"notes.txt", "words", Unknown},
		{"empty.json", "", Unknown},
	} {
		if got := ByContents(c.name, []byte(c.text)); got != c.want {
			t.Errorf("%s, %s: got %q, want %q", c.name, c.text, got, c.want)
		}
	}
}

func TestByName(t *testing.T) {
	for name, want := range map[string]Kind{"a/b.WGSL": Shader, "w.safetensors": Tensors, "input_0.pb": Tensors, "x.bin": RawData, "c.json": Unknown, "a.npy/c": Unknown} {
		if got := ByName(name); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
