// The rules of wgslbench's checker, on buffers that were read back.

const ARRAYS = {
  float32: Float32Array, float64: Float64Array, int8: Int8Array, uint8: Uint8Array, bool: Uint8Array, int16: Int16Array,
  uint16: Uint16Array, int32: Int32Array, uint32: Uint32Array, int64: BigInt64Array, uint64: BigUint64Array,
};
// The bits of a significand, and the exponent of the least gap. WGSL may flush float32 subnormals.
const FLOATS = { float16: [11, -24], float32: [24, -126], float64: [53, -1074] };

const HALVES = Float32Array.from({ length: 65536 }, (_, bits) => {
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 1023;
  const magnitude = exponent === 31 ? (fraction ? NaN : Infinity) : (exponent ? 1024 + fraction : 2 * fraction) * 2 ** (exponent - 25);
  return bits >> 15 ? -magnitude : magnitude;
});

// elements gives the function that reads element i of a buffer.
function elements(dtype, data) {
  if (dtype === "float16") {
    const bits = new Uint16Array(data);
    return (i) => HALVES[bits[i]];
  }
  if (dtype === "int4" || dtype === "uint4") {
    const bytes = new Uint8Array(data);
    const sign = dtype === "int4" ? 8 : 0;
    return (i) => (((bytes[i >> 1] >> ((i & 1) * 4)) & 15) ^ sign) - sign;
  }
  const values = new ARRAYS[dtype](data);
  return (i) => values[i];
}

const elementCount = (slot) => slot.shape.reduce((a, b) => a * b, 1);

function ulp(dtype, value) {
  const [digits, least] = FLOATS[dtype];
  return 2 ** Math.max(Math.floor(Math.log2(Math.abs(value))) + 1 - digits, least);
}

function within(dtype, got, want, bound) {
  if (dtype === "float32" && !Number.isFinite(Math.fround(want))) want = Math.fround(want);
  if (got === want || (Number.isNaN(got) && Number.isNaN(want))) return true;
  if (!(dtype in FLOATS)) return false;
  if (dtype === "float16" && got === 0 && Math.abs(want) - bound < 2 ** -14) return true; // WGSL may flush a subnormal result
  if (dtype === "float16" && got === 0 && Math.abs(want) - bound < 2 ** -14) return true; // a flushed subnormal
  if (dtype === "float16" && Number.isFinite(want)) { // infinity counts as the value after the largest
    [got, want] = [got, want].map((value) => Math.min(Math.max(value, -65536), 65536));
  }
  return Number.isFinite(want) && Math.abs(got - want) <= bound;
}

// Tally judges elements of one output, and throws if any was wrong.
class Tally {
  wrong = 0;
  compared = 0;
  lines = [];

  constructor(slot, source) {
    this.slot = slot;
    this.source = source;
  }

  add(index, got, want, bound) {
    this.compared++;
    if (within(this.slot.dtype, got, want, bound) || ++this.wrong > 8) return;
    const coords = [];
    this.slot.shape.reduceRight((rest, size) => (coords.unshift(rest % size), Math.floor(rest / size)), index);
    this.lines.push(`${this.slot.name}[${coords.join(", ")}]: got ${got}, wanted ${want}, bound ${bound.toPrecision(3)}`);
  }

  conclude() {
    const what = `${this.compared} elements of ${this.slot.name}`;
    if (this.wrong > 0) throw new Error([`${this.wrong} of ${what} differ from ${this.source}`, ...this.lines].join("\n"));
    return `${what} agree with ${this.source}`;
  }
}

// referenceBound is the part of an element's bound that the reference wrote. A negative slack marks an exact element.
function referenceBound(trial, slot, reference, i, want) {
  const slack = reference?.slack?.(i) ?? -1;
  return slack >= 0 ? trial.scale * (slack + ulp(slot.dtype, want)) : 0;
}

function boundAround(trial, slot, reference, i) {
  if (!(slot.dtype in FLOATS)) return 0;
  const want = reference.values(i);
  return trial.abs + trial.rel * Math.abs(want) + referenceBound(trial, slot, reference, i, want);
}

// isWeak tells whether only the reference shader vouches for an output, and a kernel that computes nothing could agree with it.
function isWeak(trial, slot, reference) {
  const count = elementCount(slot);
  if (count === 0 || trial.wanted.some((w) => w.output === slot.name)) return false;
  let [low, high, notFinite] = [-Infinity, Infinity, 0]; // any value from low to high would pass throughout
  for (let i = 0; i < count; i++) {
    const [want, bound] = [Number(reference.values(i)), boundAround(trial, slot, reference, i)];
    if (Number.isFinite(want)) [low, high] = [Math.max(low, want - bound), Math.min(high, want + bound)];
    else notFinite++;
  }
  return 2 * notFinite > count || (low <= high && (count > 1 || (low <= 0 && high >= 0)));
}

// checkOutput compares an output with all that is known of it, and says what that was.
function checkOutput(trial, slot, data, reference) {
  const got = elements(slot.dtype, data);
  const evidence = [];
  for (const wanted of trial.wanted.filter((w) => w.output === slot.name)) {
    const tally = new Tally(slot, wanted.source);
    const list = new Float64Array(decodeBase64(wanted.elements).buffer);
    for (let at = 0; at < list.length; at += 3) {
      const [i, want, bound] = list.subarray(at, at + 3);
      tally.add(i, Number(got(i)), want, bound + (wanted.addBounds ? referenceBound(trial, slot, reference, i, want) : 0));
    }
    evidence.push(tally.conclude());
  }
  if (reference) {
    const tally = new Tally(slot, "the reference shader");
    const count = elementCount(slot);
    for (let i = 0; i < count; i++) {
      const value = got(i);
      const want = reference.values(i);
      const exact = value === want || !(slot.dtype in FLOATS);
      tally.add(i, value, want, exact ? 0 : boundAround(trial, slot, reference, i));
    }
    evidence.push(tally.conclude());
  }
  return evidence;
}

function checkGuard(slot, data) {
  if (new Uint32Array(data, roundUp(slot.bytes, 4)).some((word) => word !== slot.guard)) {
    throw new Error(`elements past the end of ${slot.name} were written`);
  }
}

function checkUnchanged(slot, before, after) {
  const words = new Uint32Array(after);
  if (new Uint32Array(before).some((word, i) => word !== words[i])) throw new Error(`the input ${slot.name} was changed`);
}
