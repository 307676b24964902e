// Turns the WebGPU calls of another library into a program: commands as plain data, on numbered buffers.
/* exported newRecorder */

/** @typedef {{group: number, binding: number, access: string, tensor?: string, words?: number[], offset?: number, size?: number}} RecordedBinding */
/** @typedef {{shader: string, code: string, entry?: string, constants?: Record<string, number>}} RecordedShader */
/** @typedef {{tensor: string, offset: number}} RecordedPlace */

/**
 * Replaces a method of one of WebGPU's classes.
 * @param {{prototype: any}} owner
 * @param {string} method
 * @param {(call: () => any, self: any, ...args: any[]) => any} around Gets the original call, to make or not.
 */
function intercept(owner, method, around) {
  const original = owner.prototype[method];
  owner.prototype[method] = function (/** @type {any[]} */ ...args) {
    return around(() => original.apply(this, args), this, ...args);
  };
}

/** WebGPU's objects do not tell how they were made, so a Recorder must exist before the library makes any. */
class Recorder {
  /** @type {WeakMap<object, any>} The descriptor of each shader module, layout, pipeline and bind group. */
  #descriptors = new WeakMap();
  /** @type {WeakMap<GPUBuffer, Uint8Array>} What was last written to each uniform buffer. Libraries write those again within a step. */
  #uniforms = new WeakMap();
  /** @type {WeakMap<GPUComputePassEncoder, {pipeline?: GPUComputePipeline, groups: {bindGroup: GPUBindGroup, offsets: number[]}[]}>} */
  #passes = new WeakMap();
  /** @type {?{steps: object[], buffers: Map<GPUBuffer, string>, destroyed: GPUBuffer[], uploads: number}} */
  #recording = null;

  constructor() {
    for (const method of ["createShaderModule", "createBindGroupLayout", "createBindGroup", "createComputePipeline"]) {
      intercept(GPUDevice, method, (call, _, descriptor) => this.#remember(call(), descriptor));
    }
    intercept(GPUDevice, "createComputePipelineAsync", async (call, _, descriptor) => this.#remember(await call(), descriptor));
    intercept(GPUBuffer, "destroy", (call, buffer) => (this.#recording ? this.#recording.destroyed.push(buffer) : call()));

    /** @type {(owner: {prototype: any}, method: string, note: (self: any, ...args: any[]) => void) => void} */
    const watch = (owner, method, note) => intercept(owner, method, (call, self, ...args) => {
      if (this.#recording) note(self, ...args);
      return call();
    });
    watch(GPUQueue, "writeBuffer", (_, buffer, offset, data, first, count) => this.#write(buffer, offset, data, first, count));
    watch(GPUComputePassEncoder, "setPipeline", (pass, pipeline) => (this.#stateOf(pass).pipeline = pipeline));
    watch(GPUComputePassEncoder, "setBindGroup", (pass, group, bindGroup, offsets = [], first = 0) => {
      this.#stateOf(pass).groups[group] = { bindGroup, offsets: [...offsets].slice(first) };
    });
    watch(GPUComputePassEncoder, "dispatchWorkgroups", (pass, x, y = 1, z = 1) => this.#dispatch(pass, { groups: [x, y, z] }));
    watch(GPUComputePassEncoder, "dispatchWorkgroupsIndirect", (pass, buffer, offset) => this.#dispatch(pass, { indirect: this.#place(buffer, offset) }));
    watch(GPUCommandEncoder, "copyBufferToBuffer", (_, from, fromOffset, to, toOffset, size) => this.#copy(from, fromOffset, to, toOffset, size));
    watch(GPUCommandEncoder, "clearBuffer", (_, buffer, offset = 0, size = buffer.size - offset) => {
      this.#current.steps.push({ clear: { ...this.#place(buffer, offset), size } });
    });
  }

  start() {
    this.#recording = { steps: [], buffers: new Map(), destroyed: [], uploads: 0 };
  }

  /**
   * The steps know each buffer by its name. The library meant to destroy some buffers, which is now the caller's to do.
   * Uploads counts the copies from the CPU, which the steps lack.
   */
  stop() {
    const { steps, buffers, destroyed, uploads } = this.#current;
    this.#recording = null;
    return { steps: JSON.stringify(steps), names: [...buffers.values()], buffers: [...buffers.keys()], destroyed, uploads };
  }

  get #current() {
    if (!this.#recording) throw new Error("nothing is being recorded");
    return this.#recording;
  }

  /**
   * @param {object} made
   * @param {any} descriptor
   */
  #remember(made, descriptor) {
    this.#descriptors.set(made, descriptor);
    return made;
  }

  /** @param {GPUComputePassEncoder} pass */
  #stateOf(pass) {
    const state = this.#passes.get(pass) ?? { groups: [] };
    this.#passes.set(pass, state);
    return state;
  }

  /**
   * @param {GPUBuffer} buffer
   * @param {number} offset
   * @returns {RecordedPlace}
   */
  #place(buffer, offset) {
    const { buffers } = this.#current;
    const tensor = buffers.get(buffer) ?? `recorded ${buffers.size}`;
    buffers.set(buffer, tensor);
    return { tensor, offset };
  }

  /**
   * @param {GPUBuffer} buffer
   * @param {number} offset
   * @param {any} data An ArrayBuffer, or a view of one whose elements first and count refer to.
   * @param {number} [first]
   * @param {number} [count]
   */
  #write(buffer, offset, data, first = 0, count = undefined) {
    if (!(buffer.usage & GPUBufferUsage.UNIFORM)) return;
    const unit = data.BYTES_PER_ELEMENT ?? 1;
    const size = count === undefined ? data.byteLength - first * unit : count * unit;
    const contents = this.#uniforms.get(buffer) ?? new Uint8Array(buffer.size);
    contents.set(new Uint8Array(data.buffer ?? data, (data.byteOffset ?? 0) + first * unit, size), offset);
    this.#uniforms.set(buffer, contents);
  }

  /**
   * @param {GPUBuffer} from
   * @param {number} fromOffset
   * @param {GPUBuffer} to
   * @param {number} toOffset
   * @param {number} size
   */
  #copy(from, fromOffset, to, toOffset, size) {
    if (from.usage & GPUBufferUsage.MAP_WRITE) this.#current.uploads++;
    else if (!(to.usage & GPUBufferUsage.MAP_READ)) this.#current.steps.push({ copy: { from: this.#place(from, fromOffset), to: this.#place(to, toOffset), size } });
  }

  /**
   * @param {GPUComputePassEncoder} pass
   * @param {{groups: number[]} | {indirect: RecordedPlace}} size
   */
  #dispatch(pass, size) {
    const { pipeline, groups } = this.#stateOf(pass);
    const { label, compute } = this.#descriptors.get(/** @type {object} */ (pipeline));
    /** @type {RecordedShader} */
    const shader = { shader: label ?? "", code: this.#descriptors.get(compute.module).code, entry: compute.entryPoint, constants: compute.constants };
    const bindings = groups.flatMap(({ bindGroup, offsets }, group) => this.#bindings(group, bindGroup, offsets));
    this.#current.steps.push({ ...shader, bindings, ...size });
  }

  /**
   * @param {number} group
   * @param {GPUBindGroup} bindGroup
   * @param {number[]} dynamicOffsets In the order of the bindings' numbers.
   * @returns {RecordedBinding[]}
   */
  #bindings(group, bindGroup, dynamicOffsets) {
    /** @type {{layout: GPUBindGroupLayout, entries: {binding: number, resource: GPUBufferBinding}[]}} */
    const { layout, entries } = this.#descriptors.get(bindGroup);
    /** @type {GPUBindGroupLayoutEntry[]} */
    const slots = this.#descriptors.get(layout).entries;
    const offsets = [...dynamicOffsets];
    return entries.toSorted((a, b) => a.binding - b.binding).map(({ binding, resource }) => {
      const { type: access = "uniform", hasDynamicOffset } = slots.find((slot) => slot.binding === binding)?.buffer ?? {};
      const { buffer, offset: fixedOffset = 0, size = buffer.size - fixedOffset } = resource;
      const offset = fixedOffset + (hasDynamicOffset ? (offsets.shift() ?? 0) : 0);
      const written = access === "uniform" && this.#uniforms.get(buffer);
      if (written) return { group, binding, access, words: [...new Uint32Array(written.buffer, offset, size >> 2)] };
      return { group, binding, access, ...this.#place(buffer, offset), size };
    });
  }
}

/** Go reaches only properties of the global object, and a class is none. */
function newRecorder() {
  return new Recorder();
}
