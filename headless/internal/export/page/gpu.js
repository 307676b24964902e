// Buffers, pipelines and timing. A slot is a tensor in a buffer of its own, followed by guard words.

const GUARD_BYTES = 256;
const OUTPUT_GUARD = 0x3c4b3d5a;
const LIMITS = [
  "maxBufferSize", "maxStorageBufferBindingSize", "maxStorageBuffersPerShaderStage", "maxComputeWorkgroupStorageSize",
  "maxComputeInvocationsPerWorkgroup", "maxComputeWorkgroupSizeX", "maxComputeWorkgroupSizeY", "maxComputeWorkgroupSizeZ",
  "maxComputeWorkgroupsPerDimension",
];

// Unfit is a browser or a device that cannot run the kernel, which says nothing about the kernel.
class Unfit extends Error {}

const roundUp = (n, unit) => Math.ceil(n / unit) * unit;

function decodeBase64(text) {
  const characters = atob(text ?? "");
  const bytes = new Uint8Array(characters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = characters.charCodeAt(i);
  return bytes;
}

class GPU {
  static async open(features) {
    const adapter = await navigator.gpu?.requestAdapter({ powerPreference: "high-performance" });
    if (!adapter) throw new Unfit("this browser offers no WebGPU adapter");
    const missing = features.filter((name) => !adapter.features.has(name));
    if (missing.length > 0) throw new Unfit(`the adapter lacks ${missing.join(", ")}`);
    const gpu = new GPU();
    gpu.info = adapter.info;
    gpu.device = await adapter.requestDevice({
      requiredFeatures: [...features, "timestamp-query"].filter((name) => adapter.features.has(name)),
      requiredLimits: Object.fromEntries(LIMITS.map((name) => [name, adapter.limits[name]])),
    });
    gpu.filler = await gpu.compile({ shader: "fill", bindings: [
      { group: 0, binding: 0, access: "uniform" }, { group: 0, binding: 1, access: "storage" },
    ] });
    return gpu;
  }

  // caught runs work, and prefers the device's own error to any that followed from it.
  async caught(work) {
    const filters = ["validation", "out-of-memory", "internal"];
    filters.forEach((filter) => this.device.pushErrorScope(filter));
    const [outcome] = await Promise.allSettled([work()]);
    const error = (await Promise.all(filters.map(() => this.device.popErrorScope()))).find(Boolean);
    if (error) throw new Error(error.message);
    if (outcome.status === "rejected") throw outcome.reason;
    return outcome.value;
  }

  async compile(step) {
    const module = this.device.createShaderModule({ label: step.shader, code: document.getElementById(step.shader).textContent });
    const groups = Array.from({ length: Math.max(-1, ...step.bindings.map((b) => b.group)) + 1 }, (_, group) =>
      step.bindings.filter((b) => b.group === group));
    const layouts = groups.map((bindings) => this.device.createBindGroupLayout({
      entries: bindings.map((b) => ({ binding: b.binding, visibility: GPUShaderStage.COMPUTE, buffer: { type: b.access } })),
    }));
    const pipeline = await this.device.createComputePipelineAsync({
      layout: this.device.createPipelineLayout({ bindGroupLayouts: layouts }),
      compute: { module, entryPoint: step.entry, constants: step.constants },
    });
    const bind = (resource, size) => ({
      pipeline, size,
      bindGroups: groups.map((bindings, group) => this.device.createBindGroup({
        layout: layouts[group], entries: bindings.map((b) => ({ binding: b.binding, resource: resource(b) })),
      })),
    });
    return { bind };
  }

  // binder compiles steps, and gives the function that binds them to the slots of their tensors.
  async binder(steps) {
    const pipelines = await Promise.all(steps.map((step) => this.compile(step)));
    const resource = (b, slot) => {
      if (!slot) return { buffer: this.words(b.words) };
      const offset = b.offset ?? 0;
      const end = (b.exact && roundUp(slot.bytes, 4)) || slot.buffer.size;
      return { buffer: slot.buffer, offset, size: b.size ?? end - offset };
    };
    return (slots) => steps.map((step, i) => pipelines[i].bind((b) => resource(b, slots[b.tensor]), step.groups));
  }

  words(words) {
    const usage = GPUBufferUsage.UNIFORM | GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST;
    const buffer = this.device.createBuffer({ size: roundUp(4 * words.length, 16), usage });
    this.device.queue.writeBuffer(buffer, 0, new Uint32Array(words));
    return buffer;
  }

  slot(tensor, guard) {
    const { maxStorageBufferBindingSize, maxBufferSize } = this.device.limits;
    const most = Math.min(maxStorageBufferBindingSize, maxBufferSize);
    const size = roundUp(tensor.bytes, 16);
    if (size > most) throw new Unfit(`${tensor.name} has ${tensor.bytes} bytes, above the device's limit of ${most}`);
    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
    return { ...tensor, guard, buffer: this.device.createBuffer({ size: size + GUARD_BYTES > most ? size : size + GUARD_BYTES, usage }) };
  }

  fill(slot, recipe) {
    const params = this.words([...recipe, Math.ceil(slot.bytes / 4), slot.buffer.size / 4, slot.guard]);
    const size = [Math.min(Math.ceil(slot.buffer.size / 4096), 65535), 1, 1];
    this.run([this.filler.bind((b) => ({ buffer: b.binding === 0 ? params : slot.buffer }), size)]);
  }

  // poison fills a slot by the recipe that repeats one word.
  poison(slot, word) {
    this.fill(slot, [0, 32, 0, word, 1, 0, 0, 0]);
  }

  load(slot, contents) {
    if (contents.recipe) return this.fill(slot, contents.recipe);
    this.repeat(slot, decodeBase64(contents.bytes));
  }

  // guard writes one of an input's ends, which spoil whatever reads past the last element.
  guard(slot, { wholeWords, ends }, which) {
    const words = new Uint32Array(slot.buffer.size / 4 - wholeWords).fill(ends[which].guard).fill(ends[which].first, 0, 1);
    this.device.queue.writeBuffer(slot.buffer, 4 * wholeWords, words);
  }

  // repeat writes some bytes again and again, to the end of the tensor.
  repeat(slot, pattern) {
    const bytes = new Uint8Array(roundUp(slot.bytes, 4)).fill(0xff);
    bytes.set(pattern.subarray(0, bytes.length));
    for (let n = pattern.length; n < slot.bytes; n *= 2) bytes.copyWithin(n, 0, Math.min(n, slot.bytes - n));
    this.device.queue.writeBuffer(slot.buffer, 0, bytes);
  }

  // copy puts all of one tensor at the start of another.
  copy(source, target) {
    const encoder = this.device.createCommandEncoder();
    encoder.copyBufferToBuffer(source.buffer, 0, target.buffer, 0, roundUp(source.bytes, 4));
    this.device.queue.submit([encoder.finish()]);
  }

  run(dispatches, timestampWrites = undefined) {
    const encoder = this.device.createCommandEncoder();
    const pass = encoder.beginComputePass({ timestampWrites });
    for (const d of dispatches) {
      pass.setPipeline(d.pipeline);
      d.bindGroups.forEach((group, index) => pass.setBindGroup(index, group));
      pass.dispatchWorkgroups(...d.size);
    }
    pass.end();
    this.device.queue.submit([encoder.finish()]);
  }

  async read(buffer) {
    const copy = this.device.createBuffer({ size: buffer.size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
    const encoder = this.device.createCommandEncoder();
    encoder.copyBufferToBuffer(buffer, 0, copy, 0, buffer.size);
    this.device.queue.submit([encoder.finish()]);
    await copy.mapAsync(GPUMapMode.READ);
    const data = copy.getMappedRange().slice(0);
    copy.destroy();
    return data;
  }

  // wallSpan gives the milliseconds that dispatches take, submission included.
  async wallSpan(dispatches) {
    await this.device.queue.onSubmittedWorkDone();
    const start = performance.now();
    this.run(dispatches);
    await this.device.queue.onSubmittedWorkDone();
    return performance.now() - start;
  }

  async timestampSpan(dispatches) {
    const querySet = this.device.createQuerySet({ type: "timestamp", count: 2 });
    const stamps = this.device.createBuffer({ size: 16, usage: GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC });
    this.run(dispatches, { querySet, beginningOfPassWriteIndex: 0, endOfPassWriteIndex: 1 });
    await this.device.queue.onSubmittedWorkDone();
    const encoder = this.device.createCommandEncoder();
    encoder.resolveQuerySet(querySet, 0, 2, stamps, 0);
    this.device.queue.submit([encoder.finish()]);
    const [begin, end] = new BigInt64Array(await this.read(stamps));
    querySet.destroy();
    return Number(end - begin) / 1e6;
  }

  // time gives the median time of a call. A sample is long against the timer's
  // step: 65 µs for a tab's timestamps, and up to 100 ms for Firefox's wall clock.
  // The kernel's batch(n) readies n calls, at most its mostCalls, and gives their dispatches.
  async time(kernel, timestamps = this.device.features.has("timestamp-query")) {
    const span = (calls) => (timestamps ? this.timestampSpan(kernel.batch(calls)) : this.wallSpan(kernel.batch(calls)));
    const leastMs = timestamps ? 10 : 250;
    const deadline = performance.now() + 2000;
    let calls = 1;
    while (2 * calls <= kernel.mostCalls && (await span(calls)) < leastMs && performance.now() < deadline) calls *= 2;
    const samples = [];
    while (samples.length < 3 || (samples.length < 15 && performance.now() < deadline)) samples.push(await span(calls));
    const median = samples.sort((a, b) => a - b)[samples.length >> 1];
    if (timestamps && median <= 0) return this.time(kernel, false);
    return { us: (1000 * median) / calls, calls, samples: samples.length, timer: timestamps ? "timestamps" : "the wall clock" };
  }
}
