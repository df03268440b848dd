/** What a backend holds for the scene that it draws. What the next scene does not use is freed. */
export class Residents<Key, Value> {
  readonly #entries = new Map<Key, Value>();
  readonly #free: (value: Value) => void;

  constructor(free: (value: Value) => void) {
    this.#free = free;
  }

  keepOnly(wanted: Iterable<Key>): void {
    const kept = new Set(wanted);
    for (const key of this.#entries.keys()) if (!kept.has(key)) this.#drop(key);
  }

  peek(key: Key): Value | undefined {
    return this.#entries.get(key);
  }

  /** The value for a key. One that is no longer `valid` is freed and made anew. */
  get(key: Key, create: () => Value, valid: (value: Value) => boolean = () => true): Value {
    const known = this.#entries.get(key);
    if (known !== undefined && valid(known)) return known;
    if (known !== undefined) this.#drop(key);
    const value = create();
    this.#entries.set(key, value);
    return value;
  }

  #drop(key: Key): void {
    this.#free(this.#entries.get(key) as Value);
    this.#entries.delete(key);
  }
}
