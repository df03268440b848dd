/** One triangle at a time, measured for its share in the normals of its vertices. */
export class Face {
  /** The normal, as long as twice the area. */
  x = 0.5;
  y = 0.5;
  z = 0.5;
  length = 0.5;
  /** The angle at each corner, roughly, in right angles. */
  readonly angles = new Float64Array(3);
  readonly #positions: Float32Array;
  readonly #indices: Uint32Array;

  constructor(positions: Float32Array, indices: Uint32Array) {
    this.#positions = positions;
    this.#indices = indices;
  }

  /** Takes the triangle whose corners start at `first`. Returns whether it has an area. */
  measure(first: number): boolean {
    const positions = this.#positions;
    const a = this.#indices[first] * 3;
    const b = this.#indices[first + 1] * 3;
    const c = this.#indices[first + 2] * 3;
    const abX = positions[b] - positions[a];
    const abY = positions[b + 1] - positions[a + 1];
    const abZ = positions[b + 2] - positions[a + 2];
    const acX = positions[c] - positions[a];
    const acY = positions[c + 1] - positions[a + 1];
    const acZ = positions[c + 2] - positions[a + 2];
    const x = abY * acZ - abZ * acY;
    const y = abZ * acX - abX * acZ;
    const z = abX * acY - abY * acX;
    const length = Math.sqrt(x * x + y * y + z * z);
    const alongA = abX * acX + abY * acY + abZ * acZ;
    this.x = x;
    this.y = y;
    this.z = z;
    this.length = length;
    this.angles[0] = roughAngle(length, alongA);
    this.angles[1] = roughAngle(length, abX * abX + abY * abY + abZ * abZ - alongA);
    this.angles[2] = roughAngle(length, acX * acX + acY * acY + acZ * acZ - alongA);
    return length > 0;
  }
}

/**
 * `atan2(across, along)` in right angles, to within 4.1 degrees. The two parts of a right angle still add up to 1,
 * so a rectangle weighs the same whichever diagonal cuts it.
 */
function roughAngle(across: number, along: number): number {
  return 1 - along / (Math.abs(along) + across);
}
