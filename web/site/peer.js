// Records one run of the peer, on the buffers that it has.
/* exported newPeerRecorder */

/** It must be made before the peer makes any of WebGPU's objects. */
function newPeerRecorder() {
  const watcher = new Watcher();
  /** @type {SeenCommand[]} */
  let commands = [];
  /** @type {GPUBuffer[]} */
  let destroyed = [];
  return {
    start() {
      [commands, destroyed] = [[], []];
      watcher.listener = { submit: (_, submitted) => commands.push(...submitted), destroy: (buffer) => destroyed.push(buffer) > 0 };
    },

    /**
     * The steps know each buffer by its name. The peer meant to destroy some buffers, which is now the caller's to do.
     * Uploads counts the copies from the CPU. The steps lack those, and the copies back to it.
     */
    stop() {
      watcher.listener = null;
      /** @type {Map<GPUBuffer, string>} */
      const names = new Map();
      const onGPU = commands.filter((command) => usedBuffers(command).every(({ usage }) => !(usage & (GPUBufferUsage.MAP_READ | GPUBufferUsage.MAP_WRITE))));
      const steps = onGPU.map((command) => describeCommand(command, (buffer) => {
        const name = names.get(buffer) ?? `recorded ${names.size}`;
        names.set(buffer, name);
        return name;
      }));
      const uploads = commands.filter(({ from }) => from && from.buffer.usage & GPUBufferUsage.MAP_WRITE).length;
      return { steps: JSON.stringify(steps), names: [...names.values()], buffers: [...names.keys()], destroyed, uploads };
    },
  };
}
