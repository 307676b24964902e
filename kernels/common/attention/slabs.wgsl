// The slabs of two_products.wgsl, and how its threads load and stage them. Past the last key, that one repeats.

// slabPieces pieces of every query, by fours of rows, and of every key. The odd sizes spread them over the banks.
var<workgroup> querySlab: array<array<vec4f, 8 * slabPieces + 1>, tileRows / 4>;
var<workgroup> keySlab: array<array<vec4f, 2 * slabPieces + 1>, tileKeys>;
// slabKeys whole values.
var<workgroup> valueSlab: array<array<vec4f, valuePlaces>, slabKeys>;

const queryItems = tileRows * slabPieces;
const keyItems = tileKeys * slabPieces;
const valueItems = slabKeys * valuePieces;
const queryLoads = (queryItems + threads - 1) / threads;
const keyLoads = (keyItems + threads - 1) / threads;
const valueLoads = (valueItems + threads - 1) / threads;

alias FetchedQueries = array<Stored, queryLoads>;
alias FetchedKeys = array<Stored, keyLoads>;
alias FetchedValues = array<Stored, valueLoads>;

// Where four channels of one of four queries lie. Neighbouring threads write neighbouring elements.
fn queryPlace(row: u32, quad: u32) -> u32 { return (quad % 2 * 4 + row % 4) * slabPieces + quad / 2; }

fn fetchQueries(task: Task, slab: u32, thread: u32) -> FetchedQueries {
  var fetched = FetchedQueries();
  @unroll for (var i = 0u; i < queryLoads; i++) {
    let item = (i * threads + thread) % queryItems;
    fetched[i] = queryPiece(task, task.firstRow + item / slabPieces, slab * slabPieces + item % slabPieces);
  }
  return fetched;
}

fn fetchKeys(task: Task, start: u32, slab: u32, thread: u32) -> FetchedKeys {
  var fetched = FetchedKeys();
  @unroll for (var i = 0u; i < keyLoads; i++) {
    let item = (i * threads + thread) % keyItems;
    fetched[i] = keyPiece(task, min(start + item / slabPieces, task.endKey - 1), slab * slabPieces + item % slabPieces);
  }
  return fetched;
}

fn fetchValues(task: Task, start: u32, thread: u32) -> FetchedValues {
  var fetched = FetchedValues();
  @unroll for (var i = 0u; i < valueLoads; i++) {
    let item = (i * threads + thread) % valueItems;
    fetched[i] = valuePiece(task, min(start + item / valuePieces, task.endKey - 1), item % valuePieces);
  }
  return fetched;
}

fn stageQueries(fetched: FetchedQueries, thread: u32) {
  @unroll for (var i = 0u; i < 2 * queryLoads; i++) {
    let item = i / 2 * threads + thread;
    let row = item / slabPieces;
    if (item < queryItems) { querySlab[row / 4][queryPlace(row, item % slabPieces * 2 + i % 2)] = unpack(fetched[i / 2])[i % 2]; }
  }
}

// Neighbouring channels of the keys are swapped. The two factors of a product then lie in an even
// and an odd register, which an NVIDIA GPU reads at once.
fn stageKeys(fetched: FetchedKeys, thread: u32) {
  @unroll for (var i = 0u; i < 2 * keyLoads; i++) {
    let item = i / 2 * threads + thread;
    if (item < keyItems) { keySlab[item / slabPieces][item % slabPieces * 2 + i % 2] = unpack(fetched[i / 2])[i % 2].yxwz; }
  }
}

// The first halves of all pieces come before their second halves.
fn stageValues(fetched: FetchedValues, thread: u32) {
  @unroll for (var i = 0u; i < 2 * valueLoads; i++) {
    let item = i / 2 * threads + thread;
    if (item < valueItems) { valueSlab[item / valuePieces][i % 2 * valuePieces + item % valuePieces] = unpack(fetched[i / 2])[i % 2]; }
  }
}

// Which four channels a place in valueSlab has.
fn quadAt(place: u32) -> u32 { return place % valuePieces * 2 + place / valuePieces; }
