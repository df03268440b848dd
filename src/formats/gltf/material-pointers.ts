// What a JSON pointer into a material drives. The table of parameters says where each lies, and how to read it.
import type { Vector2 } from '../../scene/checks.ts';
import { MAP_SLOTS, type MapSlot, type Material } from '../../scene/material.ts';
import type { Texture } from '../../scene/texture.ts';
import { type Drive, readTrack } from './curves.ts';
import { EMISSIVE_STRENGTH, PARAMETERS, type ParameterSource, UNLIT_PARAMETERS } from './material-parameters.ts';
import type { PointerScope } from './pointer-scope.ts';
import { anything, Cursor, type JsonObject, memberAt, type Rule } from './rules.ts';
import { specularGlossinessOf } from './specular-glossiness.ts';
import { flipped } from './textures.ts';

/** One material that is in use. */
interface Subject {
  readonly scope: PointerScope;
  readonly index: number;
  readonly material: Material;
  readonly source: JsonObject;
}

type Curve = (seconds: number) => readonly number[];

/** The Asset Object Model lets nothing change these. */
const IMMUTABLE = ['doubleSided', 'alphaMode'];
const TRANSFORM = '.extensions.KHR_texture_transform';
const TRANSFORM_MEMBER = /^(.+)\.extensions\.KHR_texture_transform\.(offset|rotation|scale)$/;
const EMISSIVE_FACTOR = 'emissiveFactor';

const ROWS = Object.entries<ParameterSource<unknown>>(PARAMETERS)
  .filter(([name]) => !IMMUTABLE.includes(name))
  .map(([name, [path, rule]]) => ({ name, path, rule, isMap: MAP_SLOTS.includes(name as MapSlot) }));

export function materialDrives(scope: PointerScope, index: number, member: string): Drive[] | undefined {
  const given = member.replaceAll('/', '.');
  const [, texturePath, part] = TRANSFORM_MEMBER.exec(given) ?? [];
  const path = texturePath ?? (given === EMISSIVE_STRENGTH ? EMISSIVE_FACTOR : given);
  const rows = ROWS.filter((row) => row.path === path && row.isMap === (texturePath !== undefined));
  if (rows.length === 0) return undefined;
  const material = scope.materials.get(index)?.material;
  if (!material) return [];

  const subject = { scope, index, material, source: scope.asset.json.materials?.[index] as JsonObject };
  return rows
    .filter(({ name }) => isInEffect(subject, name, path))
    .flatMap(({ name, rule, isMap }) => {
      if (isMap) return transformDrives(subject, material[name as MapSlot], path, part);
      return name === 'emissive' ? emissiveDrive(subject, given) : factorDrive(subject, name, path, rule);
    });
}

/** Whether the material takes that parameter from that path, so that changing it shows. */
function isInEffect({ scope, material, source }: Subject, name: string, path: string): boolean {
  if (name === 'opacity' && material.alphaMode === 'opaque') return false;
  if (material.model === 'unlit') return UNLIT_PARAMETERS.includes(name);
  if (name === 'emissive') return !source.emissiveTexture || material.emissiveMap !== undefined;
  return !(path.startsWith('pbrMetallicRoughness') && specularGlossinessOf(source, new Cursor(scope.asset.lengths)));
}

function pointerTo({ index }: Subject, path: string): string {
  return `/materials/${index}/${path.replaceAll('.', '/')}`;
}

/** The rule that reads the stored value also reads each animated one, and so keeps it in range. */
function factorDrive(subject: Subject, property: string, path: string, rule: Rule<unknown>): Drive {
  const { asset, samplerAt } = subject.scope;
  const output = asset.accessors.at(samplerAt(pointerTo(subject, path))?.output as number);
  const cursor = new Cursor(asset.lengths, 'output');
  const convert = (value: readonly number[]): unknown => rule(output.size === 1 ? value[0] : value, cursor);
  // An output of the wrong type is refused now, and not when it is played.
  convert(new Array(output.size).fill(1));
  return { target: subject.material, property, size: output.size, convert };
}

/** The value at a path as time passes: its channel's in this animation, or else the stored one, or else `initial`. */
function curveAt(subject: Subject, path: string, initial: readonly number[]): Curve {
  const { scope, material, source } = subject;
  const sampler = scope.samplerAt(pointerTo(subject, path));
  if (sampler) {
    // This track is only sampled, and never applied.
    const track = readTrack(scope.asset, sampler, { target: material, property: 'name', size: initial.length });
    return (seconds) => track.sample(seconds);
  }
  const stored = [memberAt(path, anything)(source, new Cursor({})) ?? initial].flat() as number[];
  return () => stored;
}

/** `emissive` is the product of glTF's factor and strength, and either or both may be animated. */
function emissiveDrive(subject: Subject, path: string): Drive {
  const factorAt = curveAt(subject, EMISSIVE_FACTOR, [0, 0, 0]);
  const strengthAt = curveAt(subject, EMISSIVE_STRENGTH, [1]);
  const convert = (_: unknown, seconds: number): number[] => {
    const strength = Math.max(strengthAt(seconds)[0], 0);
    return factorAt(seconds)
      .slice(0, 3)
      .map((part) => Math.max(part, 0) * strength);
  };
  return { target: subject.material, property: 'emissive', size: path === EMISSIVE_FACTOR ? 3 : 1, convert };
}

/** Because V is flipped, a texture's offset also moves with glTF's rotation and scale. */
function transformDrives(subject: Subject, target: Texture | undefined, path: string, part: string): Drive[] {
  if (!target) return [];
  const offsetAt = curveAt(subject, `${path}${TRANSFORM}.offset`, [0, 0]);
  const rotationAt = curveAt(subject, `${path}${TRANSFORM}.rotation`, [0]);
  const scaleAt = curveAt(subject, `${path}${TRANSFORM}.scale`, [1, 1]);
  const placementAt = (seconds: number): Record<string, unknown> =>
    flipped({
      offset: offsetAt(seconds) as Vector2,
      rotation: rotationAt(seconds)[0],
      scale: scaleAt(seconds) as Vector2,
    });
  return [...new Set([part, 'offset'])].map((property) => ({
    target,
    property,
    size: part === 'rotation' ? 1 : 2,
    convert: (_, seconds) => placementAt(seconds)[property],
  }));
}
