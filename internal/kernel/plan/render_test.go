package plan_test

import (
	"strings"
	"testing"

	"example.com/wgslbench/internal/kernel/plan"
)

func TestAnActionInACommentIsText(t *testing.T) {
	for shader, want := range map[string]string{
		"a = {{.n}}; // as in {{tile}}\nb = {{.n}};":  "a = 10; // as in {{tile}}\nb = 10;",
		"/* {{ /* {{{ */ {{end}} */ {{.n}} / {{.n}}":  "/* {{ /* {{{ */ {{end}} */ 10 / 10",
		`{{"//"}} {{.n}} {{"}} /*"}} {{.n}}`:          "// 10 }} /* 10",
		"{{/* it's }} // */}}{{.n}} {{`\"//`}}{{.n}}": `10 "//10`,
		`{{if '"'}}{ {{.n}} }{{end}} // " {{`:         `{ 10 } // " {{`,
	} {
		if code := build(t, request(t, template("1"), shader)).Steps[0].Code; !strings.HasPrefix(code, want+"\n") {
			t.Errorf("%s gives\n%s", shader, code)
		}
	}
	_, err := plan.Build(request(t, template("1"), "{{if .n}} a // {{end}}"))
	if err == nil || !strings.Contains(err.Error(), "an action in a WGSL comment is only text") {
		t.Errorf("got %v", err)
	}
}

func TestTemplatesThatRunAwayAreRefused(t *testing.T) {
	const large = `{{$s := "xxxxxxxx"}}{{range 18}}{{$s = print $s $s}}{{end}}`
	doubling := func(call string) string { return `{{$s := "<\\%"}}{{range 80}}{{$s = ` + call + `}}{{end}}` }
	for shader, want := range map[string]string{
		doubling(`printf "%s%s" $s $s`):                                  "longer than the limit of 4 MiB",
		doubling(`printf "%[1]s%[1]s" $s`):                               "longer than the limit of 4 MiB",
		doubling(`printf "%q" $s`):                                       "longer than the limit of 4 MiB",
		doubling(`print $s $s`):                                          "longer than the limit of 4 MiB",
		doubling(`println $s $s`):                                        "longer than the limit of 4 MiB",
		doubling(`html $s $s`):                                           "longer than the limit of 4 MiB",
		doubling(`js $s`):                                                "longer than the limit of 4 MiB",
		doubling(`urlquery $s $s`):                                       "longer than the limit of 4 MiB",
		`{{printf "%999999d" 1}}`:                                        "a number below 100",
		`{{printf "%*d" 999999 1}}`:                                      "a number below 100",
		large + `{{range 99}}{{$t := print $s}}{{end}}`:                  "limit of 64 MiB",
		large + `{{include "bound.wgsl" (print "f32=" $s)}}`:             "longer than the limit of 4 MiB",
		`{{range 100000}}{{$part := include "part.wgsl"}}{{end}}`:        "limit of 64 MiB",
		`{{define "a"}}{{template "a"}}{{end}}{{template "a"}}`:          "deeper than the limit of 64",
		strings.Repeat("{{if 1}}", 300) + strings.Repeat("{{end}}", 300): "nest deeper than the limit of 256",
		strings.Repeat("{{/*}}", 20000):                                  "limit of 64 KiB",
		strings.Repeat(`{{\"}}`, 20000):                                  "limit of 64 KiB",
		strings.Repeat("{{$x := 1}}", 6000):                              "limit of 64 KiB",
	} {
		if _, err := plan.Build(request(t, template("1"), shader)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80s: got %.300v, want %s", shader, err, want)
		}
	}
}
