import type { ComponentChildren, VNode } from 'preact';
import {
  type ColorSpace,
  colorToRgb,
  type Probe,
  type ProbedLight,
  TERMS,
  type Vector3,
} from '../../../browser/index.ts';
import { dotProduct } from '../../../scene/vector.ts';
import { isClassic } from '../controls/common.ts';
import { nameOf, short, toHex } from '../format.ts';

const fixed = (value: number): string => (Math.abs(value) >= 100 ? value.toFixed(0) : value.toFixed(3));

/** A colour as a factor: one number if it is a grey. */
function factor(rgb: Vector3): string {
  const parts = rgb.map(short);
  return new Set(parts).size === 1 ? parts[0] : `(${parts.join(', ')})`;
}

function Rgb({ value, space }: { value: Vector3; space: ColorSpace }): VNode {
  return (
    <span class="rgb">
      <i style={{ background: toHex(value, space) }} />
      {value.map(fixed).join('  ')}
    </span>
  );
}

interface LineProps {
  name: string;
  result: ComponentChildren;
  /** Each factor's symbol over its value. */
  factors?: [symbol: ComponentChildren, value: ComponentChildren][];
}

function Line({ name, result, factors }: LineProps): VNode {
  return (
    <div class="line">
      <span>{name}</span>
      <output aria-label={name} aria-live="off">
        {result}
      </output>
      {factors && (
        <span class="factors">
          {factors.map(([symbol, value], index) => (
            <span key={index}>
              <small>{symbol}</small>
              {value}
            </span>
          ))}
        </span>
      )}
    </div>
  );
}

type Factors = NonNullable<LineProps['factors']>;

function highlightFactor({ material, normal, toEye, surface }: Probe, light: ProbedLight): Factors[number] {
  const isPhong = material.model === 'phong';
  const cosine = isPhong ? dotProduct(light.reflection, toEye) : dotProduct(normal, light.halfway);
  const power = (base: string, exponent: string): VNode => (
    <span>
      {base}
      <sup>{exponent}</sup>
    </span>
  );
  if (dotProduct(normal, light.toLight) <= 0) return ['faces away', '0'];
  return [power(isPhong ? '(r·v)' : '(n·h)', 's'), power(fixed(Math.max(cosine, 0)), short(surface.shininess))];
}

/** One light's part of the equation, with the numbers at the probed point. */
export function LightEquation({ probe, light, space }: { probe: Probe; light: ProbedLight; space: ColorSpace }): VNode {
  const { surface, material, normal } = probe;
  const source = light.light;
  const arriving: Factors = [['E', short(light.illuminance)]];
  const unshadowed: Factors = light.shadow < 1 ? [...arriving, ['shadow', short(light.shadow)]] : arriving;
  const colors = (ofLight: typeof source.color, ofSurface: Vector3): Factors => [
    ['light', factor(colorToRgb(ofLight, space))],
    ['surface', factor(ofSurface)],
  ];
  const lambert = fixed(Math.max(dotProduct(normal, light.toLight), 0));
  const diffuse: Factors = [...unshadowed, ...colors(source.color, surface.diffuse), ['n·l', lambert]];
  const specular = [
    ...unshadowed,
    ...colors(source.specular ?? source.color, surface.specular),
    highlightFactor(probe, light),
  ];
  const falloff: Factors = [
    ['intensity', short(source.luminousIntensity)],
    ['falloff', short(light.falloff)],
    ['range', short(light.window)],
    ['cone', short(light.cone)],
  ];
  return (
    <div class="equation">
      <Line
        name="Illuminance E"
        result={`${short(light.illuminance)} lx`}
        factors={source.type === 'directional' ? undefined : falloff}
      />
      {light.ambient.some(Boolean) && (
        <Line
          name="Ambient"
          result={<Rgb value={light.ambient} space={space} />}
          factors={[...arriving, ...colors(source.ambient, surface.ambient)]}
        />
      )}
      <Line
        name="Diffuse"
        result={<Rgb value={light.diffuse} space={space} />}
        factors={isClassic(material) || material.model === 'lambert' ? diffuse : undefined}
      />
      <Line
        name="Specular"
        result={<Rgb value={light.specular} space={space} />}
        factors={isClassic(material) ? specular : undefined}
      />
    </div>
  );
}

/** The four terms over all lights, and what they add up to. */
export function Sum({ probe, space }: { probe: Probe; space: ColorSpace }): VNode {
  return (
    <div class="equation sum">
      {TERMS.map((term, index) => (
        <Line
          key={term}
          name={`${index > 0 ? '+ ' : ''}${nameOf(term)}`}
          result={<Rgb value={probe.terms[term]} space={space} />}
        />
      ))}
      <Line name="= Colour" result={<Rgb value={probe.color} space={space} />} />
      <Line name="Luminance" result={`${short(probe.luminance)} cd/m²`} />
    </div>
  );
}
