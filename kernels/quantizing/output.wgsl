fn storeOutput(row: u32, n: u32, sums: vec4i) { store4Until_y(row * N + n, sums, (row + 1) * N); }
