// For a transpose that moves the last axis. A thread loads a block of four by four elements with
// wide loads, turns it in its registers, and writes it with wide stores. Threads take their blocks in
// patches, so that neighbours use up whole lines of memory on both sides.

{{include "walk.wgsl" "OFFSET=offset" "STRIDES=dataStrides"}}
// The output is [before, down, between, across], and `down` runs along the data's rows.
const patchDown = workgroupSize / patchAcross;
const patchesAcross = (across / 4 + patchAcross - 1) / patchAcross;
const patchesDown = (down / 4 + patchDown - 1) / patchDown;

@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let task = groupIndex(group);
  let left = (task % patchesAcross * patchAcross + thread % patchAcross) * 4;
  let top = (task / patchesAcross % patchesDown * patchDown + thread / patchAcross) * 4;
  let plane = task / (patchesAcross * patchesDown);
  if (left >= across || top >= down || task >= groupCount) { return; }
  let corner = ((plane / between * down + top) * between + plane % between) * across + left;
  let origin = (first + offset(corner)) / 4;
  const step = dataStrides[rank - 1] / 4;
  let a = data[origin];
  let b = data[origin + step];
  let c = data[origin + 2 * step];
  let d = data[origin + 3 * step];
  @unroll for (var k = 0u; k < 4; k++) {
    let at = (corner + k * between * across) / 4;
    if (elementBytes == 4) {
      output[at] = vec4(a[k], b[k], c[k], d[k]);
    } else {
      const shift = k % 2 * 16;
      output[at] = vec2(insertBits(a[k / 2] >> shift, b[k / 2] >> shift, 16, 16), insertBits(c[k / 2] >> shift, d[k / 2] >> shift, 16, 16));
    }
  }
}
