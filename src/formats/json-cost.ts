import type { LoadBudget } from '../scene/budget.ts';

/** As measured in V8. */
const JSON_BYTES = { value: 32, container: 256 };
const [COMMA, BRACE, BRACKET] = [0x2c, 0x7b, 0x5b];

/** Pays for parsing and checking. Text such as `[{},{},{}]` grows a hundredfold, and embedded files hardly at all. */
export function spendOnJson(budget: LoadBudget, text: Uint8Array, name: string): void {
  let bytes = 0;
  for (let at = 0; at < text.length; at++) {
    if (text[at] === COMMA) bytes += JSON_BYTES.value;
    else if (text[at] === BRACE || text[at] === BRACKET) bytes += JSON_BYTES.container;
  }
  budget.spend(bytes, `${name}: its JSON`);
}
