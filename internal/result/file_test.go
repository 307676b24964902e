package result

import (
	"bytes"
	"encoding/json"
	"os"
	"reflect"
	"strings"
	"testing"
)

func readFile(t testing.TB, path string) []byte {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// testdata/format1.json is cut from a real run, and is never to be rewritten: users have files like it.
func TestFormat1LosesNothing(t *testing.T) {
	data := readFile(t, "testdata/format1.json")
	f, err := Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	var again bytes.Buffer
	if err := f.Write(&again); err != nil {
		t.Fatal(err)
	}
	kept := map[string]bool{}
	for line := range strings.Lines(again.String()) {
		kept[strings.TrimRight(line, ",\n")] = true
	}
	for line := range strings.Lines(string(data)) {
		if !kept[strings.TrimRight(line, ",\n")] {
			t.Errorf("lost: %.200s", line)
		}
	}
	for _, e := range f.Results {
		if e.Plan.Hash() != e.ShaderHash {
			t.Errorf("the hash of %s changed, so it can no longer be replayed or seen to be unchanged", e.Variant)
		}
	}
}

// schemaNode is as much of JSON Schema as it takes to find a field.
type schemaNode struct {
	Ref        string                 `json:"$ref"`
	Defs       map[string]*schemaNode `json:"$defs"`
	Properties map[string]*schemaNode
	Items      *schemaNode
	Values     *schemaNode `json:"additionalProperties"`
}

func TestTheSchemaHasEveryField(t *testing.T) {
	var root schemaNode
	if err := json.Unmarshal(readFile(t, "../../docs/schemas/result.schema.json"), &root); err != nil {
		t.Fatal(err)
	}
	var walk func(string, reflect.Type, *schemaNode)
	walk = func(path string, typ reflect.Type, node *schemaNode) {
		if node == nil {
			t.Errorf("docs/schemas/result.schema.json lacks %s", path)
			return
		}
		if name, ok := strings.CutPrefix(node.Ref, "#/$defs/"); ok {
			steps := strings.Split(name, "/properties/")
			node = root.Defs[steps[0]]
			for _, step := range steps[1:] {
				node = node.Properties[step]
			}
		}
		switch kind := typ.Kind(); {
		case kind == reflect.Pointer:
			walk(path, typ.Elem(), node)
		case kind == reflect.Slice && typ.Elem().Kind() == reflect.Struct:
			walk(path+"[]", typ.Elem(), node.Items)
		case kind == reflect.Map && node.Values != nil:
			walk(path+".*", typ.Elem(), node.Values)
		case kind == reflect.Struct:
			for _, field := range reflect.VisibleFields(typ) {
				if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "-" && !field.Anonymous && field.IsExported() {
					walk(path+"."+name, field.Type, node.Properties[name])
				}
			}
		}
	}
	walk("", reflect.TypeFor[File](), &root)
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(`{"format": 1, "results": [{"op": "a", "case": "b", "status": "pass", "medianUs": 2, "samplesUs": [1, 3]}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := Parse(data)
		if err != nil {
			return
		}
		var written bytes.Buffer
		if err := file.Write(&written); err != nil {
			t.Fatal(err)
		}
		if again, err := Parse(written.Bytes()); err != nil || again.Count() != file.Count() {
			t.Errorf("what was written does not read back: %v", err)
		}
	})
}
