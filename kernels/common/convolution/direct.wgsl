// For groups with too few filters to fill a tile, as in a depthwise convolution. A thread sums four neighbouring pixels
// of one row and channel. They share each weight, and the compiler loads an input only once for all that use it.

{{include "convolution/terms.wgsl"}}
{{include "output.wgsl"}}
@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  const rowLength = outputExtent.z;
  let thread = groupIndex(group) * workgroupSize + lane;
  let channel = thread / rowQuads / (N / rowLength);
  let rowStart = thread / rowQuads % (N / rowLength) * rowLength;
  let column = thread % rowQuads * 4;
  if (channel >= batches * M) { return; }
  selectBatch(channel / M);
  let pixel = pixelAt(rowStart) + vec3(0, 0, column);
  var sums = vec4f();
  for (var c = 0u; c < K / taps; c++) {
    // SwiftShader can take minutes to compile all taps written out.
    {{if not .software}}@unroll {{end}}for (var tap = 0u; tap < taps; tap++) {
      var inputs: vec4f;
      @unroll for (var i = 0u; i < 4; i++) {
        let source = sourceOf(firstInput + c * inPixels, pixel + vec3(0, 0, i), tapAt(tap));
        // A pixel past the end of its row may reach past the end of x.
        inputs[i] = select(0.0, load_x(select(min(source.place, x_count - 1), source.place, rowLength % 4 == 0)), source.inside);
      }
      sums += load_w(weightPlace(channel % M, c * taps + tap)) * inputs;
    }
  }
  storeUntil(channel, rowStart + column, sums, rowStart + rowLength);
}
