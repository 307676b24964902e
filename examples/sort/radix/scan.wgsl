// One workgroup replaces each count with the sum of those before it. Each thread takes a run of them.

const threads = 64u;
const run = (counts_count + threads - 1) / threads;

var<workgroup> totals: array<u32, threads>;

@compute @workgroup_size(threads)
fn main(@builtin(local_invocation_index) lane: u32) {
  let end = min((lane + 1) * run, counts_count);
  for (var i = lane * run; i < end; i++) { totals[lane] += counts[i]; }
  workgroupBarrier();

  var sum = 0u;
  for (var other = 0u; other < lane; other++) { sum += totals[other]; }
  for (var i = lane * run; i < end; i++) {
    let count = counts[i];
    counts[i] = sum;
    sum += count;
  }
}
