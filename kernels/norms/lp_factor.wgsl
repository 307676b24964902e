// What a row is multiplied by, given the sum of its elements' powers. A row of zeros stays one.
fn factorOf(sum: f32) -> f32 { return select(select(1 / sum, inverseSqrt(sum), power == 2), 0.0, sum == 0); }
