// One workgroup takes all 256 values, and each thread adds them up for itself.
@group(0) @binding(0) var<uniform> temperature: f32;
@group(0) @binding(1) var<storage, read> hidden: array<f32>;
@group(0) @binding(2) var<storage, read_write> scores: array<f32>;

var<workgroup> powers: array<f32, 256>;

@compute @workgroup_size(256)
fn main(@builtin(local_invocation_index) i: u32) {
  powers[i] = exp(hidden[i] / temperature);
  workgroupBarrier();
  var sum = 0.0;
  for (var k = 0; k < 256; k++) { sum += powers[k]; }
  scores[i] = powers[i] / sum;
}
