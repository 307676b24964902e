package page

import (
	"strconv"
	"strings"
	"testing"
)

const rowSums = `struct Params { cols: u32, alpha: f32 }
@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;
@group(0) @binding(2) var<uniform> params: Params;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let first = id.x * params.cols;
  if (first >= arrayLength(&x)) { return; }
  var sums = vec2f();
  for (var i = 0u; i < params.cols; i++) { sums[0] += x[frist + i]; }
  y[id.x] = params.alpha * (sums.x + sums.y);
}`

const histogram = `@group(0) @binding(0) var<storage, read> values: array<u32>;
@group(0) @binding(1) var<storage, read_write> bins: array<atomic<u32>>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) { atomicAdd(&bins[values[id.x]], 1u); }`

func (p *tab) pasteShader(code string) {
	p.Helper()
	p.fill("[name=shader]", code)
	p.click("[data-do=use-shader]")
	p.sees("#guesses")
}

func (p *tab) answer(question, value string) {
	p.Helper()
	p.fill("[name=guess][data-key='"+question+"']", value)
}

func TestAPastedShader(t *testing.T) {
	p := open(t, staticSite(t, "")+software+"&view=edit")
	p.pasteShader(rowSums)
	p.sees("#guesses", "params.alpha", "params.cols", "Shape of y")

	t.Log("a typo is mended in one file, and a wrong guess is not the shader's fault")
	p.attempt("1", "Does not compile")
	p.sees(".wrong[data-message*=frist]")
	p.retype("frist", "first")
	p.stored("my-shader", "shader.wgsl", "text == "+strconv.Quote(strings.Replace(rowSums, "frist", "first", 1)))
	p.attempt("2", "Check the guesses")
	p.answer("Shape of x", "64, 4096")
	p.answer("Shape of y", "64")
	p.answer("params.cols: u32", "4096")
	p.attempt("3", "Agrees with plain")

	t.Log("a sum in another order passes, and a dropped factor does not")
	p.retype("sums[0]", "sums[i % 2]")
	p.attempt("4", "Agrees with plain")
	p.retype("params.alpha * ", "1 * ")
	p.attempt("5", "Wrong")

	t.Log("atomics begin at zero")
	p.click("[data-do=starting]")
	p.pasteShader(histogram)
	p.attempt("1", "Agrees with plain")
	p.retype("1u", "2u")
	p.attempt("2", "Wrong")
}

// cubes has 16 threads too many, and pow is undefined below zero.
const cubes = `@group(0) @binding(0) var<storage, read> x: array<f32, 240>;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  // guard
  y[id.x] = pow(x[id.x], 3);
}`

func TestAMendedPasteIsNotHeldToItsFaults(t *testing.T) {
	const guard = "if id.x >= 240 { return; }"
	for name, pasted := range map[string]string{"past the end": cubes, "undefined": strings.Replace(cubes, "// guard", guard+" // guard", 1)} {
		t.Run(name, func(t *testing.T) {
			p := open(t, staticSite(t, withoutWebGPU)+"?view=edit")
			p.pasteShader(pasted)
			p.answer("Shape of y", "240")
			p.attempt("1", "Check the guesses")

			t.Log("an edit that does not pass is no reference either")
			p.retype("// guard", guard)
			p.attempt("2", "shader.wgsl:7", "pow(")
			p.stored("my-shader", "unchanged.wgsl", "text == "+strconv.Quote(pasted))

			p.retype("pow(x[id.x], 3)", "x[id.x] * x[id.x] * x[id.x]")
			p.attempt("3", "Agrees with plain")
			p.sees(".notice", "my-shader did not pass as you pasted it")
			p.retype("] = x", "] = 2 * x")
			p.attempt("4", "Wrong")
		})
	}
}

func TestARaceOfTooManyWorkgroupsIsBlamedOnTheGuess(t *testing.T) {
	p := open(t, staticSite(t, withoutWebGPU)+"?view=edit")
	p.pasteShader(`@group(0) @binding(0) var<storage, read> x: array<f32, 4>;
@group(0) @binding(1) var<storage, read_write> y: array<f32, 4>;
@compute @workgroup_size(1) fn main() {
  for (var i = 0; i < 4; i++) { y[i] = x[i]; }
  for (var i = 0; i < 4; i++) { y[i] *= 2; }
}`)
	p.attempt("1", "Check the guesses", "race")
	p.answer("Workgroups along x", "1")
	p.attempt("2", "Agrees with plain")
}
