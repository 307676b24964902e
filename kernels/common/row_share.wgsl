// Divides `rows` of `width` elements among threads. `lanes` threads share a row, or one of its `parts`
// if it is too long for their registers. Each holds `pieces` pieces of one element, or of four.

{{- if eq .pieceSize 4}}
alias Piece = vec4f;
fn sumOf(piece: Piece) -> f32 { return (piece.x + piece.y) + (piece.z + piece.w); }
fn maxOf(piece: Piece) -> f32 { return max(max(piece.x, piece.y), max(piece.z, piece.w)); }
{{- else}}
alias Piece = f32;
fn sumOf(piece: Piece) -> f32 { return piece; }
fn maxOf(piece: Piece) -> f32 { return piece; }
{{- end}}
fn add(a: f32, b: f32) -> f32 { return a + b; }

// A spare thread must still meet the barriers, so it reads as the last one does and writes nothing.
struct Share { row: u32, part: u32, lane: u32, spare: bool }

fn shareOf(group: vec3u, thread: u32) -> Share {
  let wanted = groupIndex(group) * (workgroupSize / lanes) + thread / lanes;
  let task = min(wanted, rows * parts - 1);
  return Share(task % rows, task / rows % parts, thread % lanes, wanted != task);
}

// Where in its row a thread's piece p starts.
fn columnOf(share: Share, p: u32) -> u32 { return ((share.part * pieces + p) * lanes + share.lane) * pieceSize; }

fn inRow(share: Share, p: u32) -> bool {
  return (((parts - 1) * pieces + p + 1) * lanes * pieceSize <= width) || columnOf(share, p) < width;
}

fn owns(share: Share, p: u32) -> bool { return !share.spare && inRow(share, p); }
