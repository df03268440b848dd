/** What has been worked out from some objects. An entry lasts for as long as its object does, and its version holds. */
export class Memo<Key extends object, Value> {
  readonly #entries = new WeakMap<Key, { version: number; byUse: Map<string | number, Value> }>();

  /** `use` tells apart several values of one key. */
  get(key: Key, version: number, make: () => Value, use: string | number = ''): Value {
    let entry = this.#entries.get(key);
    if (entry?.version !== version) {
      entry = { version, byUse: new Map() };
      this.#entries.set(key, entry);
    }
    const value = entry.byUse.get(use) ?? make();
    entry.byUse.set(use, value);
    return value;
  }
}
