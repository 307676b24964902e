package optest

import (
	"fmt"
	"strings"
	"testing"

	"example.com/wgslbench/internal/op"
)

// Words is a valid call written briefly: name=value is an attribute, name:type:shape an input,
// name:type:shape:data one with values, >name:type:shape an output, and -name takes one away.
// A test changes the call by adding words, since a later word wins.
type Words struct{ Op, Base string }

// Call binds the changed call, which must be valid.
func (w Words) Call(t testing.TB, change string) *op.Call {
	t.Helper()
	return only(t, w.file(change))
}

// Accepts wants each change to leave the call valid and supported.
func (w Words) Accepts(t testing.TB, changes ...string) {
	t.Helper()
	for _, change := range changes {
		if s := Read(w.file(change)); len(s.Problems) > 0 || s.Calls[0].Case.Unsupported != "" {
			t.Errorf("%s with %s is not accepted: %v", w.Op, change, s.Problems)
		}
	}
}

// Refuses wants each change to make the call invalid, with the blame on the given field.
func (w Words) Refuses(t testing.TB, blamed map[string]string) {
	t.Helper()
	w.Accepts(t, "")
	for change, field := range blamed {
		s := Read(w.file(change))
		if err := s.Problems.Err(); err == nil || len(s.Calls) > 0 || !strings.Contains(err.Error(), `case "c": `+field) {
			t.Errorf("%s with %s: got %v, want a fault in %s", w.Op, change, err, field)
		}
	}
}

func (w Words) file(change string) string {
	attrs, inputs, outputs := map[string]string{}, map[string]string{}, map[string]string{}
	for word := range strings.FieldsSeq(w.Base + " " + change) {
		if name, value, ok := strings.Cut(word, "="); ok {
			attrs[name] = value
		} else if name, ok := strings.CutPrefix(word, "-"); ok {
			delete(attrs, name)
			delete(inputs, name)
			delete(outputs, name)
		} else {
			tensors, parts := inputs, strings.SplitN(strings.TrimPrefix(word, ">"), ":", 4)
			if word[0] == '>' {
				tensors = outputs
			}
			data := ""
			if len(parts) == 4 {
				data = `, "data": ` + parts[3]
			}
			tensors[parts[0]] = fmt.Sprintf(`{"dtype": %q, "shape": %s%s}`, parts[1], parts[2], data)
		}
	}
	object := func(members map[string]string) (text string) {
		for name, value := range members {
			text += fmt.Sprintf("%q: %s,", name, value)
		}
		return "{" + text + "}"
	}
	return fmt.Sprintf(`{"op": %q, "cases": [{"name": "c", "attrs": %s, "inputs": %s, "outputs": %s}]}`,
		w.Op, object(attrs), object(inputs), object(outputs))
}

// Skips wants each change to leave the call valid but unsupported, for a reason with the given words.
func (w Words) Skips(t testing.TB, reasons map[string]string) {
	t.Helper()
	for change, words := range reasons {
		if reason := w.Call(t, change).Case.Unsupported; !strings.Contains(reason, words) {
			t.Errorf("%s with %s: got the reason %q, want one with %q", w.Op, change, reason, words)
		}
	}
}
