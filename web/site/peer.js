// Runs ONNX Runtime Web for the engine, and records what it dispatches.
/* exported importRuntime, newSession */

/** @typedef {{name: string, type: string, dims: number[], buffer?: GPUBuffer, data?: ArrayBufferView}} RuntimeTensor It has a buffer, or else data. */

/** @type {Watcher} It is made when the peer is first wanted, since it watches all of WebGPU from then on. */
let peerWatcher;

/** @param {string} path Of a build. The browser keeps the module, so only the first time costs. */
async function importRuntime(path) {
  const runtime = await import(new URL(path, location.href).href);
  runtime.env.wasm.numThreads = 1;
  runtime.env.logLevel = "fatal"; // its errors come back as rejections too
  return runtime;
}

/**
 * Gives our device to the runtime when it asks for one, and keeps it from destroying that.
 * A device passed as a session option would not do: the runtime then refuses our buffers as inputs.
 * @param {GPUDevice} device
 * @param {() => Promise<any>} work
 */
function lendDevice(device, work) {
  const { requestDevice } = GPUAdapter.prototype;
  const { destroy } = GPUDevice.prototype;
  GPUAdapter.prototype.requestDevice = async () => device;
  GPUDevice.prototype.destroy = () => {};
  return work().finally(() => {
    GPUAdapter.prototype.requestDevice = requestDevice;
    GPUDevice.prototype.destroy = destroy;
  });
}

/**
 * @param {any} runtime
 * @param {GPUDevice} device
 * @param {Uint8Array} graph
 * @param {{executionProviders: string[]}} options
 */
async function newSession(runtime, device, graph, options) {
  if (options.executionProviders.includes("webgpu")) peerWatcher ??= new Watcher();
  const session = await lendDevice(device, async () => runtime.InferenceSession.create(graph, options));
  /** @type {GPUBuffer[]} The runtime meant to destroy these, but recordings still use them. */
  const kept = [];
  /** @param {RuntimeTensor[]} tensors */
  const byName = (tensors) => Object.fromEntries(tensors.map(({ name, type, dims, buffer, data }) =>
    [name, buffer ? runtime.Tensor.fromGpuBuffer(buffer, { dataType: type, dims }) : new runtime.Tensor(type, data, dims)]));
  return {
    /** @param {RuntimeTensor[]} inputs */
    compute: async (inputs) => session.run(byName(inputs)),

    /** @type {(inputs: RuntimeTensor[], outputs: RuntimeTensor[]) => Promise<object>} */
    async record(inputs, outputs) {
      /** @type {SeenCommand[]} */
      const commands = [];
      const tensors = [inputs, outputs].map(byName);
      peerWatcher.listener = { submit: (_, submitted) => commands.push(...submitted), destroy: (buffer) => kept.push(buffer) > 0 };
      await session.run(...tensors).finally(() => (peerWatcher.listener = null));
      return describeRun(commands);
    },

    async close() {
      await lendDevice(device, async () => session.release()).finally(() => kept.forEach((buffer) => buffer.destroy()));
    },
  };
}

/**
 * The steps know each buffer by its name. Uploads counts the copies from the CPU. The steps lack those, and the copies back to it.
 * @param {SeenCommand[]} commands
 */
function describeRun(commands) {
  /** @type {Map<GPUBuffer, string>} */
  const names = new Map();
  const onGPU = commands.filter((command) => usedBuffers(command).every(({ usage }) => !(usage & (GPUBufferUsage.MAP_READ | GPUBufferUsage.MAP_WRITE))));
  const steps = onGPU.map((command) => describeCommand(command, (buffer) => {
    const name = names.get(buffer) ?? `recorded ${names.size}`;
    names.set(buffer, name);
    return name;
  }));
  const uploads = commands.filter(({ from }) => from && from.buffer.usage & GPUBufferUsage.MAP_WRITE).length;
  return { steps: JSON.stringify(steps), names, uploads };
}
