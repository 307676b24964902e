// tiled.wgsl's tile of A, step by step: one read gives four rows. An item then takes four
// stores, but a thread holds only one step in its registers, which suits wide tiles.

var<workgroup> stagedA: array<array<array<Quad, pitch>, sliceSteps>, buffers * slices>;

// How many neighbouring threads stage one row. More than four would meet in the banks.
const inRow = select(stepQuads, 4, stepQuads % 4 == 0);

// Which row of the tile is a thread's row m. They are dealt out in fours, and what is left of them singly.
const rowsInFours = rowsPerThread / 4 * 4;
fn rowOf(m: u32, rowLane: u32) -> u32 { return select(m * rowLanes + rowLane, (m / 4 * rowLanes + rowLane) * 4 + m % 4, m < rowsInFours); }

fn stageItem(side: u32, row: u32, k: u32, values: Numbers) {
  @unroll for (var j = 0u; j < 4; j++) { stagedA[sheetOf(side, k)][k / 4 % (sliceSteps / 4) * 4 + j][row / 4][row % 4] = values[j]; }
}

fn addSlice(sums: ptr<function, Sums>, side: u32, slice: u32, rowLane: u32, columnLane: u32) {
  let sheet = side * slices + slice;
  @unroll for (var k = 0u; k < sliceSteps; k++) {
    var a: StepOfA;
    @unroll for (var m = 0u; m < rowsPerThread; m++) {
      if (m < rowsInFours) {
        a[m] = stagedA[sheet][k][m / 4 * rowLanes + rowLane][m % 4];
      } else {
        a[m] = stagedA[sheet][k][(m * rowLanes + rowLane) >> 2][(m * rowLanes + rowLane) & 3];
      }
    }
    addStep(sums, a, sheet, k, columnLane);
  }
}
