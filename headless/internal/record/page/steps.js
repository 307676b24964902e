// Divides a device's work into steps, and holds on to one of them with its data.
/* exported DeviceSteps */

/** @typedef {{name: string, label: string, bytes: number, before: ?Snapshot}} StepBuffer One with no snapshot starts as zeros. */

/** Beyond this many commands, a page's work is taken to have no steps. */
const MOST_COMMANDS = 50000;

/** @type {Map<string, number>} */
const shaderNumbers = new Map();
/** @type {WeakMap<SeenShader, number>} */
const numberOfPipeline = new WeakMap();

/**
 * Pipelines of the same shader get one number, since a page may make them anew for each step.
 * @param {SeenShader} shader
 */
function numberOf(shader) {
  let number = numberOfPipeline.get(shader);
  if (number === undefined) {
    const key = JSON.stringify([shader.code, shader.entry, shader.constants]);
    number = shaderNumbers.get(key) ?? shaderNumbers.size;
    shaderNumbers.set(key, number);
    numberOfPipeline.set(shader, number);
  }
  return number;
}

/** The work between two read-backs, or two frames. */
class Step {
  /** @type {object[]} */
  commands = [];
  /** @type {StepBuffer[]} */
  buffers = [];
  /** @type {{name: string, after: Snapshot}[]} */
  outputs = [];
  /** @type {Record<string, number>} */
  leftOut = {};
  /** @type {number[]} That of each dispatch. */
  shaders = [];
  /** @type {Map<GPUBuffer, StepBuffer>} */
  #byBuffer = new Map();
  /** @type {Set<GPUBuffer>} */
  #changed = new Set();

  /** @param {Snapshots} snapshots */
  constructor(snapshots) {
    this.snapshots = snapshots;
  }

  /** @param {GPUBuffer} buffer */
  uses(buffer) {
    return this.#byBuffer.has(buffer);
  }

  /** @param {GPUBuffer} buffer One that the CPU fills again, so that its next use is of other contents. */
  forget(buffer) {
    this.#byBuffer.delete(buffer);
  }

  /** @param {SeenCommand} command One that has not been submitted yet. */
  add(command) {
    const { shader, leftOut, from, to, kept } = command;
    if (leftOut) {
      this.leftOut[leftOut] = (this.leftOut[leftOut] ?? 0) + 1;
    } else if (from && to && kept && kept !== from.buffer) {
      const { name } = this.#addBuffer(kept, null);
      this.outputs.push({ name, after: { buffer: kept, ours: true, users: 1 } });
      this.#describe({ from, to: { buffer: kept, offset: 0, size: to.size } });
    } else {
      if (kept) this.#addBuffer(kept, { buffer: kept, ours: true, users: 1 });
      if (shader) this.shaders.push(numberOf(shader));
      changedBuffers(command).forEach((buffer) => this.#changed.add(buffer));
      this.#describe(command);
    }
  }

  /** @param {SeenCommand} command */
  #describe(command) {
    this.commands.push(describeCommand(command, (buffer) => (this.#byBuffer.get(buffer) ?? this.#addBuffer(buffer, this.snapshots.take(buffer))).name));
  }

  /**
   * @param {GPUBuffer} buffer
   * @param {?Snapshot} before
   */
  #addBuffer(buffer, before) {
    const added = { name: `buffer${this.buffers.length}`, label: buffer.label, bytes: wholeWords(buffer), before };
    this.buffers.push(added);
    this.#byBuffer.set(buffer, added);
    return added;
  }

  /** @param {WeakSet<GPUBuffer>} destroyed */
  end(destroyed) {
    if (this.outputs.length > 0) return;
    for (const buffer of this.#changed) { // a step that reads nothing back leaves its results in its buffers
      const name = this.#byBuffer.get(buffer)?.name;
      if (name && !destroyed.has(buffer)) this.outputs.push({ name, after: this.snapshots.take(buffer) });
    }
  }

  release() {
    for (const snapshot of [...this.buffers.map((b) => b.before), ...this.outputs.map((o) => o.after)]) {
      if (snapshot) this.snapshots.release(snapshot);
    }
  }
}

class DeviceSteps {
  /** @type {{dispatches: number, shaders: number, first: number}[]} First is the number of the first step that ran the same shaders. */
  listed = [];
  /** @type {?{step: Step, number: number, repeats: boolean}} */
  kept = null;
  draws = 0;
  /** Why the device was lost, if it was. */
  lost = "";
  /** The first error of WebGPU's that the page did not catch. */
  error = "";
  /** Says that the step that is kept will stay. */
  isDone = false;

  #step;
  /** Says that the present step has been read back, so that other work begins the next. */
  #wasReadBack = false;
  #everReadBack = false;
  #frame = 0;
  /** @type {Map<string, number>} */
  #firstOfKind = new Map();
  /** @type {WeakSet<GPUBuffer>} Those into which only timestamps were copied. */
  #timestamps = new WeakSet();
  /** @type {WeakSet<GPUBuffer>} */
  #destroyed = new WeakSet();

  /**
   * @param {GPUDevice} device
   * @param {number} wanted The number of the step to keep, or 0 for the last one that repeats, and else the largest.
   * @param {() => number} frames Counts the page's frames.
   */
  constructor(device, wanted, frames) {
    this.device = device;
    this.wanted = wanted;
    this.frames = frames;
    this.snapshots = new Snapshots(device);
    this.#step = new Step(this.snapshots);
    device.lost.then(({ reason, message }) => (this.lost = message || reason));
    device.addEventListener("uncapturederror", ({ error }) => (this.error ||= error.message.split("\n")[0]));
  }

  get hasWholeStep() {
    return this.listed.length > 0 || this.#wasReadBack;
  }

  /** @param {SeenCommand[]} submitted */
  submit(submitted) {
    const commands = submitted.filter((command) => !this.#movesTimestamps(command));
    if (commands.some(({ to }) => !to || !(to.buffer.usage & GPUBufferUsage.MAP_READ))) this.#beginWork();
    this.draws += commands.filter(({ leftOut }) => leftOut === "draw").length;
    // Until a step's first dispatch, copies only make its data. Weights come that way.
    if (!this.isDone && (this.#step.shaders.length > 0 || commands.some(({ shader }) => shader))) {
      commands.forEach((command) => this.#step.add(command));
    }
    this.snapshots.preserve(commands.flatMap(changedBuffers));
  }

  /** @param {SeenCommand} command */
  #movesTimestamps({ from, to }) {
    if (!from || !to) return false;
    const moves = Boolean(from.buffer.usage & GPUBufferUsage.QUERY_RESOLVE) && !(from.buffer.usage & GPUBufferUsage.STORAGE);
    if (moves) this.#timestamps.add(to.buffer);
    else this.#timestamps.delete(to.buffer);
    return moves;
  }

  /**
   * A write to a buffer that the step has used becomes a copy within it.
   * @param {Span} to
   * @param {Uint8Array<ArrayBuffer>} bytes
   */
  write(to, bytes) {
    this.#beginWork();
    if (!this.isDone && this.#step.uses(to.buffer) && to.size > 0) {
      const kept = this.snapshots.newBuffer(to.size);
      this.device.queue.writeBuffer(kept, 0, bytes);
      this.#step.add({ from: { buffer: kept, offset: 0, size: to.size }, to, kept });
    }
    this.snapshots.preserve([to.buffer]);
  }

  /** @param {GPUBuffer} buffer */
  map(buffer) {
    if (buffer.usage & GPUBufferUsage.MAP_WRITE) {
      this.snapshots.preserve([buffer]);
      this.#step.forget(buffer);
    } else if (!this.#timestamps.has(buffer) && this.#step.shaders.length > 0) {
      this.#wasReadBack = this.#everReadBack = true;
    }
  }

  /** @param {GPUBuffer} buffer */
  destroy(buffer) {
    this.#destroyed.add(buffer);
    return this.snapshots.adopt(buffer);
  }

  /** Frames divide the work only of a page that draws or never reads back, since a model's step can outlast many. */
  #beginWork() {
    const isNewFrame = this.#frame !== this.frames() && (!this.#everReadBack || this.draws > 0);
    if (this.#wasReadBack || isNewFrame || this.#step.commands.length > MOST_COMMANDS) this.endStep();
    this.#frame = this.frames();
  }

  endStep() {
    const step = this.#step;
    this.#step = new Step(this.snapshots);
    this.#wasReadBack = false;
    if (step.shaders.length === 0) return;
    const number = this.listed.length + 1;
    const kind = step.shaders.join();
    const first = this.#firstOfKind.get(kind) ?? number;
    this.#firstOfKind.set(kind, first);
    this.listed.push({ dispatches: step.shaders.length, shaders: new Set(step.shaders).size, first });

    const repeats = first < number;
    const isLargest = !this.kept || (!this.kept.repeats && step.shaders.length > this.kept.step.shaders.length);
    if (this.wanted ? number !== this.wanted : !repeats && !isLargest) return step.release();
    step.end(this.#destroyed);
    this.kept?.step.release();
    this.kept = { step, number, repeats };
    this.isDone = number === this.wanted;
  }
}
