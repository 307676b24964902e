package jsondoc

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"example.com/wgslbench/internal/text/spell"
)

// Node is a place in a document, where a value may or may not stand. Reading
// an absent node gives a zero value. Reading a value of the wrong kind gives a
// zero value too, and adds a problem to the document.
type Node struct {
	doc       *Doc
	value     *hujson.Value
	enclosing int // offset of the enclosing value, for messages about an absent one
	subject   string
	path      string
}

// Member is a named value of an object.
type Member struct {
	Name string
	Node
}

func (n Node) kind() hujson.Kind {
	if n.value == nil {
		return 'n'
	}
	return n.value.Value.Kind()
}

// Present reports whether a value other than null stands here.
func (n Node) Present() bool { return n.kind() != 'n' }

// IsObject reports whether the value is an object.
func (n Node) IsObject() bool { return n.kind() == '{' }

// IsList reports whether the value is a list.
func (n Node) IsList() bool { return n.kind() == '[' }

// IsText reports whether the value is a string.
func (n Node) IsText() bool { return n.kind() == '"' }

// About names the node in messages from here down, in place of the path to it.
func (n Node) About(subject string) Node {
	n.subject, n.path = subject, ""
	return n
}

func (n Node) offset() int {
	if n.value == nil {
		return n.enclosing
	}
	return n.value.StartOffset
}

// Where describes the node's place, as a problem without a message.
func (n Node) Where() Problem {
	return Problem{File: n.doc.Name, Line: n.doc.line(n.offset()), Subject: n.subject, Field: strings.TrimPrefix(n.path, ".")}
}

// Errorf records a fault at this place.
func (n Node) Errorf(format string, args ...any) { n.report(false, false, format, args...) }

// Warnf records a warning at this place.
func (n Node) Warnf(format string, args ...any) { n.report(true, false, format, args...) }

// Notef records a note at this place.
func (n Node) Notef(format string, args ...any) { n.report(true, true, format, args...) }

func (n Node) report(warning, note bool, format string, args ...any) {
	p := n.Where()
	p.Message, p.Warning, p.Note = fmt.Sprintf(format, args...), warning, note
	n.doc.add(p)
}

// Required records a fault if the value is absent.
func (n Node) Required() Node {
	if !n.Present() {
		n.Errorf("missing")
	}
	return n
}

// AtMost refuses a list or an object with more entries than the limit, and then gives an absent node.
func (n Node) AtMost(limit int) Node {
	entries := 0
	if n.IsObject() {
		entries = len(n.value.Value.(*hujson.Object).Members)
	} else if n.IsList() {
		entries = n.Len()
	}
	if entries <= limit {
		return n
	}
	n.Errorf("has %d entries; the limit is %d", entries, limit)
	return n.child(nil, "")
}

func (n Node) expect(kind hujson.Kind, what string) bool {
	if n.Present() && n.kind() != kind {
		n.mismatch(what)
	}
	return n.kind() == kind
}

func (n Node) mismatch(what string) {
	switch literal, ok := n.value.Value.(hujson.Literal); {
	case ok:
		n.Errorf("expected %s, found %.60s", what, []byte(literal))
	case n.IsList():
		n.Errorf("expected %s, found a list", what)
	default:
		n.Errorf("expected %s, found an object", what)
	}
}

func (n Node) child(value *hujson.Value, step string) Node {
	return Node{doc: n.doc, value: value, enclosing: n.offset(), subject: n.subject, path: n.path + step}
}

// Get returns a field of an object, or of the objects inside it.
func (n Node) Get(names ...string) Node {
	for _, name := range names {
		var found *hujson.Value
		if n.IsObject() {
			members := n.value.Value.(*hujson.Object).Members
			for i := range members {
				if unquote(members[i].Name.Value.(hujson.Literal)) == name {
					found = &members[i].Value
				}
			}
		}
		n = n.child(found, "."+name)
	}
	return n
}

// Members lists an object's fields in order. A repeated name is a fault.
func (n Node) Members() []Member {
	if !n.expect('{', "an object") {
		return nil
	}
	object := n.value.Value.(*hujson.Object)
	members := make([]Member, 0, len(object.Members))
	seen := make(map[string]bool, len(object.Members))
	for i := range object.Members {
		name := unquote(object.Members[i].Name.Value.(hujson.Literal))
		m := Member{name, n.child(&object.Members[i].Value, "."+name)}
		if seen[name] {
			m.Errorf("this key appears twice")
			continue
		}
		seen[name] = true
		members = append(members, m)
	}
	return members
}

// Keys checks an object's field names. A slip of a vital key, one that decides
// what is computed, is a fault; any other unknown key gets a warning.
func (n Node) Keys(vital, other []string) {
	for _, m := range n.Members() {
		if slices.Contains(vital, m.Name) || slices.Contains(other, m.Name) {
			continue
		}
		known := slices.Concat(vital, other)
		if nearest, _ := spell.Nearest(m.Name, known); slices.Contains(vital, nearest) {
			m.Errorf("unknown key; did you mean %q?", nearest)
		} else {
			m.Warnf("unknown key, ignored%s", spell.Hint(m.Name, known))
		}
	}
}

// OnlyKeys makes every unknown field name a fault.
func (n Node) OnlyKeys(known ...string) {
	for _, m := range n.Members() {
		if !slices.Contains(known, m.Name) {
			m.Errorf("unknown key%s", spell.Hint(m.Name, known))
		}
	}
}

// Len is the length of a list.
func (n Node) Len() int {
	if !n.expect('[', "a list") {
		return 0
	}
	return len(n.value.Value.(*hujson.Array).Elements)
}

// Index returns an item of a list.
func (n Node) Index(i int) Node {
	return n.child(&n.value.Value.(*hujson.Array).Elements[i], "["+strconv.Itoa(i)+"]")
}

// Items returns all items of a list.
func (n Node) Items() []Node {
	items := make([]Node, n.Len())
	for i := range items {
		items[i] = n.Index(i)
	}
	return items
}
