// A convolution is a product for each batch and group: M filters of K weights, times K inputs for each of N pixels.
// Step k of K is tap k % taps of the group's channel k / taps.

{{include "window.wgsl"}}
// Where the current product's filters begin in w, and its channels in x.
var<private> firstA: u32;
var<private> firstInput: u32;

fn selectBatch(batch: u32) {
  firstA = batch % groups * (M * K);
  firstInput = batch * (K / taps * inPixels);
}

fn weightPlace(m: u32, k: u32) -> u32 { return firstA + select(m * K + k, (k / taps * M + m) * taps + k % taps, transposed); }

fn inputOf(pixel: vec3u, k: u32) -> Source { return sourceOf(firstInput + k / taps * inPixels, pixel, tapAt(k)); }
