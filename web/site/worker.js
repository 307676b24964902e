// Starts the Go module as the engine.
importScripts("wasm_exec.js");

// The page has compiled the module already, and sends it first.
const given = () => new Promise((resolve) => (onmessage = (event) => resolve(event.data)));
const fetched = async () => WebAssembly.compile(await (await fetch("wgslbench.wasm")).arrayBuffer());

// Saves Go's calls into JavaScript, which take longer than a short kernel does.
self.dispatchRepeatedly = (pass, times, x, y, z) => {
  for (let i = 0; i < times; i++) pass.dispatchWorkgroups(x, y, z);
};

// Gives the milliseconds in which the browser encodes and submits some dispatches.
self.timeSubmission = (device, dispatches) => {
  const start = performance.now();
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  for (const { pipeline, bindGroups, x, y, z } of dispatches) {
    pass.setPipeline(pipeline);
    bindGroups.forEach((bindGroup, group) => pass.setBindGroup(group, bindGroup));
    pass.dispatchWorkgroups(x, y, z);
  }
  pass.end();
  device.queue.submit([encoder.finish()]);
  return performance.now() - start;
};

(async () => {
  const go = new Go();
  const instance = await WebAssembly.instantiate(await (self.name === "page" ? given() : fetched()), go.importObject);
  self.wasmMemory = instance.exports.mem;
  await go.run(instance);
  throw new Error("the engine has exited");
})().catch(reportError);
