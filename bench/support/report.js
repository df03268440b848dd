// Results as Markdown, which reads well in a terminal too.
import { readFileSync, writeFileSync } from 'node:fs';

const THREE_DIGITS = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

export const figure = (value, unit) => (value === undefined ? '-' : `${THREE_DIGITS.format(value)}${unit}`);

function table(head, body) {
  const widths = head.map((_, column) => Math.max(...[head, ...body].map((cells) => cells[column].length)));
  const row = (cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`;
  return [head, widths.map((width) => '-'.repeat(width)), ...body].map(row).join('\n');
}

function goalOf({ target, limit, unit, met }) {
  const goal = limit ? `under ${limit} ${unit}` : target && `${target}x`;
  if (!goal || met === undefined) return goal ?? '';
  return `${goal}, ${met ? 'met' : 'MISSED'}`;
}

function contestTable(lines) {
  const cells = (line) => {
    const amount = ({ value }) => figure(value, ` ${line.unit}`);
    const named = (peers) => peers.map((peer) => `${peer.name}: ${amount(peer)}`).join('; ');
    const counted = line.peers.filter(({ value, fault }) => value !== undefined && !fault);
    const [best, others] = [true, false].map((isBest) => counted.filter(({ name }) => (name === line.best) === isBest));
    return [line.name, amount(line), named(best), figure(line.ratio, 'x'), goalOf(line), named(others)];
  };
  return table(['Case', 'Catchlight', 'Best peer', 'Ratio', 'Target', 'Other peers'], lines.map(cells));
}

/** For lines without peers, which have `cells`: each a time at the usual size and at ten times that. */
function featureTable(lines) {
  const columns = [...new Set(lines.flatMap(({ cells }) => Object.keys(cells)))];
  const cell = (results = []) => results.map(({ value }) => figure(value, '')).join(' / ');
  const cells = (line) => [line.name, line.sizes, ...columns.map((column) => cell(line.cells[column]))];
  return table(['Feature', 'Sizes', ...columns], lines.map(cells));
}

/** All that went wrong in a line, or was not installed. */
export function troublesOf(line) {
  const own = line.cells ? Object.entries(line.cells) : [['Catchlight', [line]]];
  const results = own.flatMap(([name, list]) => list.map((result) => ({ ...result, name })));
  return [...results, ...(line.peers ?? [])].filter(({ fault, missing }) => fault || missing);
}

export function formatRow({ id, lines, notes, fault, missing }, machine) {
  const explain = (line) =>
    troublesOf(line).map(({ name, fault, missing }) => missing ?? `Not counted: ${line.name}, ${name}: ${fault}`);
  const troubles = [...new Set([fault ?? missing ?? [], ...lines.map(explain)].flat())];
  const parts = [
    lines.length > 0 && (lines[0].cells ? featureTable(lines) : contestTable(lines)),
    troubles.map((trouble) => `- ${trouble}`).join('\n'),
    `\`npm run bench -- --only ${id}\` on ${[machine, ...notes].join('; ')}.`,
  ];
  return parts.filter(Boolean).join('\n\n');
}

/** Replaces what stands between each row's two markers in a page. */
export function writeDocs(path, { rows, machine }) {
  let page = readFileSync(path, 'utf8');
  for (const row of rows) {
    const [open, close] = [`<!-- bench:${row.id} -->`, '<!-- /bench -->'];
    const start = page.indexOf(open);
    if (start < 0) throw new Error(`${path} has no ${open}`);
    const rest = page.slice(page.indexOf(close, start));
    page = `${page.slice(0, start)}${open}\n\n${formatRow(row, machine)}\n\n${rest}`;
  }
  writeFileSync(path, page);
}
