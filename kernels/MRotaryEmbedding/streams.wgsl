// Which of a token's three positions a pair of channels takes its angle from.
fn stream(pair: u32) -> u32 {
{{- if .roundRobin}}
  return select(0, pair % 3, pair / 3 < select(u32(section1), u32(section2), pair % 3 == 2));
{{- else}}
  return u32(pair >= section0) + u32(pair >= section0 + section1);
{{- end}}
}

// A row of the tables. It is not below `rows` if the position is out of range.
fn position(pair: u32, token: u32) -> u32 {
  if (consecutive) { return u32(index_positionIds(0)) + token % S; }
  return u32(index_positionIds(stream(pair) * B * S + token));
}
