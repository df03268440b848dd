import type { VNode } from 'preact';

/** Strokes on a grid of 16 by 16. */
const PATHS = {
  play: 'M5 3v10l8-5z',
  pause: 'M5.5 3v10M10.5 3v10',
  home: 'M2 5.5V2h3.5M10.5 2H14v3.5M14 10.5V14h-3.5M5.5 14H2v-3.5M8 6.5a1.5 1.5 0 1 0 0 3a1.5 1.5 0 1 0 0-3',
  light:
    'M8 5.5a2.5 2.5 0 1 0 0 5a2.5 2.5 0 1 0 0-5M8 1v1.5M8 13.5V15M1 8h1.5M13.5 8H15M3 3l1 1M12 12l1 1M3 13l1-1M12 4l1-1',
  open: 'M2 3h4l1.5 2H14v8H2z',
  save: 'M8 2v8M5 7l3 3l3-3M2.5 11v2.5h11V11',
  keys: 'M1.5 4h13v8h-13zM4.5 6.7h0M7 6.7h0M9.3 6.7h0M11.7 6.7h0M5.5 9.5h5',
  mesh: 'M8 2l5.5 3v6L8 14l-5.5-3V5zM2.5 5L8 8l5.5-3M8 8v6',
  group: 'M8 2.5l6 3l-6 3l-6-3zM2 10l6 3l6-3',
  camera: 'M2 4.5h8v7H2zM10 7l4-2v6l-4-2',
  shown: 'M1.5 8C4 3 12 3 14.5 8C12 13 4 13 1.5 8M8 6.5a1.5 1.5 0 1 0 0 3a1.5 1.5 0 1 0 0-3',
  hidden: 'M1.5 6.5C4 11 12 11 14.5 6.5M8 10v2.5M4 9l-1.5 2M12 9l1.5 2',
  chevron: 'M6 4l4 4l-4 4',
  close: 'M4 4l8 8M12 4l-8 8',
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
