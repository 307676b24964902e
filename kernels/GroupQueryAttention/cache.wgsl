// The cache moves in pieces of eight channels, which stay in its own type until they are used.

alias Piece = mat2x4f;
const headPieces = D / 8;
{{if .float16}}
alias Stored = vec4u;

fn unpack(s: Stored) -> Piece { return Piece(vec4(unpack2x16float(s.x), unpack2x16float(s.y)), vec4(unpack2x16float(s.z), unpack2x16float(s.w))); }
fn pack(p: Piece) -> Stored { return vec4(pack2x16float(p[0].xy), pack2x16float(p[0].zw), pack2x16float(p[1].xy), pack2x16float(p[1].zw)); }
fn loadKey(i: u32) -> Stored { return presentKeyT[i]; }
fn loadValue(i: u32) -> Stored { return presentValueT[i]; }
{{else}}
alias Stored = Piece;

fn unpack(s: Stored) -> Piece { return s; }
fn pack(p: Piece) -> Stored { return p; }
fn loadKey(i: u32) -> Stored { return Stored(presentKeyT[2 * i], presentKeyT[2 * i + 1]); }
fn loadValue(i: u32) -> Stored { return Stored(presentValueT[2 * i], presentValueT[2 * i + 1]); }
{{end}}
// Where a piece lies in the present cache. Heads are counted through all batches.
fn cacheIndex(head: u32, position: u32, piece: u32) -> u32 { return (head * capacity + position) * headPieces + piece; }

// A piece of a new query or key before the norm divides it, and the sum of its channels' squares.
struct NewPiece { values: Piece, squares: f32 }

fn inverseRms(squares: f32) -> f32 { return select(1, inverseSqrt(squares / D + epsilon), normed); }

// The queries that read one head of the cache are numbered by token, and within a token by head.
// A row past the last stands for one of the last token.
fn tokenOf(row: u32) -> u32 { return min(row / groupHeads, S - 1); }
