// An app for `wgslbench record` to record. It knows nothing of wgslbench.
const SIZE = 256;
const device = await (await navigator.gpu.requestAdapter())?.requestDevice();
if (!device) throw new Error("no WebGPU adapter");
const { STORAGE, UNIFORM, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;

/** @type {(label: string, floats: number, usage?: number) => GPUBuffer} */
const buffer = (label, floats, usage = STORAGE | COPY_DST) => device.createBuffer({ label, size: 4 * floats, usage });

/** @type {(count: number, seed: number) => Float32Array<ArrayBuffer>} */
const values = (count, seed) => Float32Array.from({ length: count }, (_, i) => Math.sin(i * i + seed));

/** @type {(label: string, buffers: GPUBuffer[]) => Promise<(pass: GPUComputePassEncoder, groups: number) => void>} */
const kernel = async (label, buffers) => {
  const module = device.createShaderModule({ code: await (await fetch(`${label}.wgsl`)).text() });
  const pipeline = await device.createComputePipelineAsync({ label, layout: "auto", compute: { module } });
  const entries = buffers.map((buffer, binding) => ({ binding, resource: { buffer } }));
  const bindGroup = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
  return (pass, groups) => {
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, bindGroup);
    pass.dispatchWorkgroups(groups);
  };
};

const [input, weights, hidden] = [buffer("input", SIZE), buffer("weights", SIZE * SIZE), buffer("hidden", SIZE)];
const [scores, readBack] = [buffer("scores", SIZE, STORAGE | COPY_SRC), buffer("read-back", SIZE, MAP_READ | COPY_DST)];
const temperature = buffer("temperature", 4, UNIFORM | COPY_DST);
const layer = await kernel("layer", [input, weights, hidden]);
const activate = await kernel("activate", [hidden]);
const softmax = await kernel("softmax", [temperature, hidden, scores]);
device.queue.writeBuffer(weights, 0, values(SIZE * SIZE, 0));

for (const seed of [1, 2, 3]) {
  device.queue.writeBuffer(input, 0, values(SIZE, seed));
  device.queue.writeBuffer(temperature, 0, new Float32Array([seed]));
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  layer(pass, SIZE / 64);
  activate(pass, SIZE / 64);
  softmax(pass, 1);
  pass.end();
  encoder.copyBufferToBuffer(scores, 0, readBack, 0, 4 * SIZE);
  device.queue.submit([encoder.finish()]);
  await readBack.mapAsync(GPUMapMode.READ);
  postMessage(`best score ${Math.max(...new Float32Array(readBack.getMappedRange()))}`);
  readBack.unmap();
}

export {};
