// The reference shader's outputs on one set of data, and how far a right kernel may be from them.
/* exported Reference */

class Reference {
  /** @type {Record<string, Elements>} Its outputs, and the bounds that it wrote, once it has run. */
  values = {};

  /**
   * @param {GPUHost} gpu
   * @param {Program} program
   * @param {DataSet} data
   * @param {Slot[]} inputs
   */
  constructor(gpu, program, data, inputs) {
    this.gpu = gpu;
    this.program = program;
    this.data = data;
    this.inputs = inputs;
  }

  async run() {
    const instance = new Instance(this.gpu, this.program, this.inputs);
    instance.call();
    for (const slot of [...instance.outputs, ...instance.scratch.filter(({ name }) => name.startsWith("bound_"))]) {
      this.values[slot.name] = elements(slot.dtype, await this.gpu.read(slot.buffer));
    }
    instance.destroy();
    return this;
  }

  /**
   * The part of an element's bound that the reference wrote. A negative one marks an exact element.
   * @param {Tensor} output
   * @param {number} i
   */
  writtenBound({ name, dtype }, i) {
    const slack = Number(this.values[`bound_${name}`]?.(i) ?? -1);
    return slack >= 0 ? this.data.scale * (slack + ulp(dtype, Number(this.values[name](i)))) : 0;
  }

  /**
   * @param {Tensor} output
   * @param {number} i
   */
  bound(output, i) {
    const want = Number(this.values[output.name](i));
    if (!isFloat(output.dtype) || !Number.isFinite(want)) return 0;
    return this.data.abs + this.data.rel * Math.abs(want) + this.writtenBound(output, i);
  }

  /**
   * Gives what each element may err by beyond its bound, since the reference itself moves
   * that far on inputs which a right kernel need not tell from the real ones.
   * @param {Tensor} output
   */
  async sensitivity(output) {
    const { name, dtype } = output;
    const count = elementCount(output);
    const own = this.values[name];
    const [flushes, nudges] = [new Float64Array(count), new Float64Array(count)];
    for (const changes of this.data.flushes) {
      const moved = await this.#rerun(changes, name);
      flushes.forEach((sum, i) => (flushes[i] = sum + moved(i) / 2));
    }
    for (const changes of this.data.nudges) {
      const moved = await this.#rerun(changes, name);
      nudges.forEach((most, i) => (nudges[i] = Math.max(most, 2 * moved(i), 2 ** -126)));
    }
    /** @param {number} i */
    const overflows = (i) => i < count && !Number.isFinite(own(i));
    return (/** @type {number} */ i) => {
      if (this.data.overflowsOpen && (overflows(i) || (dtype === "float16" && overflows(i ^ 1)))) return Infinity;
      const extra = flushes[i] + nudges[i];
      return extra > 0 ? this.data.scale * (extra + ulp(dtype, Number(own(i)))) : 0;
    };
  }

  /**
   * Gives how far each element of an output moves when inputs are changed.
   * @param {Changes} changes
   * @param {string} name
   * @returns {Promise<(i: number) => number>}
   */
  async #rerun(changes, name) {
    const { gpu } = this;
    const inputs = await Promise.all(this.inputs.map(async (slot) => {
      if (!changes[slot.name]) return slot;
      const changed = gpu.slot(slot);
      gpu.device.queue.writeBuffer(changed.buffer, 0, applyChange(slot, await gpu.read(slot.buffer), changes[slot.name]));
      return changed;
    }));
    const other = (await new Reference(gpu, this.program, this.data, inputs).run()).values[name];
    inputs.filter((slot) => changes[slot.name]).forEach((slot) => slot.buffer.destroy());
    return (i) => {
      const [before, after] = [Number(this.values[name](i)), Number(other(i))];
      if (before === after || Object.is(before, after)) return 0;
      return Math.abs(before - after) || Infinity; // NaN if only one is
    };
  }
}

/**
 * Follows gen.Change, with random numbers of its own.
 * @param {Tensor} tensor
 * @param {ArrayBuffer} bytes
 * @param {Changes[string]} change
 */
function applyChange(tensor, bytes, { kind, share = 0, seed = 0 }) {
  const leastNormalHalf = 2 ** -14;
  const half = tensor.dtype === "float16";
  const values = new (half ? Float16Array : Float32Array)(bytes, 0, elementCount(tensor));
  let state = (seed ^ (seed / 2 ** 32)) >>> 0;
  values.forEach((value, i) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    const part = state / 2 ** 31 - 1;
    if (value === 0 || !Number.isFinite(value)) return;
    if (kind === "nudge") values[i] = value + Math.sign(part) * Math.max(Math.abs(value * part) * share, ulp(tensor.dtype, value));
    else if (Math.abs(value) < leastNormalHalf) values[i] = kind === "flushSubnormals" ? 0 : value + Math.sign(value) * leastNormalHalf;
    if (!Number.isFinite(values[i])) values[i] = value;
  });
  return bytes;
}
