package formula

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/wgslbench/internal/lists"
)

// Kind tells what a Value holds.
type Kind uint8

// The kinds of value.
const (
	Missing Kind = iota
	Number
	Boolean
	Text
	List
	Record
)

func (k Kind) String() string {
	return [...]string{"nothing", "a number", "true or false", "text", "a list", "a scope"}[k]
}

// Value is what an expression reads and gives. Every number is a float64,
// which is exact for any size that a tensor can have.
type Value struct {
	Kind   Kind
	Num    float64 // also 0 or 1 for a Boolean
	Str    string
	Items  []Value
	Fields Scope
}

// Scope binds names to values.
type Scope map[string]Value

// Names lists the scope's names in order.
func (s Scope) Names() []string { return slices.Sorted(maps.Keys(s)) }

// Pairs spells each value as name=value, in the order of the names.
func (s Scope) Pairs() []string {
	return lists.Map(s.Names(), func(name string) string { return name + "=" + s[name].String() })
}

// Num makes a number.
func Num[T int | float64](n T) Value { return Value{Kind: Number, Num: float64(n)} }

// Str makes a text.
func Str(s string) Value { return Value{Kind: Text, Str: s} }

// Bool makes a truth value.
func Bool(b bool) Value {
	if b {
		return Value{Kind: Boolean, Num: 1}
	}
	return Value{Kind: Boolean}
}

// ListOf makes a list of the values that f gives for some items.
func ListOf[T any](items []T, f func(T) Value) Value {
	return Value{Kind: List, Items: lists.Map(items, f)}
}

// Ints makes a list of numbers.
func Ints(ns []int) Value { return ListOf(ns, Num) }

// Nested makes a value whose fields are read with a dot.
func Nested(fields Scope) Value { return Value{Kind: Record, Fields: fields} }

// AsList gives a list's items, or any other value as the only item.
func (v Value) AsList() []Value {
	if v.Kind == List {
		return v.Items
	}
	return []Value{v}
}

// Truth is false for zero, false, and empty texts and lists.
func (v Value) Truth() bool { return v.Num != 0 || v.Str != "" || len(v.Items)+len(v.Fields) > 0 }

// Float gives a number, or 0 or 1 for a truth value.
func (v Value) Float() (float64, error) {
	if v.Kind != Number && v.Kind != Boolean {
		return 0, fmt.Errorf("%s is %s, not a number", v, v.Kind)
	}
	return v.Num, nil
}

// Int gives a whole number. One beyond ±2^62 is held there: nothing that large is a size.
func (v Value) Int() (int, error) {
	f, err := v.Float()
	if err == nil && (f != math.Trunc(f) || math.IsInf(f, 0)) {
		err = fmt.Errorf("%s is not a whole number", v)
	}
	if err != nil {
		return 0, err
	}
	return int(min(max(f, -1<<62), 1<<62)), nil
}

// IntList gives a list of whole numbers.
func (v Value) IntList() ([]int, error) {
	if v.Kind != List {
		return nil, fmt.Errorf("%s is %s, not a list", v, v.Kind)
	}
	ns, err := lists.TryMap(v.Items, Value.Int)
	return append([]int{}, ns...), err // a scalar's shape is [] in JSON, and not null
}

// Equal compares by value; true equals 1.
func (v Value) Equal(w Value) bool {
	numeric := func(x Value) bool { return x.Kind == Number || x.Kind == Boolean }
	if numeric(v) && numeric(w) {
		return v.Num == w.Num
	}
	return v.Kind == w.Kind && v.Str == w.Str && slices.EqualFunc(v.Items, w.Items, Value.Equal) &&
		maps.EqualFunc(v.Fields, w.Fields, Value.Equal)
}

// size counts the value's parts and characters, and stops soon after it passes the limit.
func (v Value) size(limit int) int {
	n := 1 + len(v.Str)
	for _, item := range v.Items {
		if n > limit {
			return n
		}
		n += item.size(limit - n)
	}
	for _, field := range v.Fields {
		if n > limit {
			return n
		}
		n += field.size(limit - n)
	}
	return n
}

// String spells the value as JSON does.
func (v Value) String() string {
	switch v.Kind {
	case Number:
		if v.Num == math.Trunc(v.Num) && math.Abs(v.Num) < 1<<63 {
			return strconv.FormatFloat(v.Num, 'f', 0, 64)
		}
		return strconv.FormatFloat(v.Num, 'g', -1, 64)
	case Boolean:
		return strconv.FormatBool(v.Truth())
	case Text:
		quoted, _ := json.Marshal(v.Str) // a string always marshals
		return string(quoted)
	case List:
		parts := lists.Map(v.Items, Value.String)
		return "[" + strings.Join(parts, ", ") + "]"
	case Record:
		parts := lists.Map(v.Fields.Names(), func(name string) string { return Str(name).String() + ": " + v.Fields[name].String() })
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return "null"
}

// MarshalJSON writes the plain JSON value.
func (v Value) MarshalJSON() ([]byte, error) { return []byte(v.String()), nil }

// UnmarshalJSON reads any JSON value.
func (v *Value) UnmarshalJSON(data []byte) error {
	*v = Value{}
	switch data[0] {
	case 'n':
		return nil
	case 't', 'f':
		*v = Bool(data[0] == 't')
		return nil
	case '"':
		v.Kind = Text
		return json.Unmarshal(data, &v.Str)
	case '[':
		v.Kind = List
		return json.Unmarshal(data, &v.Items)
	case '{':
		v.Kind = Record
		return json.Unmarshal(data, &v.Fields)
	}
	v.Kind = Number
	return json.Unmarshal(data, &v.Num)
}
