// Adds check.Noise to a float tensor, in place. A thread takes runs of elements, which are each other's neighbours.
// Zeros stay, since they are mostly unused or masked, and so does what is not finite.

struct Params { count: u32, isHalf: u32, seed: u32, ofElement: f32, ofNeighbours: f32, mostNeighbours: f32, absolute: f32 }

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> data: array<u32>;

const RUN = 32u;

fn isOrdinary(i: u32) -> bool {
  if (params.isHalf == 0) { return (data[i] & 0x7fffffff) - 1 < 0x7f000000; }
  return (extractBits(data[i / 2], i % 2 * 16, 15) - 1) < 0x7bff;
}

fn load(i: u32) -> f32 {
  if (params.isHalf == 0) { return bitcast<f32>(data[i]); }
  return unpack2x16float(extractBits(data[i / 2], i % 2 * 16, 16)).x;
}

fn store(i: u32, value: f32) {
  if (params.isHalf == 0) {
    data[i] = bitcast<u32>(value);
  } else {
    data[i / 2] = insertBits(data[i / 2], pack2x16float(vec2(clamp(value, -65504, 65504), 0)), i % 2 * 16, 16);
  }
}

// Two numbers from -1 to 1.
fn draw(i: u32) -> vec2f {
  var x = (i ^ params.seed) * 0x9e3779b1 + params.seed;
  x = (x ^ (x >> 16)) * 0x85ebca6b;
  x = (x ^ (x >> 13)) * 0xc2b2ae35;
  return unpack2x16snorm(x ^ (x >> 16));
}

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var first = id.x * RUN; first < params.count; first += groups.x * 256 * RUN) {
    let end = min(first + RUN, params.count);
    var squares = 0.0;
    for (var i = first; i < end; i++) {
      if (isOrdinary(i)) {
        let size = min(abs(load(i)), 1e18);
        squares += size * size;
      }
    }
    let neighbours = min(sqrt(squares / f32(end - first)), params.mostNeighbours);
    for (var i = first; i < end; i++) {
      if (isOrdinary(i)) {
        let value = load(i);
        let parts = draw(i);
        store(i, value - abs(parts.x) * params.ofElement * value + parts.y * (params.ofNeighbours * neighbours + params.absolute));
      }
    }
  }
}
