/** @type {(a: Vector, b: Vector) => Vector} */
export const plus = (a, b) => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];

/** @type {(a: Vector, b: Vector) => Vector} */
export const minus = (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];

/** @type {(a: Vector, factor: number) => Vector} */
export const times = (a, factor) => [a[0] * factor, a[1] * factor, a[2] * factor];

/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(a: Vector, b: Vector) => Vector} */
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

/** @type {(a: Vector) => number} */
export const norm = (a) => Math.hypot(a[0], a[1], a[2]);

/**
 * Returns the vector scaled to length one. A zero vector stays zero.
 * @type {(a: Vector) => Vector}
 */
export const normalized = (a) => times(a, 1 / (norm(a) || 1));

/** @type {(values: Float32Array, index: number) => Vector} */
export const vectorAt = (values, index) => [values[3 * index], values[3 * index + 1], values[3 * index + 2]];

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
