// Fills a buffer: generated words, then guard words to the end. recipe.wgsl is appended.

struct Params { recipe: Recipe, words: u32, total: u32, guard: u32 }

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> data: array<u32>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let stride = groups.x * 256;
  var w = id.x;
  if (params.recipe.method == METHOD_INTEGER && params.recipe.span == 1 && params.recipe.bits == 32) { // poison, the commonest fill
    for (; w < params.words; w += stride) { data[w] = params.recipe.base; }
  } else {
    for (; w < params.words; w += stride) { data[w] = generatedWord(params.recipe, w); }
  }
  for (; w < params.total; w += stride) { data[w] = params.guard; }
}
