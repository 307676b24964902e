// Holds what a call left to all that is known of it. A fault is thrown.
/* exported Survey, checkGuard, checkOutput, checkUnchanged */

/** Judges elements of one output. */
class Tally {
  wrong = 0;
  compared = 0;
  /** @type {string[]} */
  lines = [];

  /**
   * @param {Slot} slot
   * @param {string} source
   */
  constructor(slot, source) {
    this.slot = slot;
    this.source = source;
  }

  /**
   * @param {number} index
   * @param {number | bigint} got
   * @param {number | bigint} want
   * @param {number} bound
   */
  add(index, got, want, bound) {
    const shown = 8;
    this.compared++;
    const right = typeof want === "bigint" ? got === want : within(this.slot.dtype, Number(got), want, bound);
    if (right || ++this.wrong > shown) return;
    const { name, shape } = this.slot;
    const coords = shape.map((size, axis) => Math.floor(index / shape.slice(axis + 1).reduce((a, b) => a * b, 1)) % size);
    this.lines.push(`${name}[${coords.join(", ")}]: got ${got}, wanted ${want}, bound ${bound.toPrecision(3)}`);
  }

  conclude() {
    const what = `${this.compared} elements of ${this.slot.name}`;
    if (this.wrong > 0) throw new Error([`${this.wrong} of ${what} differ from ${this.source}`, ...this.lines].join("\n"));
    return `${what} agree with ${this.source}`;
  }
}

/**
 * Says what the output was compared with.
 * @param {DataSet} data
 * @param {Slot} slot
 * @param {ArrayBuffer} bytes
 * @param {?Reference} reference
 */
async function checkOutput(data, slot, bytes, reference) {
  const got = elements(slot.dtype, bytes);
  const evidence = [];
  for (const wanted of data.wanted.filter((w) => w.output === slot.name)) {
    const tally = new Tally(slot, wanted.source);
    const list = new Float64Array(decodeBase64(wanted.elements).buffer);
    for (let at = 0; at < list.length; at += 3) {
      const [i, want, bound] = list.subarray(at, at + 3);
      tally.add(i, got(i), want, bound + (wanted.addBounds && reference ? reference.writtenBound(slot, i) : 0));
    }
    evidence.push(tally.conclude());
  }
  if (!reference) return evidence;

  const want = reference.values[slot.name];
  /** @param {(i: number) => number} sensitivity */
  const compare = (sensitivity) => {
    const tally = new Tally(slot, "the reference shader");
    for (let i = 0, count = elementCount(slot); i < count; i++) {
      tally.add(i, got(i), want(i), got(i) === want(i) ? 0 : reference.bound(slot, i) + sensitivity(i));
    }
    return tally;
  };
  let tally = compare(() => 0);
  if (tally.wrong > 0 && isFloat(slot.dtype)) tally = compare(await reference.sensitivity(slot));
  return [...evidence, tally.conclude()];
}

/**
 * @param {Slot} slot
 * @param {ArrayBuffer} bytes
 */
function checkGuard(slot, bytes) {
  if (new Uint32Array(bytes, roundUp(slot.bytes, 4)).some((word) => word !== slot.guard)) {
    throw new Error(`elements past the end of ${slot.name} were written`);
  }
}

/**
 * @param {Slot} slot
 * @param {ArrayBuffer} before
 * @param {ArrayBuffer} after
 */
function checkUnchanged(slot, before, after) {
  const words = new Uint32Array(after);
  if (new Uint32Array(before).some((word, i) => word !== words[i])) throw new Error(`the input ${slot.name} was changed`);
}

/** Learns, as check.Survey does, whether a kernel that computes nothing could agree with an output's reference. */
class Survey {
  /** Whether all data so far was mostly not finite. */
  notFinite = true;
  /** Any value from low to high would have passed throughout. */
  low = -Infinity;
  high = Infinity;
  /** @type {Set<number>} At most two of the values. */
  #seen = new Set();
  #single = false;

  /**
   * @param {Tensor} slot
   * @param {Reference} reference
   */
  add(slot, reference) {
    const count = elementCount(slot);
    const values = Array.from({ length: count }, (_, i) => Number(reference.values[slot.name](i)));
    if (2 * values.filter(Number.isFinite).length < count) return;
    this.notFinite = false;
    this.#single = count === 1 && slot.dtype !== "bool";
    values.forEach((want, i) => {
      const bound = reference.bound(slot, i);
      if (this.#seen.size < 2) this.#seen.add(want);
      this.low = Number.isFinite(want) ? Math.max(this.low, want - bound) : Infinity;
      this.high = Number.isFinite(want) ? Math.min(this.high, want + bound) : -Infinity;
    });
  }

  get isWeak() {
    const zerosPass = this.low <= 0 && this.high >= 0;
    return this.notFinite || zerosPass || (this.low <= this.high && !this.#single);
  }

  get isConstant() {
    return this.#seen.size === 1;
  }
}
