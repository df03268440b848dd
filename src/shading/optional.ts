/** Thrown where a frame needs code that has not been fetched. The renderer fetches it, and starts the frame again. */
export class NotFetched extends Error {}

/**
 * The code of features that many scenes do without, such as shadows, skies and maps. A page downloads it when a frame
 * first needs it. Reaching for it is the test of that need, so there is no list of conditions to keep in step.
 */
export class Optional<Code> {
  #code: Code | undefined;

  get code(): Code {
    if (!this.#code) throw new NotFetched();
    return this.#code;
  }

  provide(code: Code): void {
    this.#code = code;
  }
}

export const moreShading = /* @__PURE__ */ new Optional<typeof import('./more.ts')>();
