import type { VNode } from 'preact';
import { COMPARABLE, type Compared, compare, compared, SETTINGS } from '../comparisons.ts';
import { type Control, choice, type Section, slider } from '../controls/control.ts';
import { Sections } from '../controls/fields.tsx';
import { short } from '../format.ts';
import type { Lab } from '../lab.ts';
import { FactList } from './facts.tsx';

const FIRST_GAIN = 4;

export function ComparePanel({ lab }: { lab: Lab }): VNode {
  const now = compared(lab);
  const setting = choice(
    'Compare by',
    ['nothing' as const, ...SETTINGS],
    {
      value: now?.setting ?? 'nothing',
      set: (to) => compare(lab, to === 'nothing' ? {} : { setting: to, difference: now?.difference }),
    },
    { name: (option) => (option === 'nothing' ? 'Nothing' : COMPARABLE[option].title) },
  );
  const hint = <p class="hint">Draws the scene twice, with one setting changed, on either side of a divider.</p>;
  const sections = now ? [{ controls: [setting] }, sidesSection(lab, now)] : [{ controls: [setting], figure: hint }];
  return <Sections lab={lab} sections={sections} />;
}

function sidesSection(lab: Lab, now: Compared): Section {
  const change = (changes: Partial<Compared>): unknown => compare(lab, { ...now, ...changes });
  const values: readonly unknown[] = COMPARABLE[now.setting].values;
  const side = (label: string, which: 'left' | 'right'): Control =>
    choice(label, values, { value: now[which], set: (to) => change({ [which]: to }) }, { menu: true });
  const { difference: gain } = now;
  const gains = { min: 1, max: 64, logarithmic: true, whole: true };
  return {
    controls: [
      side('Left', 'left'),
      side('Right', 'right'),
      choice('Show', ['divider', 'difference'], {
        value: gain ? 'difference' : 'divider',
        set: (shown) => change({ difference: shown === 'difference' ? FIRST_GAIN : undefined }),
      }),
      !!gain && slider('Gain', { value: gain, set: (difference) => change({ difference }) }, gains),
    ],
    figure: <Verdict lab={lab} now={now} />,
  };
}

function Verdict({ lab: { frame }, now }: { lab: Lab; now: Compared }): VNode {
  const difference = frame?.difference;
  return (
    <>
      {difference && (
        <FactList
          facts={{
            'Greatest difference': `${difference.greatest} of 255`,
            'Mean difference': `${short(difference.mean)} of 255`,
          }}
        />
      )}
      {now.setting === 'pipeline' && frame?.backend === 'cpu' && (
        <p class="hint">The CPU backend draws both pipelines in one way. They are separate on the GPU.</p>
      )}
    </>
  );
}
