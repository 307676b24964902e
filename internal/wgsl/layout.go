package wgsl

import "strings"

// Member is a field of a struct. Its type is spelt without spaces.
type Member struct{ Name, Type string }

func spelling(c cursor) string { return strings.Join(strings.Fields(c.String()), "") }

// TypeOf spells the type of a top-level variable, without spaces.
func (m *Module) TypeOf(variable string) string {
	rest := m.declared[variable].rest
	rest.accept(":")
	return spelling(rest.until("="))
}

// Members lists a struct's fields, and nothing for any other type.
func (m *Module) Members(structName string) (members []Member) {
	d := m.declared[structName]
	if d.keyword != "struct" {
		return nil
	}
	d.rest.through("{")
	for body := d.rest.until("}"); !body.done(); {
		for body.accept("@") {
			if body.take(); body.accept("(") {
				body.through(")")
			}
		}
		member := Member{Name: body.take().Text}
		body.accept(":")
		member.Type = spelling(body.through(","))
		for !body.done() && strings.Count(member.Type, "<") > strings.Count(member.Type, ">") { // as in array<u32, 4>
			member.Type += "," + spelling(body.through(","))
		}
		members = append(members, member)
	}
	return members
}
