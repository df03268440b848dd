// The kernels that take shaded samples to a pass's output.
import type { RasterPass } from '../frame/passes.ts';
import type { Vec4 } from '../language/index.ts';
import { type Place, store, wasmFunction } from '../language/wasm.ts';
import type { FunctionBody } from '../language/wasm-encoding.ts';
import { loadIndex, loadLanes, loadUniform, transpose } from '../language/wasm-memory.ts';
import { present, toneMap } from '../shading/color.ts';
import type { PassFeatures } from '../shading/shader.ts';
import { composite, type FragmentList } from '../shading/transparency.ts';
import { frameShaderAt } from './fetches.ts';
import { fission } from './fission.ts';
import { VECTOR_BYTES } from './struct.ts';
import { Fragment, Workspace } from './structs.ts';
import { argument, loadAll, outputsAt, plainSweep, record, sweeps, workspace } from './sweeps.ts';
import { packLanes } from './texels.ts';

const asColor = (parts: readonly unknown[]): Vec4 => parts as Vec4;

/** Lays the workspace's sorted fragments over the cell's colour that it is given. The lanes are the cell's samples. */
export function compileComposite(): FunctionBody {
  const list: FragmentList = {
    first: loadIndex(workspace, Workspace.at.nearestFragment),
    next: (fragment) => loadIndex(fragment, Fragment.at.next),
    nearest: (fragment) => loadUniform('float', fragment, Fragment.at.nearest),
    samples: (fragment) => [
      {
        depth: loadLanes('float', fragment, Fragment.at.depth),
        color: asColor(loadAll(Fragment.at.color, 4, fragment)),
      },
    ],
  };
  const [color] = composite(list, [asColor(loadAll(0, 4, argument))]);
  return wasmFunction(
    [workspace, argument],
    outputsAt(0, color, argument).map((output) => store(output, output.value)),
  );
}

/** In place, on colours of four samples each. */
export function compileToneMap(pass: PassFeatures): FunctionBody {
  return plainSweep(outputsAt(0, toneMap(pass, asColor(loadAll(0, 4))).slice(0, 3)));
}

/** From four of a block's pixels, each as r, g, b, a, to their texels in the pass's output, in place. */
export function compileStore({ features, presents, output }: RasterPass): FunctionBody {
  const average = asColor(transpose('float', loadAll(0, 4)));
  const color = presents ? present(features, frameShaderAt(workspace, features).frame.background, average) : average;
  // The samples are done with, and have room for several more blocks of pixels.
  const spare = (i: number): Place => ({
    address: record,
    offset: (1 + (i >> 2)) * Workspace.fields.pixels + (i & 3) * VECTOR_BYTES,
  });
  const outputs = outputsAt(0, packLanes(output.format, color));
  return outputs.length === 1 ? sweeps(fission(outputs, new Map(), spare)) : plainSweep(outputs);
}
