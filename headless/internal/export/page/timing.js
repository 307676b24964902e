// Times a call. A sample is long against the timer's step: 65 µs for a tab's timestamps, and up to 100 ms for Firefox's wall clock.
/* exported timeCall */

/** @typedef {{us: number, calls: number, samples: number, timer: string}} Time */

/**
 * Gives the milliseconds that commands take, submission included.
 * @param {GPUHost} gpu
 * @param {Command[]} commands
 */
async function wallSpan(gpu, commands) {
  await gpu.device.queue.onSubmittedWorkDone();
  const start = performance.now();
  gpu.run(commands);
  await gpu.device.queue.onSubmittedWorkDone();
  return performance.now() - start;
}

/**
 * @param {GPUHost} gpu
 * @param {Command[]} commands
 */
async function timestampSpan(gpu, commands) {
  const { device } = gpu;
  const querySet = device.createQuerySet({ type: "timestamp", count: 2 });
  const stamps = device.createBuffer({ size: 16, usage: GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC });
  gpu.run(commands, querySet);
  await device.queue.onSubmittedWorkDone();
  const encoder = device.createCommandEncoder();
  encoder.resolveQuerySet(querySet, 0, 2, stamps, 0);
  device.queue.submit([encoder.finish()]);
  const [begin, end] = new BigInt64Array(await gpu.read(stamps));
  querySet.destroy();
  return Number(end - begin) / 1e6;
}

/**
 * Gives the median time of a call. Restoring stays outside it, so each call of a sample has started tensors of its own.
 * @param {GPUHost} gpu
 * @param {Instance} kernel
 * @param {boolean} timestamps
 * @returns {Promise<Time>}
 */
async function timeCall(gpu, kernel, timestamps = gpu.device.features.has("timestamp-query")) {
  const started = kernel.starts.map(({ tensor }) => kernel.slots[tensor]);
  const startedBytes = started.reduce((sum, slot) => sum + slot.buffer.size, 0);
  const mostCalls = startedBytes ? Math.min(Math.ceil((256 << 20) / startedBytes), 1024) : 16384;
  /** @type {Slots[]} */
  const copies = [];
  /** @param {number} calls */
  const span = (calls) => (timestamps ? timestampSpan : wallSpan)(gpu, Array.from({ length: calls }, (_, i) => {
    if (!startedBytes) return kernel.steps;
    copies[i] ??= { ...kernel.slots, ...byName(started.map((slot) => gpu.slot(slot))) };
    kernel.restore(copies[i]);
    return gpu.bind(job.steps, copies[i]);
  }).flat());

  const leastMs = timestamps ? 10 : 250;
  const deadline = performance.now() + 2000;
  let calls = 1;
  while (2 * calls <= mostCalls && (await span(calls)) < leastMs && performance.now() < deadline) calls *= 2;
  const samples = [];
  while (samples.length < 3 || (samples.length < 15 && performance.now() < deadline)) samples.push(await span(calls));
  const median = samples.sort((a, b) => a - b)[samples.length >> 1];
  if (timestamps && median <= 0) return timeCall(gpu, kernel, false);
  return { us: (1000 * median) / calls, calls, samples: samples.length, timer: timestamps ? "timestamps" : "the wall clock" };
}
