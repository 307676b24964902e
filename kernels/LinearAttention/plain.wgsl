{{include "recurrence.wgsl"}}
// The output, and its bound.
fn outputOf(start: u32) -> vec2f {
  var sums = vec3f(); // the terms, their magnitudes, and the query's squares
  for (var first = 0u; first < D; first += 16) {
    @unroll for (var i = 0u; i < min(16, D); i++) {
      if (first + i < D) {
        let q = scale * load_query(start + first + i);
        sums += vec3(q * rows[first + i], abs(q * rows[first + i]), q * q);
      }
    }
  }
  return vec2(sums.x, sumBound(sums.y, D) + sqrt(sums.z) * (noise + drift));
}

fn afterToken(token: u32, head: u32, column: u32) {
  for (var reader = 0u; reader < readers; reader++) {
    let result = outputOf(queryStart(token, head, reader));
    store_output(outputStart(token, head, reader) + column, result.x);
    store_bound_output(outputStart(token, head, reader) + column, result.y);
  }
}

fn afterAll(state: u32, column: u32) {}
