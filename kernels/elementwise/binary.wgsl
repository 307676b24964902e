{{include "walk.wgsl" "OFFSET=offsetA" "STRIDES=stridesA"}}
{{include "walk.wgsl" "OFFSET=offsetB" "STRIDES=stridesB"}}
fn combine(a: vec4f, b: vec4f) -> vec4f {
  return a {{if eq .op "Add"}}+{{else if eq .op "Sub"}}-{{else if eq .op "Mul"}}*{{else}}/{{end}} b;
}
