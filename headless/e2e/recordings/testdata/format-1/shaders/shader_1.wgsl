
    struct Uniforms { nan: f32, scale: f32 }
    override width: u32;
    @group(0) @binding(0) var<uniform> u: Uniforms;
    @group(0) @binding(1) var<storage> x: array<f32>;
    @group(0) @binding(2) var<storage, read_write> y: array<f32>;
    @compute @workgroup_size(width) fn add(@builtin(global_invocation_id) id: vec3u) { y[id.x] += u.scale * x[id.x]; }