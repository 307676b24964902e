// EyeLike in two steps: one sizes the grid on the GPU, and the other writes a one for each of its workgroups.

struct Sizes { rows: u32, cols: u32 }

#ifdef IMMEDIATES
var<immediate> sizes: Sizes;
#else
@group(0) @binding(0) var<uniform> sizes: Sizes;
#endif
@group(0) @binding(1) var<storage, read_write> grid: array<u32>;
@group(0) @binding(2) var<storage, read_write> result: array<f32>;

@compute @workgroup_size(1)
fn measure() {
  grid[1] = min(sizes.rows, sizes.cols);
  grid[2] = 1;
  grid[3] = 1;
}

@compute @workgroup_size(1)
fn ones(@builtin(workgroup_id) id: vec3u) { result[id.x * sizes.cols + id.x] = 1; }
