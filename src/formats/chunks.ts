/** Bytes in the pieces that a stream gave. A Blob would do, but a browser keeps those in another process. */
export class Chunks {
  size = 0;
  readonly #pieces: { readonly start: number; readonly bytes: Uint8Array }[] = [];

  constructor(first?: Uint8Array) {
    if (first) this.add(first);
  }

  add(bytes: Uint8Array): void {
    this.#pieces.push({ start: this.size, bytes });
    this.size += bytes.length;
  }

  /** Fills `target` with the bytes from `position` on. */
  copyTo(target: Uint8Array, position: number): void {
    const end = position + target.length;
    for (const { start, bytes } of this.#pieces) {
      if (start >= end) return;
      const skipped = Math.max(position - start, 0);
      if (skipped < bytes.length) target.set(bytes.subarray(skipped, end - start), start + skipped - position);
    }
  }

  /** A lone piece is not copied. */
  joined(): Uint8Array {
    if (this.#pieces.length === 1) return this.#pieces[0].bytes;
    const all = new Uint8Array(this.size);
    this.copyTo(all, 0);
    return all;
  }
}
