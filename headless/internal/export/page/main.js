// Checks the kernel on each set of inputs, times it, and shows the verdict.

const job = JSON.parse(document.getElementById("job").textContent);
const byName = (slots) => Object.fromEntries(slots.map((slot) => [slot.name, slot]));

// instantiate gives a program outputs and scratch of its own, and runs its prepare steps.
async function instantiate(gpu, program, inputs) {
  const [outputs, scratch] = [job.outputs, program.scratch].map((list) => list.map((tensor) => gpu.slot(tensor, OUTPUT_GUARD)));
  const slots = byName([...inputs, ...outputs, ...scratch]);
  scratch.forEach((slot) => gpu.poison(slot, job.poison));
  const prepare = (await gpu.binder(program.prepare))(slots);
  gpu.run(prepare);
  const bind = await gpu.binder(program.steps);
  const starts = program.start ?? [];
  const restore = (own) => starts.forEach(({ tensor, from, fill }) =>
    (from ? gpu.copy(slots[from], own[tensor]) : gpu.repeat(own[tensor], new Uint8Array(new Uint32Array(fill).buffer))));
  const dispatches = bind(slots);
  const call = (later) => {
    outputs.forEach((slot) => gpu.poison(slot, later ? job.laterPoison[slot.name] : job.poison));
    restore(slots);
    gpu.run(dispatches);
  };

  // Restoring stays outside the time, so each call of a batch has started tensors of its own.
  const startedBytes = starts.reduce((sum, { tensor }) => sum + slots[tensor].buffer.size, 0);
  const mostCalls = startedBytes ? Math.min(Math.ceil((256 << 20) / startedBytes), 1024) : 16384;
  const copies = [];
  const batch = (calls) => Array.from({ length: calls }, (_, i) => {
    if (!startedBytes) return dispatches;
    copies[i] ??= { ...slots, ...byName(starts.map(({ tensor }) => gpu.slot(slots[tensor], OUTPUT_GUARD))) };
    restore(copies[i]);
    return bind(copies[i]);
  }).flat();
  return { outputs, scratch, slots, prepare, call, batch, mostCalls };
}

// runReference gives the reference's values and bounds, by output.
async function runReference(gpu, trial, inputs) {
  if (!job.reference || trial.sampled) return {};
  const reference = await instantiate(gpu, job.reference, inputs);
  reference.call(false);
  const read = async (slot) => slot && elements(slot.dtype, await gpu.read(slot.buffer));
  const results = {};
  for (const slot of reference.outputs) {
    results[slot.name] = { values: await read(slot), slack: await read(reference.slots[`bound_${slot.name}`]) };
  }
  [...reference.outputs, ...reference.scratch].forEach((slot) => slot.buffer.destroy());
  return results;
}

// What follows each input in the first call, in the repeated ones, and in the last.
const [NAN_GUARD, LEAST_GUARD, GREATEST_GUARD] = [0, 1, 2];

// runOnDecoys starts a kernel afresh on other inputs. One that keeps results from call to call now keeps the wrong ones.
function runOnDecoys(gpu, trial, inputs, kernel) {
  const changed = inputs.filter((slot) => trial.inputs[slot.name].decoy);
  changed.forEach((slot) => gpu.fill(slot, trial.inputs[slot.name].decoy));
  kernel.scratch.forEach((slot) => gpu.poison(slot, job.laterPoison[slot.name]));
  gpu.run(kernel.prepare);
  kernel.call(false);
  changed.forEach((slot) => gpu.load(slot, trial.inputs[slot.name]));
}

async function runTrial(gpu, trial, timed) {
  const inputs = job.inputs.filter((tensor) => tensor.name in trial.inputs).map((tensor) => gpu.slot(tensor, 0));
  const guardInputs = (which) => inputs.forEach((slot) => gpu.guard(slot, trial.inputs[slot.name], which));
  inputs.forEach((slot) => gpu.load(slot, trial.inputs[slot.name]));
  guardInputs(NAN_GUARD);
  const bindings = [...job.prepare, ...job.steps].flatMap((step) => step.bindings);
  const writable = inputs.filter((slot) => bindings.some((b) => b.tensor === slot.name && b.access === "storage"));
  const readWritable = () => Promise.all(writable.map((slot) => gpu.read(slot.buffer)));
  const reference = await runReference(gpu, trial, inputs);
  let originals = await readWritable();
  const kernel = await instantiate(gpu, job, inputs);

  const callAndCheck = async (later) => {
    kernel.call(later);
    (await readWritable()).forEach((data, i) => checkUnchanged(writable[i], originals[i], data));
    for (const slot of kernel.scratch) checkGuard(slot, await gpu.read(slot.buffer));
    const evidence = [];
    for (const slot of kernel.outputs) {
      const data = await gpu.read(slot.buffer);
      evidence.push(...checkOutput(trial, slot, data, reference[slot.name]));
      checkGuard(slot, data);
    }
    return evidence;
  };
  const evidence = await callAndCheck(false);
  let time;
  if (!trial.name) {
    guardInputs(LEAST_GUARD);
    originals = await readWritable();
    if (timed) time = await gpu.time(kernel);
    await callAndCheck(false).catch(saying("after repeated calls"));
    if (kernel.scratch.length > 0) runOnDecoys(gpu, trial, inputs, kernel);
    guardInputs(GREATEST_GUARD);
    originals = await readWritable();
    gpu.run(kernel.prepare);
    await callAndCheck(true).catch(saying("on a later call"));
  }
  const weak = kernel.outputs.filter((slot) => reference[slot.name] && isWeak(trial, slot, reference[slot.name])).map((slot) => slot.name);
  Object.values(kernel.slots).forEach((slot) => slot.buffer.destroy());
  return { time, evidence, weak };
}

// saying gives a handler that adds to a failure when it came about.
function saying(when) {
  return (error) => {
    error.message = `${when}, ${error.message}`;
    throw error;
  };
}

function duration(us) {
  const [value, unit] = us >= 1e6 ? [us / 1e6, "s"] : us >= 1e3 ? [us / 1e3, "ms"] : [us, "µs"];
  return `${Number(value.toPrecision(3))} ${unit}`;
}

async function judge(details) {
  const gpu = await GPU.open([...new Set([...job.features, ...(job.reference?.features ?? [])])]);
  const { description, vendor, architecture, isFallbackAdapter } = gpu.info;
  details.push(`Adapter: ${description || `${vendor} ${architecture}`.trim() || "unnamed"}${isFallbackAdapter ? " (software)" : ""}`);
  const [own, ...others] = job.trials;
  let { time, evidence, weak } = await gpu.caught(() => runTrial(gpu, own, !job.unchecked));
  if (job.unchecked) return `UNCHECKED: ${job.unchecked}`;
  for (const trial of others) {
    const other = await gpu.caught(() => runTrial(gpu, trial, false)).catch(saying(`on ${trial.name}`));
    weak = weak.filter((name) => other.weak.includes(name));
    evidence.push(`It was checked on ${trial.name} too`);
  }
  if (weak.length > 0) return `UNCHECKED: the reference of ${weak[0]} is mostly not finite, or so even that one value throughout would pass`;
  if (job.accuracy) evidence.push(`Declared accuracy: ${job.accuracy}`);
  details.push(...evidence, `Median of ${time.samples} samples of ${time.calls} calls, warm, by ${time.timer}`);
  return `PASS ${duration(time.us)}`;
}

const details = [navigator.userAgent];
const verdict = await judge(details).catch((error) => {
  const [first, ...rest] = error.message.split("\n");
  details.push(...rest);
  return `${error instanceof Unfit ? "SKIP" : "FAIL"}: ${first}`;
});
document.getElementById("details").textContent = details.join("\n");
Object.assign(document.getElementById("verdict"), { textContent: verdict, className: verdict.match(/^\w+/)[0].toLowerCase() });
console.log(verdict);
