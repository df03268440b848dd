import type { VNode } from 'preact';
import { useState } from 'preact/hooks';

interface Props {
  label: string;
  value: number;
  onStep(direction: number): void;
  onChange(value: number): void;
}

const ARROWS: Record<string, number> = { ArrowUp: 1, ArrowRight: 1, ArrowDown: -1, ArrowLeft: -1 };

/** Takes an arrow key as a step of 1 or -1. */
export function stepByArrow(event: KeyboardEvent, onStep: (direction: number) => void): void {
  if (!(event.key in ARROWS)) return;
  event.preventDefault();
  onStep(ARROWS[event.key]);
}

/** Drops the noise of binary fractions and needless decimals, but no digit of a large coordinate. */
function spell(value: number): string {
  if (Math.abs(value) < 1e-12) return '0';
  return String(Number(Math.abs(value) < 1 ? value.toPrecision(3) : value.toFixed(2)));
}

/** A number to type. What is being typed is kept, however often the value changes meanwhile. */
export function NumberBox({ label, value, onStep, onChange }: Props): VNode {
  const [typed, setTyped] = useState<string | undefined>(undefined);
  const commit = (): void => {
    const number = typed?.trim() ? Number(typed.replace(',', '.')) : Number.NaN;
    if (Number.isFinite(number)) onChange(number);
    setTyped(undefined);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'Enter') commit();
    if (event.key !== 'ArrowUp' && event.key !== 'ArrowDown') return;
    setTyped(undefined);
    stepByArrow(event, onStep);
  };
  return (
    <input
      type="text"
      class="number"
      autocomplete="off"
      aria-label={label}
      value={typed ?? spell(value)}
      onFocus={(event) => event.currentTarget.select()}
      onInput={(event) => setTyped(event.currentTarget.value)}
      onBlur={commit}
      onKeyDown={onKeyDown}
    />
  );
}
