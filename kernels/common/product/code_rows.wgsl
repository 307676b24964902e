// For an input.wgsl of codes: the rows of A are those of the tensor a, and the first is its row firstRow.

const rowShift = {{if .signedRows}}128{{else}}0{{end}};
{{include "product/code_words.wgsl" "WORD_AT=wordOfRow" "SOURCE=a" "COUNT=a_count" "LENGTH=terms" "SHIFT=rowShift"}}
fn zeroOfRow(m: u32) -> i32 {
  var zero = rowShift;
  @fold if (aZeroPoints > 0) { zero += i32(load_aZeroPoint((firstRow + m) % aZeroPoints)); }
  return zero;
}

// Four words of a row. Past its end they hold the zero point.
fn activations(m: u32, k: u32, ragged: bool) -> vec4i {
  var four: vec4i;
  @unroll for (var i = 0u; i < 4; i++) {
    let term = 4 * (k + i);
    four[i] = wordOfRow((firstRow + m) * terms + term);
    if (ragged || terms % 4 != 0) {
      let inside = insertBits(0, -1, 0, 8 * (terms - min(term, terms)));
      four[i] = (four[i] & inside) | ((zeroOfRow(m) * 0x01010101) & ~inside);
    }
  }
  return four;
}
