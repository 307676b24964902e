// Checks and times the kernel, and shows the verdict.

/** @type {(id: string) => HTMLElement} */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {Job} */
const job = JSON.parse(element("job").textContent);

/** @param {number} us */
function duration(us) {
  const [value, unit] = us >= 1e6 ? [us / 1e6, "s"] : us >= 1e3 ? [us / 1e3, "ms"] : [us, "µs"];
  return `${Number(value.toPrecision(3))} ${unit}`;
}

/**
 * Gives the verdict, unless it throws a fault.
 * @param {string[]} details Gets the evidence.
 */
async function judge(details) {
  const gpu = await GPUHost.open([...new Set([...job.features, ...(job.reference?.features ?? [])])]);
  const { description, vendor, architecture, isFallbackAdapter, subgroupMinSize = 4, subgroupMaxSize = 128 } = gpu.info;
  details.push(`Adapter: ${description || `${vendor} ${architecture}`.trim() || "unnamed"}${isFallbackAdapter ? " (software)" : ""}`);
  const [least, most] = job.subgroupSizes;
  if (job.features.includes("subgroups") && (subgroupMinSize < least || subgroupMaxSize > most)) {
    details.push(`The kernel was planned for subgroups of ${least} to ${most} threads, and need not be right on this adapter's ${subgroupMinSize} to ${subgroupMaxSize}`);
  }
  await gpu.caught(() => gpu.compile([job, job.reference].flatMap((program) => (program ? [...program.prepare, ...program.steps] : []))));
  const checker = new Checker(gpu);
  for (const round of job.rounds) {
    if (!checker.needs(round)) continue;
    await gpu.caught(() => checker.run(round)).catch((error) => {
      if (round.when) error.message = `${round.when}, ${error.message}`;
      throw error;
    });
  }
  const { time, evidence, weakOutputs: [weak] } = checker;
  if (job.unchecked) return `UNCHECKED: ${job.unchecked}`;
  if (weak) return `UNCHECKED: the reference of ${weak} is mostly not finite, or so even that one value throughout would pass`;
  if (job.accuracy) evidence.push(`Declared accuracy: ${job.accuracy}`);
  details.push(...evidence);
  if (!time) return "PASS: the case needs no dispatch, so there is no time";
  details.push(`Median of ${time.samples} samples of ${time.calls} calls, warm, by ${time.timer}`);
  return `PASS ${duration(time.us)}`;
}

async function main() {
  const details = [navigator.userAgent];
  const verdict = await judge(details).catch((error) => {
    const [first, ...rest] = error.message.split("\n");
    details.push(...rest);
    return `${error instanceof Unfit ? "SKIP" : "FAIL"}: ${first}`;
  });
  element("details").textContent = details.join("\n");
  Object.assign(element("verdict"), { textContent: verdict, className: verdict.split(/\W/)[0].toLowerCase() });
  console.log(verdict);
}

main();
