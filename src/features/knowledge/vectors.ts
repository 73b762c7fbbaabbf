// A packed vector is its norm in four bytes, and then a byte for each dimension.
const HEAD = 4;
/** Eight dimensions of the difference of two unit vectors add up to less than 6, so they fit in 16 bits. */
const TABLE_SCALE = 4096;

const normOf = (packed: Int8Array): number => new DataView(packed.buffer).getFloat32(0);

/** Rounds a vector to a byte a dimension: a quarter of the size of floats, at the cost of less than 0.01 in a cosine. */
export function packVector(vector: number[]): Int8Array {
  const largest = Math.max(...vector.map(Math.abs)) || 1;
  const rounded = vector.map((value) => Math.round((value / largest) * 127));
  const packed = new Int8Array(HEAD + vector.length);
  new DataView(packed.buffer).setFloat32(0, Math.hypot(...rounded) || 1);
  packed.set(rounded, HEAD);
  return packed;
}

export function cosine(a: Int8Array, b: Int8Array): number {
  let sum = 0;
  for (let at = HEAD; at < a.length; at++) sum = (sum + Math.imul(a[at] ?? 0, b[at] ?? 0)) | 0;
  return sum / (normOf(a) * normOf(b));
}

/**
 * A vector in one bit a dimension: on which side of a centre it lies. Plain signs would say little, since many
 * models give all their vectors a large part in common.
 */
export interface Sketch {
  centre: Float32Array;
  sides: Uint8Array;
  /** The mean distance from the centre, by dimension. */
  spread: number;
  /** The vector's product with the centre. */
  along: number;
}

/** The mean direction of some packed vectors. */
export function centreOf(sample: Int8Array[]): Float32Array {
  const centre = new Float32Array((sample[0]?.length ?? HEAD) - HEAD);
  for (const vector of sample) {
    const weight = 1 / (normOf(vector) * sample.length);
    for (let at = 0; at < centre.length; at++)
      centre[at] = (centre[at] ?? 0) + (vector[HEAD + at] ?? 0) * weight;
  }
  return centre;
}

export function sketchOf(vector: Int8Array, centre: Float32Array): Sketch {
  const sides = new Uint8Array(Math.ceil(centre.length / 8));
  const unit = 1 / normOf(vector);
  let distance = 0;
  let along = 0;
  for (let at = 0; at < centre.length; at++) {
    const value = (vector[HEAD + at] ?? 0) * unit;
    const middle = centre[at] ?? 0;
    sides[at >> 3] = (sides[at >> 3] ?? 0) | (Number(value > middle) << (at & 7));
    distance += Math.abs(value - middle);
    along += value * middle;
  }
  return { centre, sides, spread: distance / centre.length, along };
}

/**
 * Makes a quick estimate, less a constant, of a query's cosine with any sketch. It works from a table that has the
 * query's sum for any eight sides.
 */
export function cosineEstimator(query: Int8Array, centre: Float32Array): (sketch: Sketch) => number {
  const unit = 1 / normOf(query);
  const offset = (at: number): number =>
    Math.round(((query[HEAD + at] ?? 0) * unit - (centre[at] ?? 0)) * TABLE_SCALE);
  const sums = new Int16Array(Math.ceil(centre.length / 8) * 256);
  for (let first = 0, row = 0; row < sums.length; first += 8, row += 256) {
    for (let bit = 0; bit < 8; bit++) sums[row] = (sums[row] ?? 0) - offset(first + bit);
    for (let sides = 1; sides < 256; sides++) {
      const bit = 31 - Math.clz32(sides);
      sums[row + sides] = (sums[row + sides - (1 << bit)] ?? 0) + 2 * offset(first + bit);
    }
  }
  return ({ sides, spread, along }) => along + (spread * sumOver(sums, sides)) / TABLE_SCALE;
}

function sumOver(sums: Int16Array, sides: Uint8Array): number {
  let sum = 0;
  for (let at = 0; at < sides.length; at++) sum = (sum + (sums[(at << 8) | (sides[at] ?? 0)] ?? 0)) | 0;
  return sum;
}
