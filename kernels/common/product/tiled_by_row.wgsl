// tiled.wgsl's tile of A, row by row: one store stages an item, and one read gives four steps of a row.

// The odd length spreads the rows over the banks.
var<workgroup> stagedA: array<array<array<Numbers, stepQuads | 1>, tileM>, buffers>;

// How many neighbouring threads stage one row.
const inRow = stepQuads;

// Which row of the tile is a thread's row m.
fn rowOf(m: u32, rowLane: u32) -> u32 { return m * rowLanes + rowLane; }

fn stageItem(side: u32, row: u32, k: u32, values: Numbers) { stagedA[side % buffers][row][k / 4] = values; }

fn addSlice(sums: ptr<function, Sums>, side: u32, slice: u32, rowLane: u32, columnLane: u32) {
  @unroll for (var quad = 0u; quad < sliceSteps / 4; quad++) {
    var rows: array<Numbers, rowsPerThread>;
    @unroll for (var m = 0u; m < rowsPerThread; m++) { rows[m] = stagedA[side][rowOf(m, rowLane)][slice * (sliceSteps / 4) + quad]; }
    @unroll for (var k = 0u; k < 4; k++) {
      var a: StepOfA;
      @unroll for (var m = 0u; m < rowsPerThread; m++) { a[m] = rows[m][k]; }
      addStep(sums, a, side * slices + slice, 4 * quad + k, columnLane);
    }
  }
}
