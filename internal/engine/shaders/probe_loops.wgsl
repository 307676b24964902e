// This is appended to a shader whose threads end by calling wgslbench_probeLoops. Once lavapipe has no turns left for a thread,
// each further loop takes one turn only. The second word is never written, but keeps a compiler from unrolling this loop.

@group(0) @binding({{.}}) var<storage, read_write> wgslbench_cut: array<u32, 2>;

fn wgslbench_probeLoops() {
  let wanted = 3 + wgslbench_cut[1] % 2;
  var hash = 1u;
  var turns = 0u;
  for (; turns < wanted && hash != 0; turns++) { hash = (hash * hash + turns) | (turns + 1); }
  if (turns < wanted) { wgslbench_cut[0] = 1; }
}
