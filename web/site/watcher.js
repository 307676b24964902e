// Turns a library's WebGPU calls into commands, in the order in which the queue runs them. It serves the peer, and `wgslbench record`.
/* exported Watcher, changedBuffers, describeCommand, usedBuffers */

/** @typedef {{buffer: GPUBuffer, offset: number, size: number}} Span */
/** @typedef {Span & {group: number, binding: number, access: GPUBufferBindingType, words?: number[]}} SeenBinding */
/** @typedef {{label: string, code: string, entry?: string, constants?: Record<string, number>, layouts?: object[]}} SeenShader */
/**
 * @typedef {object} SeenCommand A dispatch, a copy, a clear, or work that cannot be replayed.
 * @property {SeenShader} [shader]
 * @property {SeenBinding[]} [bindings]
 * @property {number[]} [groups]
 * @property {Span} [indirect]
 * @property {number[]} [immediates]
 * @property {Span} [from] Left out of a clear.
 * @property {Span} [to]
 * @property {GPUBuffer} [kept] What the listener kept of a read-back.
 * @property {"draw" | "texture-dispatch" | "texture-copy"} [leftOut]
 */
/**
 * @typedef {object} Listener Each method is called before WebGPU's own.
 * @property {(device: GPUDevice, commands: SeenCommand[]) => void} submit
 * @property {(buffer: GPUBuffer) => boolean} destroy Says whether the listener takes the buffer over.
 * @property {(device: GPUDevice, to: Span, bytes: Uint8Array<ArrayBuffer>) => void} [write]
 * @property {(device: GPUDevice, buffer: GPUBuffer) => void} [map]
 * @property {(device: GPUDevice, encoder: GPUCommandEncoder, span: Span) => GPUBuffer} [keep] Encodes a copy of a span.
 */
/** @typedef {{device: GPUDevice, encoder: GPUCommandEncoder, commands: SeenCommand[]}} Encoding */
/**
 * @typedef {object} SeenPass
 * @property {Encoding} encoding
 * @property {any} current The pass that takes the calls: the library's own, until that had to be ended for a copy.
 * @property {GPUComputePipeline} [pipeline]
 * @property {{bindGroup: GPUBindGroup, offsets: number[]}[]} groups
 * @property {Uint8Array<ArrayBuffer>} immediates
 * @property {Span[]} written By a render pass.
 */

/** WebGPU's objects do not tell how they were made, so a Watcher must exist before the library makes any. */
class Watcher {
  /** @type {?Listener} */
  listener = null;
  #unwatched = false;
  /** @type {WeakMap<object, any>} What is known of each module, layout, pipeline, bind group, encoder and pass. */
  #known = new WeakMap();
  /** @type {WeakMap<object, GPUDevice>} Of buffers and queues. */
  #devices = new WeakMap();
  /** @type {WeakMap<GPUBuffer, ?Uint8Array<ArrayBuffer>>} The contents of each uniform buffer, or null once the GPU has written it. */
  #uniforms = new WeakMap();

  constructor() {
    this.#watchCreation();
    this.#watchBuffers();
    this.#watchEncoders();
    this.#watchPasses();
  }

  /**
   * Replaces a method of one of WebGPU's classes.
   * @param {{prototype: any}} owner
   * @param {string} method
   * @param {(call: (...args: any[]) => any, self: any, ...args: any[]) => any} around Gets the original call, which takes other arguments if it is given any.
   */
  intercept(owner, method, around) {
    const original = owner.prototype[method];
    const isUnwatched = () => this.#unwatched;
    if (!original) return;
    owner.prototype[method] = function (/** @type {any[]} */ ...args) {
      const call = (/** @type {any[]} */ ...others) => original.apply(this, others.length > 0 ? others : args);
      return isUnwatched() ? call() : around(call, this, ...args);
    };
  }

  /**
   * Runs WebGPU calls that are not the library's.
   * @template T
   * @param {() => T} work
   */
  unwatched(work) {
    const before = this.#unwatched;
    this.#unwatched = true;
    try {
      return work();
    } finally {
      this.#unwatched = before;
    }
  }

  /** @type {(owner: {prototype: any}, method: string, facts: (self: any, ...args: any[]) => any) => void} */
  #learn(owner, method, facts) {
    this.intercept(owner, method, (call, self, ...args) => {
      const known = facts(self, ...args); // now, since a library may change its descriptor afterwards
      const remember = (/** @type {object} */ made) => (this.#known.set(made, known), made);
      const made = call();
      return made instanceof Promise ? made.then(remember) : remember(made);
    });
  }

  /** @type {(owner: {prototype: any}, method: string, note: (listener: Listener, self: any, ...args: any[]) => void) => void} */
  #note(owner, method, note) {
    this.intercept(owner, method, (call, self, ...args) => {
      const { listener } = this;
      if (listener) this.unwatched(() => note(listener, self, ...args));
      return call();
    });
  }

  #watchCreation() {
    this.#learn(GPUDevice, "createShaderModule", (_, { code, label }) => ({ code, label }));
    this.#learn(GPUDevice, "createBindGroupLayout", (_, { entries }) => ({ slots: new Map([...entries].map((e) => [e.binding, { ...e.buffer }])) }));
    this.#learn(GPUDevice, "createPipelineLayout", (_, { bindGroupLayouts }) => [...bindGroupLayouts].map((layout) => this.#known.get(layout)));
    this.#learn(GPUComputePipeline, "getBindGroupLayout", (pipeline, group) => this.#known.get(pipeline)?.layouts?.[group] ?? { pipeline });
    this.#learn(GPUDevice, "createBindGroup", (_, { layout, entries }) => ({
      ...this.#known.get(layout),
      entries: [...entries].map(({ binding, resource }) => ({ binding, ...spanOf(resource) })).sort((a, b) => a.binding - b.binding),
    }));
    for (const method of ["createComputePipeline", "createComputePipelineAsync"]) {
      this.#learn(GPUDevice, method, (_, { label, layout, compute }) => {
        const module = this.#known.get(compute.module);
        const layouts = layout === "auto" ? undefined : this.#known.get(layout);
        return { label: label || module?.label || "", code: module?.code, entry: compute.entryPoint, constants: { ...compute.constants }, layouts };
      });
    }
    this.#learn(GPUDevice, "createCommandEncoder", (device) => {
      this.#devices.set(device.queue, device);
      return { device, commands: [] };
    });
    this.#learn(GPUCommandEncoder, "finish", (encoder) => this.#known.get(encoder));
  }

  #watchBuffers() {
    this.intercept(GPUDevice, "createBuffer", (call, device) => {
      const buffer = call();
      this.#devices.set(buffer, device);
      return buffer;
    });
    this.intercept(GPUBuffer, "destroy", (call, buffer) => (this.unwatched(() => this.listener?.destroy(buffer)) ? undefined : call()));
    this.intercept(GPUBuffer, "getMappedRange", (call, buffer, offset = 0) => {
      const data = call();
      if (buffer.usage & GPUBufferUsage.UNIFORM) this.#known.set(buffer, [...(this.#known.get(buffer) ?? []), { offset, data }]);
      return data;
    });
    this.#note(GPUBuffer, "unmap", (_, buffer) => {
      for (const { offset, data } of this.#known.get(buffer) ?? []) this.#uniformOf(buffer)?.set(new Uint8Array(data), offset);
      this.#known.delete(buffer);
    });
    this.#note(GPUBuffer, "mapAsync", (listener, buffer) => {
      const device = this.#devices.get(buffer);
      if (device) listener.map?.(device, buffer);
    });
    this.#note(GPUQueue, "writeBuffer", (listener, _, buffer, offset, data, first, count) => {
      const bytes = bytesOf(data, first, count);
      const device = this.#devices.get(buffer);
      if (offset + bytes.length > buffer.size || !device) return; // WebGPU refuses it
      this.#uniformOf(buffer)?.set(bytes, offset);
      listener.write?.(device, { buffer, offset, size: bytes.length }, bytes);
    });
    this.#note(GPUQueue, "submit", (listener, queue, commandBuffers) => {
      const commands = [...commandBuffers].flatMap((finished) => this.#known.get(finished)?.commands ?? []);
      commands.forEach((command) => this.#fixUniforms(command));
      const device = this.#devices.get(queue);
      if (device) listener.submit(device, commands);
    });
  }

  /** @param {GPUBuffer} buffer */
  #uniformOf(buffer) {
    const mostBytes = 16 << 20;
    if (!(buffer.usage & GPUBufferUsage.UNIFORM) || buffer.size > mostBytes) return null;
    if (!this.#uniforms.has(buffer)) this.#uniforms.set(buffer, new Uint8Array(buffer.size));
    return this.#uniforms.get(buffer);
  }

  /**
   * Gives a dispatch the words that its uniforms hold now, since libraries write those again within a step.
   * @param {SeenCommand} command
   */
  #fixUniforms(command) {
    for (const binding of command.bindings ?? []) {
      const contents = binding.access === "uniform" && this.#uniformOf(binding.buffer);
      if (contents) binding.words = [...new Uint32Array(contents.buffer, binding.offset, binding.size >> 2)];
    }
    for (const buffer of changedBuffers(command)) this.#uniforms.set(buffer, null);
  }

  #watchEncoders() {
    /** @type {(method: string, note: (encoding: Encoding, ...args: any[]) => void) => void} */
    const after = (method, note) => this.intercept(GPUCommandEncoder, method, (call, encoder, ...args) => {
      const result = call();
      const known = this.listener && this.#known.get(encoder);
      if (known) this.unwatched(() => note({ ...known, encoder }, ...args, result));
      return result;
    });
    after("copyBufferToBuffer", (encoding, source, ...rest) => {
      const [sourceOffset, target, targetOffset, size] = typeof rest[0] === "number" ? rest : [0, rest[0], 0, rest[1]];
      const from = { buffer: source, offset: sourceOffset, size: size ?? source.size - sourceOffset };
      const isReadBack = target.usage & GPUBufferUsage.MAP_READ && !(source.usage & GPUBufferUsage.QUERY_RESOLVE);
      const kept = isReadBack ? this.listener?.keep?.(encoding.device, encoding.encoder, from) : undefined;
      encoding.commands.push({ from, to: { buffer: target, offset: targetOffset, size: from.size }, kept });
    });
    after("clearBuffer", (encoding, buffer, offset = 0, size = buffer.size - offset) => encoding.commands.push({ to: { buffer, offset, size } }));
    after("copyTextureToBuffer", (encoding, _, { buffer }) => this.#leaveOut(encoding, "texture-copy", [{ buffer, offset: 0, size: buffer.size & ~3 }]));
    for (const method of ["beginComputePass", "beginRenderPass"]) {
      after(method, (encoding, ...args) => {
        const pass = args.at(-1);
        this.#known.set(pass, { encoding, current: pass, groups: [], immediates: new Uint8Array(), written: [] });
      });
    }
  }

  /**
   * Puts copies of what some work wrote in its place, so that what follows can still run.
   * @param {Encoding} encoding
   * @param {SeenCommand["leftOut"]} leftOut
   * @param {Span[]} written
   */
  #leaveOut({ device, encoder, commands }, leftOut, written) {
    commands.push({ leftOut });
    for (const to of written.filter(({ buffer }) => !(buffer.usage & GPUBufferUsage.MAP_READ))) {
      const kept = this.listener?.keep?.(device, encoder, to);
      if (kept) commands.push({ from: { buffer: kept, offset: 0, size: to.size }, to, kept });
    }
  }

  #watchPasses() {
    /** @type {(owner: {prototype: any}, method: string, note?: (pass: SeenPass, ...args: any[]) => void) => void} */
    const after = (owner, method, note) => this.intercept(owner, method, (call, self, ...args) => {
      const pass = this.#known.get(self);
      if (!pass) return call();
      this.unwatched(() => {
        pass.current[method](...args);
        note?.(pass, ...args);
      });
    });
    /** @type {(pass: SeenPass, group: number, bindGroup: GPUBindGroup, offsets?: Iterable<number>, first?: number, count?: number) => void} */
    const setBindGroup = (pass, group, bindGroup, offsets = [], first = 0, count = Infinity) => {
      pass.groups[group] = { bindGroup, offsets: [...offsets].slice(first, first + count) };
    };
    after(GPUComputePassEncoder, "setPipeline", (pass, pipeline) => (pass.pipeline = pipeline));
    after(GPUComputePassEncoder, "setBindGroup", setBindGroup);
    after(GPUComputePassEncoder, "setImmediates", (pass, offset, data, first, count) => {
      const bytes = bytesOf(data, first, count);
      const all = new Uint8Array(Math.max(pass.immediates.length, offset + bytes.length));
      all.set(pass.immediates);
      all.set(bytes, offset);
      pass.immediates = all;
    });
    after(GPUComputePassEncoder, "dispatchWorkgroups", (pass, x, y = 1, z = 1) => this.#dispatch(pass, { groups: [x, y, z].map(Math.trunc) }));
    after(GPUComputePassEncoder, "dispatchWorkgroupsIndirect", (pass, buffer, offset) => this.#dispatch(pass, { indirect: { buffer, offset, size: 12 } }));
    after(GPUComputePassEncoder, "end");
    for (const method of ["pushDebugGroup", "popDebugGroup", "insertDebugMarker"]) { // a pass cannot end inside a group
      this.intercept(GPUComputePassEncoder, method, (call, self) => (this.#known.has(self) ? undefined : call()));
    }
    after(GPURenderPassEncoder, "setBindGroup", (pass, group, ...rest) => {
      setBindGroup(pass, group, rest[0], ...rest.slice(1));
      pass.written.push(...this.#bindings(pass, group, "").filter((b) => b.buffer && b.access === "storage"));
    });
    after(GPURenderPassEncoder, "end", (pass) => this.#leaveOut(pass.encoding, "draw", pass.written));
  }

  /**
   * @param {SeenPass} pass
   * @param {{groups: number[]} | {indirect: Span}} size
   */
  #dispatch(pass, size) {
    /** @type {SeenShader | undefined} */
    const shader = pass.pipeline && this.#known.get(pass.pipeline);
    if (!shader) return;
    /** @type {(group: number) => boolean} An earlier pipeline may have left others. */
    const isOwn = (group) => (shader.layouts === undefined ? this.#known.get(pass.groups[group].bindGroup)?.pipeline === pass.pipeline : group < shader.layouts.length);
    const bindings = pass.groups.flatMap((_, group) => (isOwn(group) ? this.#bindings(pass, group, shader.code) : []));
    if (bindings.every((b) => b.buffer)) {
      const immediates = /var\s*<\s*immediate/.test(pass.immediates.length > 0 ? shader.code : "") ? [...new Uint32Array(pass.immediates.buffer)] : undefined;
      pass.encoding.commands.push({ shader, bindings, immediates, ...size });
      return;
    }
    pass.current.end();
    this.#leaveOut(pass.encoding, "texture-dispatch", bindings.filter((b) => b.buffer && b.access === "storage"));
    pass.current = pass.encoding.encoder.beginComputePass();
    pass.current.setPipeline(pass.pipeline);
    pass.groups.forEach(({ bindGroup, offsets }, group) => pass.current.setBindGroup(group, bindGroup, offsets));
    if (pass.immediates.length > 0) pass.current.setImmediates(0, pass.immediates);
  }

  /**
   * One that is no buffer has none.
   * @param {SeenPass} pass
   * @param {number} group
   * @param {string} code Tells the access where the layout was made from it.
   * @returns {SeenBinding[]}
   */
  #bindings(pass, group, code) {
    const { slots, entries = [] } = this.#known.get(pass.groups[group].bindGroup) ?? {};
    const dynamicOffsets = [...pass.groups[group].offsets];
    return entries.map((/** @type {Span & {binding: number}} */ entry) => {
      const { type = "uniform", hasDynamicOffset } = slots?.get(entry.binding) ?? { type: declaredAccess(code, group, entry) };
      return { ...entry, group, access: type, offset: entry.offset + (hasDynamicOffset ? (dynamicOffsets.shift() ?? 0) : 0) };
    });
  }
}

/** @type {(resource: any) => Span | undefined} */
function spanOf(resource) {
  const { buffer, offset = 0, size } = resource instanceof GPUBuffer ? { buffer: resource, size: undefined } : resource;
  return buffer && { buffer, offset, size: size ?? buffer.size - offset };
}

/** @type {(data: any, first?: number, count?: number) => Uint8Array<ArrayBuffer>} Takes an ArrayBuffer or a view, whose elements first and count refer to. */
function bytesOf(data, first = 0, count = undefined) {
  const unit = data.BYTES_PER_ELEMENT ?? 1;
  return new Uint8Array(data.buffer ?? data, (data.byteOffset ?? 0) + first * unit, count === undefined ? data.byteLength - first * unit : count * unit);
}

/** @type {Map<string, Map<string, GPUBufferBindingType>>} */
const declarations = new Map();

/**
 * Goes by the buffer's usage where an attribute is more than a sum of numbers.
 * @type {(code: string, group: number, entry: {binding: number, buffer?: GPUBuffer}) => GPUBufferBindingType}
 */
function declaredAccess(code, group, { binding, buffer }) {
  if (!declarations.has(code)) {
    const variables = code.replace(/\/\/.*|\/\*[^]*?\*\//g, "").matchAll(/((?:@\s*\w+\s*\([^)]*\)\s*)+)var\s*<([^>]*)>/g);
    const sum = (text = "") => text.split("+").reduce((total, term) => total + Number(term.replace(/[ui]/, "")), 0);
    declarations.set(code, new Map([...variables].map(([, attributes, space]) => [
      [/group\s*\(([^)]*)/, /binding\s*\(([^)]*)/].map((pattern) => sum(attributes.match(pattern)?.[1])).join(),
      space.includes("uniform") ? "uniform" : space.includes("read_write") ? "storage" : "read-only-storage",
    ])));
  }
  return declarations.get(code)?.get([group, binding].join()) ?? ((buffer?.usage ?? 0) & GPUBufferUsage.STORAGE ? "storage" : "uniform");
}

/** @type {(command: SeenCommand) => GPUBuffer[]} */
function changedBuffers({ bindings = [], to }) {
  return [...bindings.filter((b) => b.access === "storage"), ...(to ? [to] : [])].map((span) => span.buffer);
}

/** @type {(command: SeenCommand) => GPUBuffer[]} */
function usedBuffers({ bindings = [], indirect, from, to }) {
  return [...bindings.filter((b) => !b.words), indirect, from, to].flatMap((span) => (span ? [span.buffer] : []));
}

/**
 * Gives a command as a program.Command.
 * @param {SeenCommand} command
 * @param {(buffer: GPUBuffer) => string} nameOf
 */
function describeCommand({ shader, bindings = [], groups, indirect, immediates, from, to }, nameOf) {
  /** @type {(span: Span) => {tensor: string, offset: number}} */
  const place = ({ buffer, offset }) => ({ tensor: nameOf(buffer), offset });
  if (to) return from ? { copy: { from: place(from), to: place(to), size: to.size } } : { clear: { ...place(to), size: to.size } };
  return {
    name: shader?.label, code: shader?.code, entry: shader?.entry, constants: shader?.constants, groups, indirect: indirect && place(indirect), immediates,
    bindings: bindings.map((b) => ({ group: b.group, binding: b.binding, access: b.access, ...(b.words ? { words: b.words } : { ...place(b), size: b.size }) })),
  };
}
