import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { Icon } from './icons.tsx';
import type { Lab } from './lab.ts';
import { LESSONS } from './lessons/index.ts';
import { SERVED } from './opening.ts';

export function Gallery({ lab: { opened, served } }: { lab: Lab }): VNode {
  const list = useRef<HTMLElement>(null);
  useEffect(() => {
    list.current?.querySelector('[aria-current=page]')?.scrollIntoView({ block: 'nearest', inline: 'center' });
  }, [opened]);
  const entry = (id: string, title: string, picture: VNode): VNode => (
    <a key={id} href={`#scene=${id}`} aria-current={opened?.id === id ? 'page' : undefined}>
      {picture}
      <span>{title}</span>
    </a>
  );
  return (
    <nav class="gallery" aria-label="Scenes" ref={list}>
      {served && entry(SERVED, served.options.name, <Icon name="mesh" />)}
      {LESSONS.map(({ id, title }) => entry(id, title, <img src={`lab/${id}.webp`} alt="" width="240" height="135" />))}
    </nav>
  );
}
