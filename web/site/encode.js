// Compiles and encodes commands, for the engine and for exported pages.
/* exported compileDispatch, encodeCommands, timeSubmission */

/** @typedef {{buffer: GPUBuffer, offset: number, size: number}} Resource */
/** @typedef {{pipeline: GPUComputePipeline, bindGroups: GPUBindGroup[]}} BoundPipeline */
/** @typedef {{bound: BoundPipeline, groups: number[], indirect?: Resource, immediates?: Uint8Array<ArrayBuffer>}} Dispatch */
/** @typedef {{from?: Resource, to: Resource}} Transfer A copy or, with no source, a clear. */
/** @typedef {Dispatch | Transfer} Command */
/** @typedef {(resources: GPUBufferBinding[]) => BoundPipeline} Binder Takes a resource for each of a dispatch's bindings. */

/**
 * Compiles the shader of a program.Command, with an explicit layout.
 * @param {GPUDevice} device
 * @param {GPUShaderModule} module
 * @param {{entry?: string, constants?: Record<string, number>, bindings?: {group: number, binding: number, access: GPUBufferBindingType}[], immediates?: number[]}} command
 * @returns {Promise<Binder>}
 */
async function compileDispatch(device, module, { entry, constants, bindings = [], immediates = [] }) {
  const groups = Array.from({ length: Math.max(-1, ...bindings.map((b) => b.group)) + 1 }, (_, group) => bindings.filter((b) => b.group === group));
  const bindGroupLayouts = groups.map((group) => device.createBindGroupLayout({
    entries: group.map(({ binding, access }) => ({ binding, visibility: GPUShaderStage.COMPUTE, buffer: { type: access } })),
  }));
  const layout = device.createPipelineLayout({ bindGroupLayouts, immediateSize: 4 * immediates.length });
  const pipeline = await device.createComputePipelineAsync({ layout, compute: { module, entryPoint: entry, constants } });
  return (resources) => ({
    pipeline,
    bindGroups: groups.map((group, i) => device.createBindGroup({
      layout: bindGroupLayouts[i], entries: group.map((b) => ({ binding: b.binding, resource: resources[bindings.indexOf(b)] })),
    })),
  });
}

/**
 * Dispatches that follow each other share a pass. Only a pass can write a timestamp, so
 * an empty one goes before a first transfer and after a last.
 * @param {GPUCommandEncoder} encoder
 * @param {Command[]} commands
 * @param {Iterable<number>} order Indices into commands.
 * @param {?{querySet: GPUQuerySet, index: number}} timestamps Where the two readings go.
 */
function encodeCommands(encoder, commands, order, timestamps) {
  /** @type {Dispatch[][]} */
  const passes = [[]];
  /** @type {Transfer[]} One follows each pass but the last. */
  const transfers = [];
  for (const index of order) {
    const command = commands[index];
    if ("bound" in command) {
      passes[transfers.length].push(command);
    } else {
      transfers.push(command);
      passes.push([]);
    }
  }
  passes.forEach((dispatches, i) => {
    const [first, last] = [i === 0, i === transfers.length];
    if (timestamps && (first || last)) {
      const { querySet, index } = timestamps;
      encodePass(encoder, dispatches, { querySet, beginningOfPassWriteIndex: first ? index : undefined, endOfPassWriteIndex: last ? index + 1 : undefined });
    } else if (dispatches.length > 0) {
      encodePass(encoder, dispatches, undefined);
    }
    if (last) return;
    const { from, to } = transfers[i];
    if (from) encoder.copyBufferToBuffer(from.buffer, from.offset, to.buffer, to.offset, from.size);
    else encoder.clearBuffer(to.buffer, to.offset, to.size);
  });
}

/**
 * @param {GPUCommandEncoder} encoder
 * @param {Dispatch[]} dispatches
 * @param {GPUComputePassTimestampWrites | undefined} timestampWrites
 */
function encodePass(encoder, dispatches, timestampWrites) {
  const pass = encoder.beginComputePass({ timestampWrites });
  /** @type {BoundPipeline | undefined} */
  let current;
  for (const { bound, groups, indirect, immediates } of dispatches) {
    if (bound.pipeline !== current?.pipeline) pass.setPipeline(bound.pipeline);
    if (bound !== current) bound.bindGroups.forEach((bindGroup, group) => pass.setBindGroup(group, bindGroup));
    current = bound;
    if (immediates) pass.setImmediates(0, immediates);
    if (indirect) pass.dispatchWorkgroupsIndirect(indirect.buffer, indirect.offset);
    else pass.dispatchWorkgroups(groups[0], groups[1], groups[2]);
  }
  pass.end();
}

/**
 * Gives the milliseconds in which the browser encodes and submits commands.
 * @param {GPUDevice} device
 * @param {Command[]} commands
 * @param {Iterable<number>} order
 */
function timeSubmission(device, commands, order) {
  const start = performance.now();
  const encoder = device.createCommandEncoder();
  encodeCommands(encoder, commands, order, null);
  device.queue.submit([encoder.finish()]);
  return performance.now() - start;
}
