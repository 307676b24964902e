// Gives a tensor the contents that it starts with: some words of another, then a pattern of two words.
// With `counting` it writes nothing, and counts the lines that differ from those contents.

struct Params { pattern: vec2u, words: u32, copiedWords: u32, counting: u32 }

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> source: array<u32>;
@group(0) @binding(2) var<storage, read_write> data: array<u32>;
@group(0) @binding(3) var<storage, read_write> changedLines: atomic<u32>;

const LINE_WORDS = {{.}};

fn startWord(w: u32) -> u32 {
  if (w < params.copiedWords) { return source[w]; }
  return params.pattern[w % 2];
}

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let stride = groups.x * 256;
  if (params.counting == 0) {
    for (var w = id.x; w < params.words; w += stride) { data[w] = startWord(w); }
    return;
  }
  var count = 0u;
  for (var first = id.x * LINE_WORDS; first < params.words; first += stride * LINE_WORDS) {
    var changed = false;
    for (var w = first; w < min(first + LINE_WORDS, params.words); w++) { changed |= data[w] != startWord(w); }
    count += u32(changed);
  }
  if (count > 0) { atomicAdd(&changedLines, count); }
}
