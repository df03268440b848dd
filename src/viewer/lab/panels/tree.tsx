import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { Camera, Light, type Node } from '../../../browser/index.ts';
import { counted, titleOf } from '../format.ts';
import { Icon, type IconName } from '../icons.tsx';
import type { Lab } from '../lab.ts';

/** How many children are listed before the user asks for more. */
const PAGE = 50;

function iconOf(node: Node): IconName {
  if (node instanceof Light) return 'light';
  return node instanceof Camera ? 'camera' : node.mesh ? 'mesh' : 'group';
}

function holds(node: Node, descendant: Node | undefined): boolean {
  for (let above = descendant; above; above = above.parent) if (above === node) return true;
  return false;
}

/** The children of a node, as rows that open. */
export function Tree({ lab, parent }: { lab: Lab; parent: Node }): VNode {
  const [limit, setLimit] = useState(PAGE);
  const listed = parent.children.filter((child, index) => index < limit || holds(child, lab.selected));
  const unlisted = parent.children.length - listed.length;
  return (
    <ul>
      {listed.map((child) => (
        <Row key={child} lab={lab} node={child} />
      ))}
      {unlisted > 0 && (
        <li class="row">
          <button type="button" class="name more" onClick={() => setLimit(limit * 4)}>
            {counted(unlisted, 'more node')}
          </button>
        </li>
      )}
    </ul>
  );
}

function Row({ lab, node }: { lab: Lab; node: Node }): VNode {
  const selected = lab.selected === node;
  const leadsToSelection = !selected && holds(node, lab.selected);
  const [open, setOpen] = useState(node.parent?.children.length === 1);
  const row = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (leadsToSelection) setOpen(true);
    if (selected) row.current?.scrollIntoView({ block: 'nearest' });
  }, [selected, leadsToSelection]);

  const title = titleOf(node);
  const hasChildren = node.children.length > 0;
  const select = (): void => {
    lab.selected = node;
  };
  return (
    <li>
      <div ref={row} class={`row ${selected ? 'selected' : ''} ${node.visible ? '' : 'off'}`}>
        {hasChildren && (
          <button
            type="button"
            class="fold"
            aria-label={`Parts of ${title}`}
            aria-expanded={open}
            onClick={() => setOpen(!open)}
          >
            <Icon name="chevron" />
          </button>
        )}
        <button type="button" class="name" aria-pressed={selected} onClick={() => lab.attempt(select)}>
          <Icon name={iconOf(node)} />
          <span>{title}</span>
        </button>
        <button
          type="button"
          class="eye"
          aria-label={`Show ${title}`}
          aria-pressed={node.visible}
          onClick={() => lab.attempt(() => node.set({ visible: !node.visible }))}
        >
          <Icon name={node.visible ? 'shown' : 'hidden'} />
        </button>
      </div>
      {open && hasChildren && <Tree lab={lab} parent={node} />}
    </li>
  );
}
