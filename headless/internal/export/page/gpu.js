// Buffers and programs on a device. A slot is a tensor in a buffer of its own, followed by guard words.
/* exported GPUHost, Instance, decodeBase64 */

/** @typedef {Tensor & {buffer: GPUBuffer, guard: number}} Slot */
/** @typedef {Record<string, Slot>} Slots */

const GUARD_BYTES = 256;
const OUTPUT_GUARD = 0x3c4b3d5a;
const LIMITS = /** @type {const} */ ([
  "maxBufferSize", "maxStorageBufferBindingSize", "maxStorageBuffersPerShaderStage", "maxComputeWorkgroupStorageSize",
  "maxComputeInvocationsPerWorkgroup", "maxComputeWorkgroupSizeX", "maxComputeWorkgroupSizeY", "maxComputeWorkgroupSizeZ",
  "maxComputeWorkgroupsPerDimension", "maxImmediateSize",
]);

/** A browser or a device that cannot run the kernel, which says nothing about the kernel. */
class Unfit extends Error {}

/** @type {(n: number, unit: number) => number} */
const roundUp = (n, unit) => Math.ceil(n / unit) * unit;

/** @type {(slots: Slot[]) => Slots} */
const byName = (slots) => Object.fromEntries(slots.map((slot) => [slot.name, slot]));

/** @type {(text: ?string | undefined) => Uint8Array<ArrayBuffer>} */
const decodeBase64 = (text) => Uint8Array.fromBase64(text ?? "");

/** @type {Step} It takes its words and the tensor to fill. */
const FILL = { shader: "fill", groups: [], bindings: [{ group: 0, binding: 0, access: "uniform" }, { group: 0, binding: 1, access: "storage" }] };

/** @type {(step: Step) => string} Is equal for steps that can share a pipeline. */
const pipelineKey = ({ shader, entry, constants, bindings, immediates }) =>
  JSON.stringify([shader, entry, constants, bindings?.map((b) => [b.group, b.binding, b.access]), immediates?.length]);

class GPUHost {
  /** @type {Record<string, Binder>} By pipelineKey. */
  #binders = {};

  /**
   * @param {GPUDevice} device
   * @param {GPUAdapterInfo} info
   */
  constructor(device, info) {
    this.device = device;
    this.info = info;
  }

  /** @param {string[]} features */
  static async open(features) {
    const adapter = await navigator.gpu?.requestAdapter({ powerPreference: "high-performance" });
    if (!adapter) throw new Unfit("this browser offers no WebGPU adapter");
    const missing = features.filter((name) => !adapter.features.has(name));
    if (missing.length > 0) throw new Unfit(`the adapter lacks ${missing.join(", ")}`);
    const device = await adapter.requestDevice({
      requiredFeatures: /** @type {GPUFeatureName[]} */ ([...features, "timestamp-query"].filter((name) => adapter.features.has(name))),
      requiredLimits: Object.fromEntries(LIMITS.filter((name) => name in adapter.limits).map((name) => [name, adapter.limits[name]])),
    }).catch((error) => Promise.reject(new Unfit(`the adapter gave no device: ${error.message}`)));
    const gpu = new GPUHost(device, adapter.info);
    await gpu.compile([FILL]);
    return gpu;
  }

  /**
   * Runs work, and prefers the device's own error to any that followed from it.
   * @param {() => Promise<void>} work
   */
  async caught(work) {
    const filters = /** @type {const} */ (["validation", "out-of-memory", "internal"]);
    filters.forEach((filter) => this.device.pushErrorScope(filter));
    const [outcome] = await Promise.allSettled([work()]);
    const error = (await Promise.all(filters.map(() => this.device.popErrorScope()))).find(Boolean);
    if (error) throw new Error(error.message);
    if (outcome.status === "rejected") throw outcome.reason;
  }

  /** @param {Step[]} steps Those that will be bound. */
  async compile(steps) {
    const distinct = new Map(steps.filter((step) => step.shader).map((step) => [pipelineKey(step), step]));
    await Promise.all([...distinct].map(async ([key, step]) => {
      if (step.immediates && !this.device.limits.maxImmediateSize) throw new Unfit("the browser lacks immediates");
      const code = element(step.shader ?? "").textContent;
      this.#binders[key] ??= await compileDispatch(this.device, this.device.createShaderModule({ label: step.shader, code }), step);
    }));
  }

  /**
   * Gives steps the slots of their tensors.
   * @param {Step[]} steps
   * @param {Slots} slots
   * @returns {Command[]}
   */
  bind(steps, slots) {
    /** @type {(binding: Binding) => GPUBufferBinding} */
    const resource = ({ tensor, words = [], exact, offset = 0, size }) => {
      if (!tensor) return { buffer: this.#words(words) };
      const end = (exact && roundUp(slots[tensor].bytes, 4)) || slots[tensor].buffer.size;
      return resourceAt(slots, { tensor, offset }, size ?? end - offset);
    };
    return steps.map((step) => {
      const { copy, clear, bindings = [], groups, indirect, immediates } = step;
      if (copy) return { from: resourceAt(slots, copy.from, copy.size), to: resourceAt(slots, copy.to, copy.size) };
      if (clear) return { to: resourceAt(slots, clear, clear.size) };
      return {
        bound: this.#binders[pipelineKey(step)](bindings.map(resource)), groups,
        indirect: indirect && resourceAt(slots, indirect, 12), immediates: immediates && new Uint8Array(new Uint32Array(immediates).buffer),
      };
    });
  }

  /** @param {number[]} words */
  #words(words) {
    const usage = GPUBufferUsage.UNIFORM | GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST;
    const buffer = this.device.createBuffer({ size: roundUp(4 * words.length || 1, 16), usage });
    this.device.queue.writeBuffer(buffer, 0, new Uint32Array(words));
    return buffer;
  }

  /**
   * @param {Tensor} tensor
   * @returns {Slot}
   */
  slot(tensor) {
    const { maxStorageBufferBindingSize, maxBufferSize } = this.device.limits;
    const most = Math.min(maxStorageBufferBindingSize, maxBufferSize);
    const size = roundUp(tensor.bytes, 16);
    if (size > most) throw new Unfit(`${tensor.name} has ${tensor.bytes} bytes, above the device's limit of ${most}`);
    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.UNIFORM | GPUBufferUsage.INDIRECT | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
    return { ...tensor, guard: OUTPUT_GUARD, buffer: this.device.createBuffer({ size: size + GUARD_BYTES > most ? size : size + GUARD_BYTES, usage }) };
  }

  /**
   * Writes a recipe's words, and then the slot's guard words.
   * @param {Slot} slot
   * @param {number[]} recipe
   */
  fill(slot, recipe) {
    const params = [...recipe, Math.ceil(slot.bytes / 4), slot.buffer.size / 4, slot.guard];
    const bound = this.#binders[pipelineKey(FILL)]([{ buffer: this.#words(params) }, { buffer: slot.buffer }]);
    this.run([{ bound, groups: [Math.min(Math.ceil(slot.buffer.size / 4096), 65535), 1, 1] }]);
  }

  /**
   * @param {Slot} slot
   * @param {number} word
   */
  poison(slot, word) {
    this.fill(slot, [0, 32, 0, word, 1, 0, 0, 0]); // the recipe that repeats one word
  }

  /**
   * Writes some bytes again and again, to the end of the tensor.
   * @param {Slot} slot
   * @param {Uint8Array} pattern
   */
  repeat(slot, pattern) {
    const bytes = new Uint8Array(roundUp(slot.bytes, 4)).fill(0xff);
    bytes.set(pattern.subarray(0, bytes.length));
    for (let n = pattern.length; n < slot.bytes; n *= 2) bytes.copyWithin(n, 0, Math.min(n, slot.bytes - n));
    this.device.queue.writeBuffer(slot.buffer, 0, bytes);
  }

  /**
   * @param {Command[]} commands
   * @param {GPUQuerySet} [querySet] Gets the timestamps around them.
   */
  run(commands, querySet) {
    const encoder = this.device.createCommandEncoder();
    encodeCommands(encoder, commands, commands.keys(), querySet ? { querySet, index: 0 } : null);
    this.device.queue.submit([encoder.finish()]);
  }

  /** @param {GPUBuffer} buffer */
  async read(buffer) {
    const { size } = buffer;
    const copy = this.device.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
    this.run([{ from: { buffer, offset: 0, size }, to: { buffer: copy, offset: 0, size } }]);
    await copy.mapAsync(GPUMapMode.READ);
    const data = copy.getMappedRange().slice(0);
    copy.destroy();
    return data;
  }
}

/** @type {(slots: Slots, place: Place, size: number) => Resource} */
const resourceAt = (slots, { tensor, offset = 0 }, size) => ({ buffer: slots[tensor].buffer, offset, size });

/** A program on some inputs, with outputs and scratch of its own. */
class Instance {
  /**
   * Poisons the scratch, and runs the prepare steps.
   * @param {GPUHost} gpu One that has compiled the program.
   * @param {Program} program
   * @param {Slot[]} inputs
   */
  constructor(gpu, program, inputs) {
    this.gpu = gpu;
    this.starts = program.start ?? [];
    this.outputs = job.outputs.map((tensor) => gpu.slot(tensor));
    this.scratch = program.scratch.map((tensor) => gpu.slot(tensor));
    this.slots = byName([...inputs, ...this.outputs, ...this.scratch]);
    this.prepare = gpu.bind(program.prepare, this.slots);
    this.steps = gpu.bind(program.steps, this.slots);
    this.scratch.forEach((slot) => gpu.poison(slot, job.poison));
    gpu.run(this.prepare);
  }

  /** @param {Slots} slots Those whose started tensors get their start. */
  restore(slots) {
    for (const { tensor, from, fill = [] } of this.starts) {
      const size = from ? roundUp(slots[from].bytes, 4) : 0;
      if (from) this.gpu.run([{ from: resourceAt(slots, { tensor: from }, size), to: resourceAt(slots, { tensor }, size) }]);
      else this.gpu.repeat(slots[tensor], new Uint8Array(new Uint32Array(fill).buffer));
    }
  }

  /** @param {(output: Slot) => number} poison */
  call(poison = () => job.poison) {
    this.outputs.forEach((slot) => this.gpu.poison(slot, poison(slot)));
    this.restore(this.slots);
    this.gpu.run(this.steps);
  }

  destroy() {
    [...this.outputs, ...this.scratch].forEach((slot) => slot.buffer.destroy());
  }
}
