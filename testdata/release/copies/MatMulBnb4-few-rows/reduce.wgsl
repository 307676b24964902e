// Adds up the sums of few_rows.wgsl over the threads along K, in two short stages.
// The sums pass through the start of `staged` in batches, and their runs gather after it.

const runs = depthLanes / run;
const firstRun = batch * workgroupSize;

// Shortens each of a batch of sums to `runs` terms.
fn addRuns(lane: u32, firstSum: u32, count: u32) {
  workgroupBarrier();
  if (lane < count * workgroupSize / run) {
    let first = lane / (runs * near) % (batch * columnLanes / near) * depthLanes * near + lane % (runs * near);
    staged[firstRun + firstSum * workgroupSize / run + lane] = staged[first]
      {{- range .run}}{{if .}} + staged[first + {{.}} * runs * near]{{end}}{{end}};
  }
  workgroupBarrier();
}

// Stores one of the workgroup's groups of four outputs.
fn save(i: u32, share: Share) {
  if (i >= sums * columnLanes) { return; }
  let first = firstRun + i / near % (sums * columnLanes / near) * runs * near + i % near;
  let total = staged[first]{{range div .depthLanes .run}}{{if .}} + staged[first + {{.}} * near]{{end}}{{end}};
  store(share, i / (columnLanes * quads), (i % columnLanes * quads + i / columnLanes % quads) * 4, total);
}
