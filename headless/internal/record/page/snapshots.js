// Keeps what buffers held at some moment. Nothing is copied until a buffer is about to change, and copies stay on the GPU.
/* exported Snapshots */

/**
 * @typedef {object} Snapshot
 * @property {GPUBuffer} buffer The page's own for as long as that has the contents, and then a copy.
 * @property {boolean} ours Says that the buffer is ours to destroy.
 * @property {number} users
 */

class Snapshots {
  /** @type {Map<GPUBuffer, Snapshot>} Those whose contents are still in the page's buffer. */
  #live = new Map();

  /** @param {GPUDevice} device */
  constructor(device) {
    this.device = device;
  }

  /** @param {GPUBuffer} buffer */
  take(buffer) {
    const snapshot = this.#live.get(buffer) ?? { buffer, ours: false, users: 0 };
    this.#live.set(buffer, snapshot);
    snapshot.users++;
    return snapshot;
  }

  /** @param {Snapshot} snapshot */
  release(snapshot) {
    if (--snapshot.users > 0) return;
    if (snapshot.ours) snapshot.buffer.destroy();
    else this.#live.delete(snapshot.buffer);
  }

  /** @param {Iterable<GPUBuffer>} buffers Those that are about to change. */
  preserve(buffers) {
    const needed = [...new Set(buffers)].filter((buffer) => this.#live.has(buffer));
    if (needed.length === 0) return;
    const encoder = this.device.createCommandEncoder();
    needed.forEach((buffer) => this.#takeOver(buffer, this.copy(encoder, { buffer, offset: 0, size: wholeWords(buffer) })));
    this.device.queue.submit([encoder.finish()]);
  }

  /**
   * Keeps a buffer that the page is done with, if a snapshot is in it.
   * @param {GPUBuffer} buffer
   */
  adopt(buffer) {
    return this.#takeOver(buffer, buffer);
  }

  /**
   * @param {GPUBuffer} buffer
   * @param {GPUBuffer} holder
   */
  #takeOver(buffer, holder) {
    const snapshot = this.#live.get(buffer);
    if (snapshot) Object.assign(snapshot, { buffer: holder, ours: true });
    return this.#live.delete(buffer);
  }

  /** @param {number} size */
  newBuffer(size) {
    return this.device.createBuffer({ size, usage: GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST });
  }

  /**
   * @param {GPUCommandEncoder} encoder
   * @param {Span} span
   */
  copy(encoder, { buffer, offset, size }) {
    const copy = this.newBuffer(size);
    encoder.copyBufferToBuffer(buffer, offset, copy, 0, size);
    return copy;
  }

  /**
   * Gives a part of a snapshot as base64, or "" if it is all zeros.
   * @param {Snapshot} snapshot
   * @param {number} offset
   * @param {number} size
   * @param {Watcher} watcher
   */
  async read({ buffer }, offset, size, watcher) {
    const staging = watcher.unwatched(() => this.device.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST }));
    await watcher.unwatched(() => {
      const encoder = this.device.createCommandEncoder();
      encoder.copyBufferToBuffer(buffer, offset, staging, 0, size);
      this.device.queue.submit([encoder.finish()]);
      return staging.mapAsync(GPUMapMode.READ);
    });
    return watcher.unwatched(() => {
      const data = staging.getMappedRange();
      const text = new Uint32Array(data).some(Boolean) ? new Uint8Array(data).toBase64() : "";
      staging.destroy();
      return text;
    });
  }
}

/** @type {(buffer: GPUBuffer) => number} */
const wholeWords = (buffer) => buffer.size - (buffer.size % 4);
