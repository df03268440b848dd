/** The nodes of a scene that have moved, in generations, so that any number of readers can follow without marking them. */
export class MoveLog<Node> {
  /** That of the nodes which are being logged now. */
  generation = 0;
  #current: Node[] = [];
  #previous: Node[] = [];

  add(node: Node): void {
    this.#current.push(node);
  }

  /**
   * The nodes that have moved since `generation` began, or `undefined` where that is too long ago to tell. Afterwards,
   * `this.generation` is the one to ask for next time.
   */
  since(generation: number): readonly Node[] | undefined {
    if (this.#current.length > 0) {
      [this.#previous, this.#current] = [this.#current, []];
      this.generation++;
    }
    if (generation === this.generation) return [];
    return generation === this.generation - 1 ? this.#previous : undefined;
  }
}
