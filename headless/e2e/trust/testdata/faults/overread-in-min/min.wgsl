// one-more reads an element past the end, which for the narrow types lies in the tensor's last word.

@compute @workgroup_size(1)
fn main() {
  var least = load_x(0);
  for (var j = 1u; j < count{{if eq .way "one-more"}} + 1{{end}}; j++) { least = min(least, load_x(j)); }
  store_y(0, least);
}
