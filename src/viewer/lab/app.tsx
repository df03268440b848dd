import type { VNode } from 'preact';
import { useCallback } from 'preact/hooks';
import { Gallery } from './gallery.tsx';
import { Header } from './header.tsx';
import { KeyList, Modes } from './key-list.tsx';
import type { Lab } from './lab.ts';
import { ProbeArrows } from './overlay/arrows.tsx';
import { Markers } from './overlay/markers.tsx';
import { Panel } from './panels/panel.tsx';
import { Toolbar } from './toolbar.tsx';

export function App({ lab }: { lab: Lab }): VNode {
  const mount = useCallback((holder: HTMLElement | null) => holder?.append(lab.viewer), [lab]);
  return (
    <>
      <Header lab={lab} />
      <Gallery lab={lab} />
      <main>
        <div class={`stage ${lab.scene?.background === 'transparent' ? 'see-through' : ''}`}>
          <div class="picture" ref={mount} />
          <div class="overlay">
            <ProbeArrows lab={lab} />
            {lab.showsMarkers && <Markers lab={lab} />}
            {lab.lesson?.listsModes && !lab.viewer.comparison && <Modes lab={lab} />}
            <div class="notice" role="status">
              {lab.notice && <p>{lab.notice}</p>}
            </div>
          </div>
        </div>
        <Toolbar lab={lab} />
      </main>
      <Panel lab={lab} />
      {lab.showsKeys && <KeyList lab={lab} />}
      {lab.dropping && <p class="drop">Drop a model, a scene file or a folder</p>}
    </>
  );
}
