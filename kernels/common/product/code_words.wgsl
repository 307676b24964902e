// Reads SOURCE, a tensor of COUNT bytes in rows of LENGTH that is bound as u32.

// Four codes from byte i on, each raised by SHIFT so that it has no sign. Those past the tensor's end have no meaning.
fn WORD_AT(i: u32) -> i32 {
  const last = (COUNT - 1) / 4;
  var word = SOURCE[min(i / 4, last)];
  @fold if (LENGTH % 4 != 0) {
    let offset = i % 4 * 8;
    word = (word >> offset) | ((SOURCE[min(i / 4 + 1, last)] << 8) << (24 - offset));
  }
  return bitcast<i32>(word ^ (SHIFT * 0x01010101u));
}
