import type { VNode } from 'preact';

/** Names beside their values. Those without a value are left out. */
export function FactList({ facts }: { facts: Record<string, string | false | undefined> }): VNode {
  const known = Object.entries(facts).filter(([, value]) => value);
  return (
    <dl class="facts">
      {known.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
