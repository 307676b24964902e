fn storeOutput(row: u32, n: u32, sums: vec4f) { store4Until_yT(row * N + n, sums, (row + 1) * N); }
