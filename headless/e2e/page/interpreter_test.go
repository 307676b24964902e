package page

import (
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const reversal = `@group(0) @binding(0) var<storage, read> x: array<f32, 256>;
@group(0) @binding(1) var<storage, read_write> y: array<f32, 256>;
var<workgroup> tile: array<f32, 64>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
  tile[lane] = x[id.x];
  // wait here
  y[id.x] = tile[63 - lane];
}`

func TestARaceIsFoundAndMendedWithoutWebGPU(t *testing.T) {
	p := open(t, staticSite(t, withoutWebGPU)+"?view=edit")
	p.pasteShader(reversal)
	p.attempt("1", "A hazard", "race")
	p.counts(".wrong", 2)
	p.sees(".wrong", "tile[lane] =")
	p.sees(".wrong", "= tile[63 - lane]")
	p.retype("// wait here", "workgroupBarrier();")
	p.attempt("2", "Agrees with plain")
	p.counts(".wrong", 0)

	t.Log("the counts of each line, until it is changed")
	p.retype("@compute", "@compute")
	must(chromedp.Call(p.ctx, input.InsertText, input.InsertTextParams{Text: strings.Repeat("\n", 200)}))
	p.press(kb.Home)
	p.click("[data-do=counts]")
	p.inView("[data-message]")
	p.sees("[data-message^='1.00 KiB asked · 1.00 KiB moved']", "x[id.x]")
	p.sees("[data-message='4 barriers']", "workgroupBarrier")
	p.retype("63 - lane", "lane")
	p.counts("[data-message]", 0)
	p.attempt("3", "Wrong")
}
