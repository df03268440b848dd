import type { LoadBudget } from '../scene/budget.ts';

/** As measured in V8. */
const JSON_BYTES = { value: 32, container: 256 };
/** What each character of the text stands for. */
const COSTS = new Uint16Array(256);
COSTS[','.charCodeAt(0)] = JSON_BYTES.value;
for (const opening of '{[') COSTS[opening.charCodeAt(0)] = JSON_BYTES.container;

/** Pays for parsing and checking. Text such as `[{},{},{}]` grows a hundredfold, and embedded files hardly at all. */
export function spendOnJson(budget: LoadBudget, text: Uint8Array, what = 'its JSON'): void {
  let bytes = 0;
  for (let at = 0; at < text.length; at++) bytes += COSTS[text[at]];
  budget.spend(bytes, what);
}
