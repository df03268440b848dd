import { type ModelName, PIPELINES, SHADINGS, TONE_MAPPINGS, VIEWS } from '../../browser/index.ts';
import type { Variant } from '../index.ts';
import { BACKEND_NAMES, CLASSIC_MODELS, VIEWERS } from './controls/common.ts';
import { nameOf } from './format.ts';
import type { Lab } from './lab.ts';
import { COLOR_SPACES } from './panels/render.ts';

const LIT_MODELS: readonly ModelName[] = [...CLASSIC_MODELS, 'lambert', 'ggx', 'toon', 'gooch'];

/** The settings that can be compared. The first two values of each are where a comparison starts. */
export const COMPARABLE = {
  model: { title: 'Highlight', values: LIT_MODELS },
  shading: { title: 'Shading', values: SHADINGS },
  backend: { title: 'Backend', values: BACKEND_NAMES },
  pipeline: { title: 'Pipeline', values: PIPELINES },
  viewer: { title: 'Viewer', values: VIEWERS },
  view: { title: 'View', values: VIEWS },
  shadows: { title: 'Shadows', values: [true, false] },
  pathTrace: { title: 'Path tracing', values: [false, true] },
  toneMapping: { title: 'Tone mapping', values: TONE_MAPPINGS },
  antialias: { title: 'Anti-aliasing', values: [true, false] },
  colorSpace: { title: 'Colour space', values: COLOR_SPACES },
} satisfies { [Setting in keyof Variant]?: { title: string; values: readonly Variant[Setting][] } };

export type Setting = keyof typeof COMPARABLE;
export const SETTINGS = Object.keys(COMPARABLE) as Setting[];

/** A comparison of two values of one setting. */
export interface Compared {
  setting: Setting;
  left: unknown;
  right: unknown;
  /** The gain of the difference, where that is shown. */
  difference?: number;
}

export function compared({ viewer: { comparison } }: Lab): Compared | undefined {
  const setting = SETTINGS.find((name) => comparison?.left[name] !== undefined);
  if (!comparison || !setting) return undefined;
  return {
    setting,
    left: comparison.left[setting],
    right: comparison.right[setting],
    difference: comparison.difference,
  };
}

/** Starts or changes a comparison. Values that the setting does not have are replaced by its first two. */
export async function compare(lab: Lab, { setting, left, right, difference }: Partial<Compared>): Promise<void> {
  if (!setting || !SETTINGS.includes(setting)) {
    lab.viewer.comparison = undefined;
    return;
  }
  if (setting === 'backend') await lab.viewer.renderer('gpu');
  const { title, values } = COMPARABLE[setting];
  const side = (wanted: unknown, fallback: number): Variant => {
    const value = values.find((each) => each === wanted) ?? values[fallback];
    const speaksForItself = typeof value === 'string' && value !== 'none';
    return { [setting]: value, label: speaksForItself ? nameOf(value) : `${title}: ${nameOf(value).toLowerCase()}` };
  };
  lab.viewer.comparison = { left: side(left, 0), right: side(right, 1), difference: Number(difference) || undefined };
}
