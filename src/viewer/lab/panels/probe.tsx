import type { VNode } from 'preact';
import type { Probe, ProbedLight, Scene } from '../../../browser/index.ts';
import { action, bind, choice, type Section, toggle } from '../controls/control.ts';
import { Sections } from '../controls/fields.tsx';
import { reflectionControls } from '../controls/material.ts';
import { short, titleOf } from '../format.ts';
import type { Lab } from '../lab.ts';
import { LightEquation, Sum } from './equation.tsx';
import { FactList } from './facts.tsx';
import { Lobe } from './lobe.tsx';

/** Where very many lights reach a point, the menu offers those that add most. */
const MOST_LIGHTS_OFFERED = 16;

export function ProbePanel({ lab, scene }: { lab: Lab; scene: Scene }): VNode {
  const { prober } = lab;
  const { result: probe, light } = prober;
  if (!probe) {
    const invitation =
      'Click a point in the picture to see how its colour comes about: the vectors, the equation and the reflection lobe.';
    return (
      <section>
        <p class="hint">{prober.pinned ? 'The probed point is out of sight.' : invitation}</p>
      </section>
    );
  }
  const sections: Section[] = [
    { title: titleOf(probe.node), controls: [], figure: light && <Lobe probe={probe} light={light} /> },
    { controls: [...reflectionControls(lab, probe.material), toggle('Hold the view vector', bind(prober, 'holding'))] },
    ...(light ? [lightSection(lab, probe, light, scene)] : []),
    { title: 'All lights together', controls: [], figure: <Sum probe={probe} space={scene.settings.colorSpace} /> },
    { title: 'The point', controls: [], figure: <Facts probe={probe} light={light} /> },
    { controls: [action('Remove the probe', () => prober.clear())] },
  ];
  return <Sections lab={lab} sections={sections} />;
}

function lightSection({ prober }: Lab, probe: Probe, light: ProbedLight, { settings }: Scene): Section {
  const strongest = prober.lights.slice(0, MOST_LIGHTS_OFFERED);
  const offered = probe.lights.filter((each) => each === light || strongest.includes(each));
  const binding = { value: light, set: (to: ProbedLight) => prober.choose(to) };
  return {
    title: 'One light',
    controls: [choice('Light', offered, binding, { menu: true, name: (each) => titleOf(each.light) })],
    figure: <LightEquation probe={probe} light={light} space={settings.colorSpace} />,
  };
}

function Facts({ probe, light }: { probe: Probe; light: ProbedLight | undefined }): VNode {
  const listed = (parts: readonly number[]): string => parts.map((part) => part.toFixed(3)).join('  ');
  const angle = (degrees: number | undefined): string | undefined => degrees?.toFixed(1).concat('°');
  const facts = {
    Position: listed(probe.position),
    Normal: listed(probe.normal),
    Triangle: String(probe.triangle),
    'Distance to the light': light && Number.isFinite(light.distance) ? short(light.distance) : undefined,
    'Normal to light': angle(light?.angles.normalToLight),
    'Normal to half vector': angle(light?.angles.normalToHalfway),
    'Reflection to view': angle(light?.angles.reflectionToEye),
  };
  return <FactList facts={facts} />;
}
