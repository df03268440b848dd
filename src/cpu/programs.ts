import { Memo } from '../frame/memo.ts';
import type { RasterPass } from '../frame/passes.ts';
import { presentKey } from '../shading/color.ts';
import { isGlass, type MaterialFeatures, type PassFeatures, rasterAlpha, writesNumbers } from '../shading/shader.ts';
import type { Heap } from './heap.ts';
import type { KernelTable } from './kernel-table.ts';
import {
  type CompiledProgram,
  compileCoverage,
  compilePixelProgram,
  compileSky,
  compileVertexProgram,
  compileWidening,
} from './kernels.ts';
import { compileComposite, compileStore, compileToneMap } from './resolve-kernels.ts';
import { Program } from './structs.ts';

/** A raster pass, or the shadow pass. */
export type DrawingPass = Pick<RasterPass, 'features' | 'key' | 'takes'> & { readonly showsSky?: boolean };

/** The fields of a `Draw` that name its kernels. */
export type MaterialKernels = Record<'pixelProgram' | 'vertexProgram' | 'coverProgram' | 'widen', number>;

/** The fields of the `FrameState` that name a raster pass's. */
export type PassKernels = Record<'toneMap' | 'store' | 'composite', number>;

/** Compiles the rasteriser's kernels when they are first needed. */
export class Programs {
  readonly #heap: Heap;
  readonly #kernels: KernelTable;
  readonly #addresses = new Map<string, number>();
  readonly #lightingKeys = new Memo<PassFeatures, string>();

  constructor(heap: Heap, kernels: KernelTable) {
    this.#heap = heap;
    this.#kernels = kernels;
  }

  /** How many programs have been compiled. None is ever freed. */
  get count(): number {
    return this.#addresses.size;
  }

  /** `features` are those of the material's variant in the pass. */
  forMaterial({ features: pass, key: passKey }: DrawingPass, features: MaterialFeatures, key: string): MaterialKernels {
    const { shading, topology, perforated } = features;
    const shades = pass.glass !== 'casting';
    const coverKey = `cover${perforated && pass.glass}${perforated && pass.infiniteViewer}${features.alpha}${key}`;
    return {
      pixelProgram: shades
        ? this.#program(`pixel${this.#pixelKey(pass, features, key) ?? passKey + key}`, () =>
            compilePixelProgram(pass, features),
          )
        : 0,
      vertexProgram:
        shades && shading === 'vertex'
          ? this.#program(`vertex${passKey}${key}`, () => compileVertexProgram(pass, features))
          : 0,
      coverProgram:
        rasterAlpha(features) === 'opaque' ? 0 : this.#program(coverKey, () => compileCoverage(pass, features)),
      widen: topology === 'triangles' ? 0 : this.#kernels.once(topology, () => compileWidening(pass, features)),
    };
  }

  /** Where a pixel program serves several materials or passes. */
  #pixelKey(pass: PassFeatures, features: MaterialFeatures, key: string): string | undefined {
    if (features.alpha === 'blend' || isGlass(features)) return undefined;
    // The picture and the backdrops of its glass light such a surface alike.
    const lighting = this.#lightingKeys.get(pass, 0, () =>
      JSON.stringify({ ...pass, glass: 'none', encodes: false, toneMapping: undefined }),
    );
    // In the guide, opaque materials differ in nothing else.
    const isPlain = pass.view === 'guide' && features.alpha === 'opaque';
    return lighting + (isPlain ? `${features.attributes}${features.doubleSided}` : key);
  }

  forSky({ features, key }: DrawingPass): number {
    return features.sky === 'none' ? 0 : this.#program(`sky${key}`, () => compileSky(features));
  }

  forPass(pass: RasterPass, blends: boolean): PassKernels {
    const { features, presents, output } = pass;
    const { toneMapping } = features;
    const storeKey = `store ${presents} ${output.format} ${presentKey(features)}`;
    return {
      toneMap: writesNumbers(features)
        ? 0
        : this.#kernels.once(`tone map ${toneMapping}`, () => compileToneMap(features)),
      store: this.#kernels.once(storeKey, () => compileStore(pass)),
      composite: blends ? this.#kernels.once('composite', compileComposite) : 0,
    };
  }

  #program(key: string, compile: () => CompiledProgram): number {
    const address = this.#addresses.get(key) ?? this.#write(compile());
    this.#addresses.set(key, address);
    return address;
  }

  #write({ setUp, start, lights, finish }: CompiledProgram): number {
    const kernels = this.#kernels;
    const { address } = this.#heap.allocate(Program.bytes);
    const program = {
      setupBytes: setUp?.recordBytes,
      recordBytes: Math.max(...[start, ...lights, finish ?? start].map(({ recordBytes }) => recordBytes)),
      setUp: setUp && kernels.add(setUp.body),
      start: kernels.add(start.body),
      lights: Uint32Array.from(lights, ({ body }) => kernels.add(body)),
      finish: finish && kernels.add(finish.body),
    };
    this.#heap.write(address, Program.pack([program]));
    return address;
  }
}
