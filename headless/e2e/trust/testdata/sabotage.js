// Runs in the engine's worker before it starts, and brings about faults that a
// healthy software adapter never has. A shader asks for one by naming it.
{
  const device = GPUDevice.prototype;
  const wrap = (owner, name, wrapper) => {
    const original = owner[name];
    owner[name] = function (...args) {
      return wrapper.call(this, () => original.apply(this, args), ...args);
    };
  };
  const scopes = [];
  let outOfMemory = false;
  let corrupt = false;

  wrap(device, "createShaderModule", function (original, { code }) {
    if (code.includes("lose-the-device")) setTimeout(() => this.destroy());
    if (code.includes("throw-an-exception")) throw new TypeError("sabotaged");
    outOfMemory ||= code.includes("run-out-of-memory");
    corrupt ||= code.includes("corrupt-an-upload");
    return original();
  });
  wrap(device, "pushErrorScope", (original, filter) => {
    scopes.push(filter);
    return original();
  });
  wrap(device, "popErrorScope", (original) => {
    const caught = original();
    if (scopes.pop() !== "out-of-memory" || !outOfMemory) return caught;
    outOfMemory = false;
    return Promise.resolve(new GPUOutOfMemoryError("no room for a buffer"));
  });
  wrap(GPUQueue.prototype, "writeBuffer", (original, buffer, offset, data) => {
    if (corrupt && buffer.usage & GPUBufferUsage.COPY_SRC) {
      data[0] ^= 1;
      corrupt = false;
    }
    return original();
  });
}
