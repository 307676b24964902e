// Carries out the rounds of check.Sequence, as the engine does.
/* exported Checker */

class Checker {
  /** @type {string[]} */
  evidence = [];
  /** @type {?Time} */
  time = null;
  /** @type {?Reference} */
  #reference = null;
  /** @type {Instance | undefined} */
  #kernel;
  /** @type {Record<string, Contents>} What the inputs hold now. */
  #contents = {};
  #surveys = new Map(job.surveyed.map(({ name }) => [name, new Survey()]));

  /** @param {GPUHost} gpu */
  constructor(gpu) {
    this.gpu = gpu;
    this.own = /** @type {DataSet} */ (job.rounds[0].data);
    this.data = this.own;
    this.inputs = job.inputs.filter(({ name }) => name in this.own.inputs).map((tensor) => gpu.slot(tensor));
    const written = [...job.prepare, ...job.steps].flatMap(({ bindings = [], copy, clear }) =>
      [copy?.to.tensor, clear?.tensor, ...bindings.filter((b) => b.access === "storage").map((b) => b.tensor)]);
    this.writable = this.inputs.filter(({ name }) => written.includes(name));
  }

  /** The outputs on whose reference a kernel that computes nothing could have passed. */
  get weakOutputs() {
    return job.surveyed.filter(({ name, mayBeConstant }) => {
      const survey = this.#surveys.get(name);
      return survey?.isWeak && !(mayBeConstant && survey.isConstant);
    }).map(({ name }) => name);
  }

  /** @param {Round} round */
  needs({ occasion: { tensor = "" }, notFinite = false }) {
    const survey = this.#surveys.get(tensor);
    return !survey || (survey.isWeak && survey.notFinite === notFinite);
  }

  /** @param {Round} round */
  async run(round) {
    const { gpu } = this;
    if (round.data) this.#load(round.data);
    this.#setGuards(round.guard);
    if (round.data) await this.#runReference(round);
    const originals = await Promise.all(this.writable.map((slot) => gpu.read(slot.buffer)));
    if (round.data || !this.#kernel) {
      this.#kernel?.destroy();
      this.#kernel = new Instance(gpu, job, this.inputs);
    }
    const kernel = this.#kernel;
    const hasScratch = kernel.scratch.some((slot) => slot.bytes > 0);
    if (round.afterTiming && !job.unchecked && kernel.steps.length > 0) this.time = await timeCall(gpu, kernel);
    if (round.afterTiming && hasScratch) kernel.call();
    if (round.afterDecoy && hasScratch) this.#runOnDecoys(kernel, round.guard);
    if (round.afterDecoy) gpu.run(kernel.prepare);
    kernel.call((slot) => (round.afterDecoy ? job.laterPoison[slot.name] : job.poison));

    for (const [i, slot] of this.writable.entries()) checkUnchanged(slot, originals[i], await gpu.read(slot.buffer));
    for (const slot of kernel.scratch) checkGuard(slot, await gpu.read(slot.buffer));
    for (const slot of kernel.outputs) {
      const bytes = await gpu.read(slot.buffer);
      const evidence = await checkOutput(this.data, slot, bytes, this.#reference);
      checkGuard(slot, bytes);
      if (round === job.rounds[0]) this.evidence.push(...evidence);
    }
    if (round.data && round !== job.rounds[0]) this.evidence.push(`It was checked on ${round.occasion.data ?? "random data"} too`);
  }

  /** @param {DataSet} data */
  #load(data) {
    this.data = data;
    for (const slot of this.inputs) {
      const contents = data.inputs[slot.name] ?? this.own.inputs[slot.name];
      if (contents !== this.#contents[slot.name]) this.#write(slot, contents);
    }
  }

  /**
   * @param {Slot} slot
   * @param {Contents} contents
   */
  #write(slot, contents) {
    this.#contents[slot.name] = contents;
    if (contents.recipe) this.gpu.fill(slot, contents.recipe);
    else this.gpu.repeat(slot, decodeBase64(contents.bytes));
  }

  /** @param {number} guard Which of each input's ends follows it, to spoil whatever reads past the last element. */
  #setGuards(guard) {
    for (const slot of this.inputs) {
      const { wholeWords, ends } = this.#contents[slot.name];
      const words = new Uint32Array(slot.buffer.size / 4 - wholeWords).fill(ends[guard].guard).fill(ends[guard].first, 0, 1);
      this.gpu.device.queue.writeBuffer(slot.buffer, 4 * wholeWords, words);
    }
  }

  /** @param {Round} round */
  async #runReference(round) {
    const reference = job.reference && !this.data.sampled ? await new Reference(this.gpu, job.reference, this.data, this.inputs).run() : null;
    this.#reference = reference;
    if (!reference || round.occasion.kind === "special-data") return;
    for (const output of job.outputs) {
      const survey = this.#surveys.get(output.name);
      if (survey?.isWeak) survey.add(output, reference);
    }
  }

  /**
   * @param {Instance} kernel
   * @param {number} guard
   */
  #runOnDecoys(kernel, guard) {
    const changed = this.inputs.filter(({ name }) => this.#contents[name].decoy);
    changed.forEach((slot) => this.gpu.fill(slot, this.#contents[slot.name].decoy ?? []));
    kernel.scratch.forEach((slot) => this.gpu.poison(slot, job.laterPoison[slot.name]));
    this.gpu.run(kernel.prepare);
    kernel.call();
    changed.forEach((slot) => this.#write(slot, this.#contents[slot.name]));
    this.#setGuards(guard);
  }
}
