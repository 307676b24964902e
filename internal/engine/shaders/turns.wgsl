// Counts the turns that a loop really takes. The hash keeps a compiler from working that out.

@group(0) @binding(0) var<uniform> turns: u32;
@group(0) @binding(1) var<storage, read_write> taken: vec2u;

@compute @workgroup_size(1)
fn main() {
  var hash = 1u;
  var count = 0u;
  for (; count < turns && hash != 0; count++) { hash = (hash * hash + count) | (count + 1); }
  taken = vec2(count, hash);
}
