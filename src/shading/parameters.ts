// A material's parameters at a point: each row of the table, times its map.
import { atLeast, type Float, mix, mul, saturate, type Vec3, type Vec4, where, xyz } from '../language/index.ts';
import { eachParameter, type ParameterRow } from '../scene/material-parameters.ts';
import type { SurfacePoint } from './geometry.ts';
import { MATERIAL } from './layouts.ts';
import type { MapSamples } from './maps.ts';
import type { MaterialFeatures, MaterialFields, Shader } from './shader.ts';

const NO_COLOR: Vec4 = [1, 1, 1, 1];

export interface Parameters extends MaterialFields {
  /** The share of the point's footprint that the surface covers: for a cut-out, what passes the alpha test. */
  readonly coverage: Float;
}

/** Before any map. The parameters of a layer that is off are constants, which costs a shader nothing. */
export function materialOf({ materialFloat, features: { layers } }: Shader): MaterialFields {
  const stored = MATERIAL.read(materialFloat);
  return eachParameter<unknown>(({ name, layer, initial }) =>
    layer && !layers.includes(layer) ? (initial ?? 0) : stored[name],
  ) as MaterialFields;
}

export function parametersAt(shader: Shader, maps: MapSamples, { color = NO_COLOR, scale }: SurfacePoint): Parameters {
  const { features } = shader;
  const material = materialOf(shader);
  const factors = features.mixesMap ? { ...maps, map: undefined } : maps;
  const mapped = eachParameter<unknown>((row) =>
    mul(material[row.name] as Vec3, factorOf(row, factors)),
  ) as MaterialFields;
  const vertexColor = saturate(color);
  return {
    ...mapped,
    diffuse: mul(mapped.diffuse, xyz(vertexColor)),
    ambient: mul(mapped.ambient, xyz(vertexColor)),
    thickness: mul(mapped.thickness, scale),
    iridescenceThickness: mix(
      material.iridescenceThicknessMin,
      material.iridescenceThickness,
      maps.iridescenceThicknessMap?.texel[1] ?? 1,
    ),
    ...alphaAt(features, maps, mul(material.opacity, vertexColor[3]), material.alphaCutoff),
  };
}

function factorOf({ map, channel }: ParameterRow, maps: MapSamples): Float | Vec3 {
  const texel = map && channel && maps[map]?.texel;
  if (!texel) return 1;
  return channel === 'rgb' ? xyz(texel) : texel['rgba'.indexOf(channel)];
}

/**
 * The alpha test is exact where a map is enlarged. Where it is shrunk, a test of the mean alpha would make a fine
 * lattice vanish or close up, so the mip levels hold the share of the texels that pass.
 */
function alphaAt(
  features: MaterialFeatures,
  maps: MapSamples,
  unmapped: Float,
  cutoff: Float,
): Pick<Parameters, 'opacity' | 'coverage'> {
  if (features.alpha === 'opaque') return { opacity: 1, coverage: 1 };
  const fromMaps = mul(maps.map?.texel[3] ?? 1, maps.opacityMap?.texel[features.opacityChannel] ?? 1);
  const opacity = mul(unmapped, fromMaps);
  if (features.alpha === 'blend') return { opacity, coverage: opacity };
  const passes = (alpha: Float): Float => where(atLeast(alpha, cutoff), 1, 0);
  const cutting = (['map', 'opacityMap'] as const).find((slot) => features.maps[slot]?.holdsCoverage);
  const shrunk = saturate((cutting && maps[cutting]?.level) ?? 0);
  return { opacity, coverage: mix(passes(opacity), mul(fromMaps, passes(unmapped)), shrunk) };
}
