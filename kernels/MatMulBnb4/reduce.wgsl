// Adds up the sums of few_rows.wgsl over the threads along K, in two short stages.
// The sums pass through the start of `staged` in batches, and their runs gather after it.

const parts = depthLanes / run;
const firstRun = batch * workgroupSize;

// Shortens each of a batch of sums to `parts` terms.
fn addRuns(lane: u32, firstSum: u32, count: u32) {
  workgroupBarrier();
  if (lane < count * workgroupSize / run) {
    let first = lane / (parts * near) % (batch * columnLanes / near) * depthLanes * near + lane % (parts * near);
    staged[firstRun + firstSum * workgroupSize / run + lane] = staged[first]
      {{- range .run}}{{if .}} + staged[first + {{.}} * parts * near]{{end}}{{end}};
  }
  workgroupBarrier();
}

// Stores one of the workgroup's groups of four outputs.
fn save(i: u32, m0: u32, n0: u32) {
  let m = m0 + i / (columnLanes * quads);
  if (i >= sums * columnLanes || m >= M) { return; }
  let first = firstRun + i / near % (sums * columnLanes / near) * parts * near + i % near;
  let total = staged[first]{{range div .depthLanes .run}}{{if .}} + staged[first + {{.}} * near]{{end}}{{end}};
  store4Until_yT(m * N + n0 + (i % columnLanes * quads + i / columnLanes % quads) * 4, total, (m + 1) * N);
}
