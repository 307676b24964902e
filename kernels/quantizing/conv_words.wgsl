// words.wgsl for ConvInteger. The rows are the filters, and a column has the inputs that one pixel meets.
// The padding, and the steps past the end of K, hold the input's zero point, and so add nothing.

{{include "convolution/terms.wgsl"}}
const xShift = {{if eq .dtypes.x "int8"}}128u{{else}}0u{{end}};
const wShift = {{if eq .dtypes.w "int8"}}128u{{else}}0u{{end}};

fn zeroOfRow(batch: u32, row: u32) -> u32 {
  return wShift{{if .wZeroPoints}} + u32(load_wZeroPoint((batch % groups * M + row) % wZeroPoints)){{end}};
}
fn zeroOfColumn(column: u32) -> u32 { return xShift{{if .xZeroPoints}} + u32(load_xZeroPoint(0)){{end}}; }

fn wordOfRow(row: u32, word: u32) -> u32 {
  var codes: vec4u;
  @unroll for (var i = 0u; i < 4; i++) { codes[i] = wShift + u32(load_w(weightPlace(row, min(4 * word + i, K - 1)))); }
  return pack4xU8(codes);
}

fn wordsOfColumns(column: u32, word: u32) -> vec4u {
  var words: vec4u;
  @unroll for (var n = 0u; n < 4; n++) {
    var codes: vec4u;
    @unroll for (var i = 0u; i < 4; i++) {
      let source = inputOf(pixelAt(column + n), min(4 * word + i, K - 1));
      codes[i] = select(zeroOfColumn(0), xShift + u32(load_x(source.place)), source.inside && 4 * word + i < K);
    }
    words[n] = pack4xU8(codes);
  }
  return words;
}

{{include "words.wgsl"}}
