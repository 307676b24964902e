// The recorder in one page, frame or Worker. The command calls its methods.
/* exported installRecorder */

class Recorder {
  /** @type {Map<GPUDevice, DeviceSteps>} */
  #devices = new Map();
  #watcher = new Watcher();
  #frames = 0;
  /** Counts the calls that show the page at work, and waiting those of them that have not been answered. */
  #activity = 0;
  #waiting = 0;
  /** @type {{steps: DeviceSteps, snapshot: Snapshot}[]} What finish has listed. */
  #contents = [];

  /** @param {number} wanted The number of the step to keep, or 0. */
  constructor(wanted) {
    const watcher = this.#watcher;
    /** @param {GPUDevice} device */
    const stepsOf = (device) => {
      const steps = this.#devices.get(device) ?? new DeviceSteps(device, wanted, () => this.#frames);
      this.#devices.set(device, steps);
      this.#activity++;
      return steps;
    };
    watcher.listener = {
      submit: (device, commands) => stepsOf(device).submit(commands),
      write: (device, to, bytes) => stepsOf(device).write(to, bytes),
      map: (device, buffer) => stepsOf(device).map(buffer),
      keep: (device, encoder, span) => stepsOf(device).snapshots.copy(encoder, span),
      destroy: (buffer) => [...this.#devices.values()].map((steps) => steps.destroy(buffer)).includes(true),
    };
    watcher.intercept(GPUDevice, "createBuffer", (call, device, descriptor) => {
      stepsOf(device);
      const { usage } = descriptor;
      if (usage & GPUBufferUsage.MAP_READ) return call();
      // Any buffer may have to be copied. The page must not see that, since libraries sort their pools by usage.
      return Object.defineProperty(call({ ...descriptor, usage: usage | GPUBufferUsage.COPY_SRC }), "usage", { value: usage });
    });
    watcher.intercept(GPUDevice, "destroy", () => {}); // it holds the data
    for (const [owner, method] of /** @type {const} */ ([
      [GPU, "requestAdapter"], [GPUAdapter, "requestDevice"], [GPUDevice, "createComputePipelineAsync"], [GPUDevice, "createRenderPipelineAsync"],
      [GPUDevice, "popErrorScope"], [GPUShaderModule, "getCompilationInfo"], [GPUBuffer, "mapAsync"], [GPUQueue, "onSubmittedWorkDone"],
    ])) {
      watcher.intercept(owner, method, (call) => this.#waitFor(call()));
    }
    const { requestAnimationFrame } = globalThis;
    globalThis.requestAnimationFrame &&= (draw) => requestAnimationFrame((time) => {
      this.#frames = time; // the same for all callbacks of a frame
      draw(time);
    });
  }

  /** @param {Promise<unknown>} answer */
  #waitFor(answer) {
    const settle = () => {
      this.#waiting--;
      this.#activity++;
    };
    this.#waiting++;
    answer.then(settle, settle);
    return answer;
  }

  status() {
    const all = [...this.#devices.values()];
    return { activity: this.#activity, busy: this.#waiting > 0, done: all.some((steps) => steps.isDone), stepped: all.some((steps) => steps.hasWholeStep) };
  }

  /** Ends the recording, and describes each device's work. Its data is then read by the numbers in before and after. */
  finish() {
    return [...this.#devices.values()].map((steps) => {
      this.#watcher.unwatched(() => steps.endStep());
      steps.isDone = true;
      /** @param {?Snapshot} snapshot */
      const list = (snapshot) => (snapshot ? this.#contents.push({ steps, snapshot }) - 1 : null);
      const { description, vendor, architecture, isFallbackAdapter } = steps.device.adapterInfo;
      const step = steps.kept?.step;
      return {
        adapter: description || `${vendor} ${architecture}`.trim(), software: isFallbackAdapter, lost: steps.lost, error: steps.error, draws: steps.draws,
        steps: steps.listed, kept: steps.kept?.number ?? 0, commands: step?.commands, leftOut: step?.leftOut,
        buffers: step?.buffers.map((buffer) => ({ ...buffer, before: list(buffer.before) })),
        outputs: step?.outputs.map(({ name, after }) => ({ name, after: list(after) })),
      };
    });
  }

  /**
   * @param {number} number
   * @param {number} offset
   * @param {number} size
   */
  read(number, offset, size) {
    const { steps, snapshot } = this.#contents[number];
    return steps.snapshots.read(snapshot, offset, size, this.#watcher);
  }
}

/**
 * A Worker that the page ends would take its data along, so it lives on, and is no longer heard.
 * @param {number} wanted
 */
function installRecorder(wanted) {
  const key = Symbol.for("wgslbench");
  if (key in globalThis) return;
  if (globalThis.Worker) {
    Worker.prototype.terminate = function () {
      this.onmessage = null;
      this.addEventListener("message", (event) => event.stopImmediatePropagation(), { capture: true });
    };
  }
  if (!globalThis.document) globalThis.close = () => {};
  if (globalThis.GPUDevice) Object.defineProperty(globalThis, key, { value: new Recorder(wanted) });
}
