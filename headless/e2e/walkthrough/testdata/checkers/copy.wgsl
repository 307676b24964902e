// Copies seven float16 values by their bits, but for the fault that the test puts in.

fn half(word: u32, i: u32) -> u32 { return (word >> (i % 2 * 16)) & 0xffff; }
fn get_x(i: u32) -> u32 { return half(x[i / 2], i); }
fn get_y(i: u32) -> u32 { return half(y[i / 2], i); }
fn set_y(i: u32, bits: u32) { y[i / 2] = insertBits(y[i / 2], bits, i % 2 * 16, 16); }
fn isNaN(bits: u32) -> bool { return (bits & 0x7fff) > 0x7c00; }

@compute @workgroup_size(1)
fn main() {
  let before = get_y(0);
  for (var i = 0u; i < 7; i++) { set_y(i, get_x(i)); }
  FAULT;
}
