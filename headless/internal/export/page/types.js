// What the page reads from its script "job". export.pageData and the types that it names say what each field means.

/** @typedef {{name: string, dtype: string, shape: number[], bytes: number}} Tensor */
/** @typedef {{tensor: string, offset?: number}} Place */
/** @typedef {{group: number, binding: number, access: GPUBufferBindingType, tensor?: string, words?: number[], exact?: boolean, offset?: number, size?: number}} Binding */
/**
 * @typedef {object} Step
 * @property {string} [shader]
 * @property {string} [entry]
 * @property {Record<string, number>} [constants]
 * @property {Binding[]} [bindings]
 * @property {number[]} groups
 * @property {Place} [indirect]
 * @property {number[]} [immediates]
 * @property {{from: Place, to: Place, size: number}} [copy]
 * @property {Place & {size: number}} [clear]
 */
/** @typedef {{features: string[], scratch: Tensor[], start?: {tensor: string, from?: string, fill?: number[]}[], prepare: Step[], steps: Step[]}} Program */

/** @typedef {{recipe?: number[], bytes?: string, decoy?: number[], wholeWords: number, ends: {first: number, guard: number}[]}} Contents */
/** @typedef {{output: string, source: string, elements: ?string, addBounds?: boolean}} Wanted */
/** @typedef {Record<string, {kind: string, share?: number, seed?: number}>} Changes */
/**
 * @typedef {object} DataSet
 * @property {boolean} sampled
 * @property {Record<string, Contents>} inputs
 * @property {Wanted[]} wanted
 * @property {number} scale
 * @property {number} abs
 * @property {number} rel
 * @property {Changes[]} flushes
 * @property {Changes[]} nudges
 * @property {boolean} overflowsOpen
 */
/**
 * @typedef {object} Round
 * @property {{kind?: string, data?: string, tensor?: string}} occasion
 * @property {string} when
 * @property {?DataSet} data
 * @property {number} guard
 * @property {boolean} [afterTiming]
 * @property {boolean} [afterDecoy]
 * @property {boolean} [notFinite]
 */
/**
 * @typedef {object} Checks
 * @property {Tensor[]} inputs
 * @property {Tensor[]} outputs
 * @property {?Program} reference
 * @property {Round[]} rounds
 * @property {{name: string, mayBeConstant: boolean}[]} surveyed
 * @property {string} unchecked
 * @property {string} accuracy
 * @property {number} poison
 * @property {Record<string, number>} laterPoison
 * @property {[number, number]} subgroupSizes
 */
/** @typedef {Program & Checks} Job */
