// All inputs are loaded before the first mean, and the row stays in registers throughout.
{{if .shuffles}}enable subgroups;{{end}}

{{include "special.wgsl"}}
{{include "row_share.wgsl"}}
{{include "across_lanes.wgsl" "ACROSS=rowSum" "JOIN=add" "BUFFER=rowSums"}}
{{include "across_lanes.wgsl" "ACROSS=powerSum" "JOIN=add" "BUFFER=powerSums"}}
struct Held { value: Piece, weight: Piece, offset: Piece }

fn fetch(share: Share, p: u32) -> Held {
  let column = min(columnOf(share, p), width - pieceSize);
  let i = share.row * width + column;
  let value = {{.load}}_x(i){{if eq .residual "add"}} + {{.load}}_skip(i){{end}};
  return Held(value, {{.load}}_gamma(column), {{if eq .shift "add"}}{{.load}}_beta(column){{else}}Piece(){{end}});
}

@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let share = shareOf(group, thread);
  let power = vec4(f32(load_exponent(0)));
  let least = load_epsilon(0);
  let dividend = {{if eq .division "inverse"}}load_one(0){{else}}1f{{end}};
  var held: array<Held, pieces>;
  var total = Piece();
  @unroll for (var p = 0u; p < pieces; p++) {
    held[p] = fetch(share, p);
    total += select(Piece(), held[p].value, inRow(share, p));
  }
  @unroll for (var p = 0u; p < select(0, pieces, hasSum); p++) {
    if (owns(share, p)) { {{.store}}_sum(share.row * width + columnOf(share, p), held[p].value); }
  }
  let mean = {{if eq .centre "mean"}}rowSum(sumOf(total), thread) / width{{else}}0f{{end}};

  total = Piece();
  @unroll for (var p = 0u; p < pieces; p++) {
    held[p].value -= mean;
    total += select(Piece(), power4(vec4f(held[p].value), power){{if eq .pieceSize 1}}.x{{end}}, inRow(share, p));
  }
  let scale = dividend * inverseSqrt(powerSum(sumOf(total), thread) / width + least);
  @unroll for (var p = 0u; p < pieces; p++) {
    if (owns(share, p)) { {{.store}}_y(share.row * width + columnOf(share, p), held[p].value * scale * held[p].weight + held[p].offset); }
  }
}
