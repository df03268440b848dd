import { finite, positive } from '../checks.ts';
import { Mesh } from '../mesh.ts';
import type { Animation } from '../scene.ts';
import { madeFrom, segmentCount, withDefaults } from './parameters.ts';
import { arraysOf, type PatchArrays } from './patch.ts';

export interface SineWaveOptions {
  /** The side of the square that it covers. [2] */
  size?: number;
  /** The height of each of the two waves. [0.12] */
  amplitude?: number;
  /** [1] */
  wavelength?: number;
  /** Seconds for a crest to take the place of the next. [4] */
  period?: number;
  /** Quads along each side. [64] */
  segments?: number;
}

/** Two waves that cross: y = a sin(k x + w t) + a sin(k z + w t). Its normals are exact, however few its quads. */
export class SineWave extends Mesh {
  /** Add it to `scene.animations`, and the wave follows the scene's time. */
  readonly animation: Animation;
  #options: Required<SineWaveOptions>;
  #time = 0;

  constructor(options: SineWaveOptions = {}) {
    const complete = completeOptions(options);
    super(flatSheet(complete));
    this.#options = complete;
    const wave = this;
    this.animation = {
      name: 'wave',
      enabled: true,
      get duration(): number {
        return wave.options.period;
      },
      apply: (seconds) => this.#displace(seconds),
    };
    this.#displace(0);
  }

  get options(): Readonly<Required<SineWaveOptions>> {
    return this.#options;
  }
  /** Changes the options that are given, and keeps the others. */
  set options(changes: SineWaveOptions) {
    this.#options = completeOptions({ ...this.#options, ...changes });
    this.update(flatSheet(this.#options));
    this.#displace(this.#time);
  }

  get segments(): number {
    return this.#options.segments;
  }
  set segments(segments: number) {
    this.options = { segments };
  }

  #displace(seconds: number): void {
    const { size, amplitude, wavelength, period, segments } = this.#options;
    const wavenumber = (2 * Math.PI) / wavelength;
    const side = segments + 1;
    const phaseAt = (step: number): number =>
      wavenumber * size * (step / segments - 0.5) + (2 * Math.PI * seconds) / period;
    const heights = Float64Array.from({ length: side }, (_, step) => amplitude * Math.sin(phaseAt(step)));
    const slopes = Float64Array.from({ length: side }, (_, step) => amplitude * wavenumber * Math.cos(phaseAt(step)));

    const positions = this.positions;
    const normals = this.normals as Float32Array;
    for (let z = segments, at = 0; z >= 0; z--) {
      for (let x = 0; x < side; x++, at += 3) {
        const normalY = 1 / Math.sqrt(1 + slopes[x] * slopes[x] + slopes[z] * slopes[z]);
        positions[at + 1] = heights[x] + heights[z];
        normals[at] = -slopes[x] * normalY;
        normals[at + 1] = normalY;
        normals[at + 2] = -slopes[z] * normalY;
      }
    }
    this.#time = seconds;
    this.changed();
    madeFrom('sine-wave', this.#options, this);
  }
}

export function sineWave(options: SineWaveOptions = {}): SineWave {
  return new SineWave(options);
}

function completeOptions(options: SineWaveOptions): Required<SineWaveOptions> {
  return withDefaults(options, {
    size: [2, positive],
    amplitude: [0.12, finite],
    wavelength: [1, positive],
    period: [4, positive],
    segments: [64, segmentCount(1)],
  });
}

function flatSheet({ size, segments }: Required<SineWaveOptions>): PatchArrays {
  return arraysOf({
    columns: segments,
    rows: segments,
    vertexAt: (column, row) => ({
      position: [size * (column / segments - 0.5), 0, size * (0.5 - row / segments)],
      normal: [0, 1, 0],
      uv: [column / segments, row / segments],
    }),
  });
}
