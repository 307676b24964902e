// Builds word w of an output of so many bytes, from pieces of pieceBytes.
fn assembleWord(w: u32, bytes: u32) -> u32 {
  var word = 0u;
  @unroll for (var k = 0u; k < 4; k += pieceBytes) {
    let byte = min(4 * w + k, bytes - pieceBytes);
    let source = locate(byte / elementBytes);
    let origin = source.index * elementBytes + byte % elementBytes;
    word |= extractBits(fetch(source.part, origin / 4), origin % 4 * 8, pieceBytes * 8) << (k * 8);
  }
  return word;
}
