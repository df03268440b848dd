// A material's controls, made from the table of its parameters.
import { type Color, type Material, MODELS, SHADINGS } from '../../../browser/index.ts';
import {
  type Layer,
  PARAMETER_ROWS,
  type ParameterName,
  type ParameterRow,
} from '../../../scene/material-parameters.ts';
import type { Lab } from '../lab.ts';
import { bindMaterials } from './common.ts';
import { bind, type Control, choice, color, type Section, slider, toggle } from './control.ts';

/** Layers that share a title share a section. */
const LAYER_TITLES: Record<Layer, string> = {
  specular: 'Dielectric reflection',
  clearcoat: 'Clearcoat',
  sheen: 'Sheen',
  anisotropy: 'Anisotropy',
  iridescence: 'Iridescence',
  diffuseTransmission: 'Diffuse transmission',
  transmission: 'Glass',
  volume: 'Glass',
  dispersion: 'Glass',
};

/** The parameters that shape the reflection lobe. */
const REFLECTION: readonly ParameterName[] = ['diffuse', 'specular', 'shininess', 'metallic', 'roughness'];

/** A slider whose end is this many times its start is logarithmic, and one that reaches this far moves in whole numbers. */
const WIDE_SPAN = 100;

/** The model, and the parameters that shape its reflection. */
export function reflectionControls(lab: Lab, material: Material): Control[] {
  const rows = rowsFor(material).filter(({ name }) => REFLECTION.includes(name));
  return [
    choice('Model', MODELS, bindMaterials(lab, [material], 'model'), { menu: true }),
    ...rows.flatMap((row) => parameterControls(material, row)),
  ];
}

/** One section for what every material of its model has, and a folding one for each layer. */
export function materialSections(lab: Lab, material: Material): Section[] {
  const rows = rowsFor(material).filter(({ name, layer }) => !layer && !REFLECTION.includes(name));
  const controls = [
    ...reflectionControls(lab, material),
    choice('Shading', SHADINGS, bindMaterials(lab, [material], 'shading'), { menu: true }),
    ...rows.flatMap((row) => parameterControls(material, row)),
    toggle('Double-sided', bind(material, 'doubleSided')),
  ];
  const title = material.name ? `Material: ${material.name}` : 'Material';
  return [{ title, controls }, ...(material.model === 'ggx' ? layerSections(material) : [])];
}

function layerSections(material: Material): Section[] {
  return [...new Set(Object.values(LAYER_TITLES))].map((title) => {
    const rows = rowsFor(material).filter(({ layer }) => layer && LAYER_TITLES[layer] === title);
    return {
      title,
      controls: rows.flatMap((row) => parameterControls(material, row)),
      folding: { inUse: rows.some((row) => row.switches && isSet(material, row)) },
    };
  });
}

function isSet(material: Material, { name, initial, map }: ParameterRow): boolean {
  return String(material[name]) !== String(initial) || !!(map && material[map]);
}

/** The rows that have a label and can change this material's look. */
function rowsFor(material: Material): ParameterRow[] {
  const family = material.model === 'ggx' ? 'ggx' : 'classic';
  return PARAMETER_ROWS.filter(
    ({ label, only = family, map, scalesMap }) => label && only === family && !(scalesMap && map && !material[map]),
  );
}

function parameterControls(material: Material, row: ParameterRow): Control[] {
  const { name, kind, follows, label = name } = row;
  const value = material[name] ?? (follows && material[follows]);
  const set = (to: Color | number | undefined): unknown => Object.assign(material, { [name]: to });
  if (kind === 'color') return [color(label, { value: value as Color, set })];
  const span = spanOf(row);
  const track = typeof value === 'number' ? [slider(label, { value, set }, span)] : [];
  if (row.initial !== undefined || follows) return track;
  const binding = { value: value !== undefined, set: (on: boolean) => set(on ? Math.min(1, span.max) : undefined) };
  return [toggle(`Use ${label.toLowerCase()}`, binding), ...track];
}

function spanOf({ usual, range }: ParameterRow): { min: number; max: number; logarithmic: boolean; whole: boolean } {
  const [min, max] = usual ?? (typeof range === 'object' ? range : [0, 1]);
  return { min, max, logarithmic: min > 0 && max >= min * WIDE_SPAN, whole: max >= WIDE_SPAN };
}
