import { printable } from '../formats/faults.ts';
import { CatchlightError, type FileResult, type PathTraceOptions } from '../node/index.ts';

export const STATUS = { cannotDraw: 1, wrongCall: 2 } as const;

const BAR_WIDTH = 24;
const CLEAR_LINE = '\r\x1b[K';
const REDRAW_MS = 80;

export function complain(message: string): void {
  process.stderr.write(`catchlight: ${printable(message)}\n`);
}

export function warn(message: string): void {
  complain(`warning: ${message}`);
}

/** Rows of a label and a value for people, or the data as JSON. */
export function print(json: boolean | undefined, data: object, rows: Record<string, string | number>): void {
  const width = Math.max(...Object.keys(rows).map((label) => label.length)) + 2;
  const lines = Object.entries(rows).map(([label, value]) => label.padEnd(width) + printable(String(value)));
  process.stdout.write(`${json ? JSON.stringify(data) : lines.join('\n')}\n`);
}

export async function readStandardInput(): Promise<Buffer> {
  if (process.stdin.isTTY) throw new CatchlightError('invalid-argument', 'nothing is piped to standard input');
  const { buffer } = await import('node:stream/consumers');
  return buffer(process.stdin);
}

function barOf(share: number): string {
  return '█'.repeat(Math.floor(share * BAR_WIDTH)).padEnd(BAR_WIDTH, '░');
}

/** Shows a bar where standard error is a terminal. If it `finishes`, the first Ctrl-C keeps the picture so far. */
export function watchTracing(quiet: boolean, finishes: boolean): Pick<PathTraceOptions, 'finish' | 'onProgress'> {
  const finishing = new AbortController();
  const hasBar = !quiet && process.stderr.isTTY;
  let [drawnAt, isListening] = [0, false];
  return {
    finish: finishing.signal,
    onProgress({ done, samples, secondsLeft }) {
      if (finishes && !isListening) process.once('SIGINT', () => finishing.abort());
      isListening = true;
      if (!hasBar || (done < 1 && Date.now() - drawnAt < REDRAW_MS)) return;
      drawnAt = Date.now();
      const line = done < 1 ? `${barOf(done)} ${samples} samples, ${Math.ceil(secondsLeft)} s left` : '';
      process.stderr.write(CLEAR_LINE + line);
    },
  };
}

/** Reports a batch on standard error: failures and warnings as they come, under a bar where that is a terminal. */
export class Progress {
  readonly #quiet: boolean;
  readonly #start = Date.now();
  readonly #counts = { drawn: 0, skipped: 0, failed: 0 };
  #drawnAt = 0;

  constructor(quiet: boolean) {
    this.#quiet = quiet;
  }

  add({ status, warnings, error }: FileResult, done: number, total: number): void {
    this.#counts[status]++;
    const chatty = !this.#quiet && total > 1;
    const hasBar = chatty && process.stderr.isTTY;
    const shown = this.#quiet ? [] : warnings;
    const redraws = error || shown.length > 0 || done === total || Date.now() - this.#drawnAt >= REDRAW_MS;
    if (hasBar && redraws) process.stderr.write(CLEAR_LINE);
    for (const warning of shown) warn(warning);
    if (error) complain(error.message);
    if (chatty && done === total) process.stderr.write(`${this.#summary()}\n`);
    else if (hasBar && redraws) this.#drawBar(done, total);
  }

  #drawBar(done: number, total: number): void {
    this.#drawnAt = Date.now();
    const { drawn, failed } = this.#counts;
    const bar = barOf(done / total);
    const secondsLeft = Math.ceil((this.#seconds() / (drawn + failed)) * (total - done));
    const notes = [`${done}/${total}`, failed > 0 && `${failed} failed`, drawn > 0 && `${secondsLeft} s left`];
    process.stderr.write(`${bar} ${notes.filter(Boolean).join(', ')}`);
  }

  #summary(): string {
    const counts = Object.entries(this.#counts).filter(([, count]) => count > 0);
    return `${counts.map(([status, count]) => `${count} ${status}`).join(', ')} in ${this.#seconds().toFixed(1)} s`;
  }

  #seconds(): number {
    return (Date.now() - this.#start) / 1000;
  }
}
