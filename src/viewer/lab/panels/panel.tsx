import type { VNode } from 'preact';
import type { Scene } from '../../../browser/index.ts';
import { Sections } from '../controls/fields.tsx';
import { stepByArrow } from '../controls/number-box.tsx';
import { nameOf } from '../format.ts';
import { type Lab, TABS, type Tab } from '../lab.ts';
import { ComparePanel } from './compare.tsx';
import { GuidePanel } from './guide.tsx';
import { ProbePanel } from './probe.tsx';
import { renderSections } from './render.ts';
import { ScenePanel } from './scene.tsx';

const PANELS: Record<Tab, (props: { lab: Lab; scene: Scene }) => VNode> = {
  guide: GuidePanel,
  scene: ScenePanel,
  render: ({ lab, scene }) => <Sections lab={lab} sections={renderSections(lab, scene)} />,
  compare: ComparePanel,
  probe: ProbePanel,
};

export function Panel({ lab }: { lab: Lab }): VNode {
  const { tab: current, scene } = lab;
  const Content = PANELS[current];
  const show = (tab: Tab): void => {
    lab.tab = tab;
    document.getElementById(`${tab}-tab`)?.focus();
    lab.refresh();
  };
  const step = (direction: number): void => show(TABS[(TABS.indexOf(lab.tab) + direction + TABS.length) % TABS.length]);
  return (
    <aside>
      <div role="tablist" aria-label="Panels" onKeyDown={(event) => stepByArrow(event, step)}>
        {TABS.map((tab) => (
          <button
            key={tab}
            id={`${tab}-tab`}
            type="button"
            role="tab"
            aria-selected={tab === current}
            tabIndex={tab === current ? 0 : -1}
            onClick={() => show(tab)}
          >
            {nameOf(tab)}
          </button>
        ))}
      </div>
      <div key={`${current} ${lab.opened?.name}`} role="tabpanel" aria-labelledby={`${current}-tab`}>
        {scene && <Content lab={lab} scene={scene} />}
      </div>
    </aside>
  );
}
