// The elements of buffers that were read back, and when one is near enough to another.
/* exported elements, elementCount, isFloat, ulp, within */

/** @typedef {(i: number) => number | bigint} Elements */

/** @type {Record<string, new (data: ArrayBuffer) => ArrayLike<number | bigint>>} */
const ARRAYS = {
  float16: Float16Array, float32: Float32Array, float64: Float64Array, int8: Int8Array, uint8: Uint8Array, bool: Uint8Array, int16: Int16Array,
  uint16: Uint16Array, int32: Int32Array, uint32: Uint32Array, int64: BigInt64Array, uint64: BigUint64Array,
};
/** @type {Record<string, number[]>} The bits of a significand, and the exponent of the least gap. WGSL may flush float32 subnormals. */
const FLOATS = { float16: [11, -24], float32: [24, -126], float64: [53, -1074] };

/** @type {(dtype: string) => boolean} */
const isFloat = (dtype) => dtype in FLOATS;

/** @type {(tensor: Tensor) => number} */
const elementCount = (tensor) => tensor.shape.reduce((a, b) => a * b, 1);

/**
 * @param {string} dtype
 * @param {ArrayBuffer} data
 * @returns {Elements}
 */
function elements(dtype, data) {
  if (dtype === "int4" || dtype === "uint4") {
    const bytes = new Uint8Array(data);
    const sign = dtype === "int4" ? 8 : 0;
    return (i) => (((bytes[i >> 1] >> ((i & 1) * 4)) & 15) ^ sign) - sign;
  }
  const values = new ARRAYS[dtype](data);
  return (i) => values[i];
}

/**
 * @param {string} dtype
 * @param {number} value
 */
function ulp(dtype, value) {
  const [digits, least] = FLOATS[dtype];
  return 2 ** Math.max(Math.floor(Math.log2(Math.abs(value))) + 1 - digits, least);
}

/**
 * Follows check.Rule. An infinite bound lets any value pass.
 * @param {string} dtype
 * @param {number} got
 * @param {number} want
 * @param {number} bound
 */
function within(dtype, got, want, bound) {
  if (dtype === "float32" && !Number.isFinite(Math.fround(want))) want = Math.fround(want);
  if (got === want || (Number.isNaN(got) && Number.isNaN(want))) return true;
  if (!isFloat(dtype)) return false;
  if (bound === Infinity) return true;
  if (dtype === "float16" && got === 0 && Math.abs(want) - bound < 2 ** -14) return true; // WGSL may flush a subnormal result
  if (dtype === "float16" && Number.isFinite(want)) { // infinity counts as the value after the largest
    [got, want] = [got, want].map((value) => Math.min(Math.max(value, -65536), 65536));
  }
  return Number.isFinite(want) && Math.abs(got - want) <= bound;
}
