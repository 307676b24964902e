// The columns are those of the query, then of the key, then of the value.
fn storeOutput(row: u32, n: u32, sums: vec4f) {
  if (n < queryColumns) {
    store4_query(row * queryColumns + n, sums{{if eq .queryBiased "add"}} + load4_queryBias(n){{end}});
  } else if (n < queryColumns + keyColumns) {
    let column = n - queryColumns;
    store4_key(row * keyColumns + column, sums{{if eq .keyBiased "add"}} + load4_keyBias(column){{end}});
  } else {
    let column = n - queryColumns - keyColumns;
    store4_value(row * valueColumns + column, sums{{if eq .valueBiased "add"}} + load4_valueBias(column){{end}});
  }
}
