{{include "recurrence.wgsl"}}
fn afterToken(token: u32, head: u32, column: u32) {}

fn afterAll(state: u32, column: u32) {
  for (var row = 0u; row < D; row++) {
    store_presentState((state * D + row) * Dv + column, rows[row]);
    store_bound_presentState((state * D + row) * Dv + column, noise + drift);
  }
}
