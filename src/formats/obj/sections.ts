import type { Topology } from '../../scene/index.ts';
import { List } from '../geometry/list.ts';
import { BY_ANGLE } from '../kernels/layouts.ts';

/** What holds for some of a file's faces, lines and points. */
export interface Section {
  readonly object: string;
  readonly group: string;
  readonly material: string | undefined;
  readonly smoothing: number;
  /** The same for all sections that go into one node. */
  readonly part: string;
}

/** A switch is the number of a section, and then where it starts in each list of corners. */
const START_FIELDS: Record<Topology, number> = { triangles: 1, lines: 2, points: 3 };
const SWITCH_FIELDS = 4;
/** About the shortest switch with its face, so that the list seldom has to grow. */
const BYTES_PER_SWITCH = 32;

/** Which section each corner is in. A file may switch before every face, so a switch is numbers and not an object. */
export class Sections {
  readonly #distinct: Section[] = [];
  readonly #numbers = new Map<string, number>();
  readonly #switches: List<Uint32Array>;
  #latest: Section = { object: '', group: '', material: undefined, smoothing: BY_ANGLE, part: '' };
  readonly #onNew: () => void;

  /** `onNew` is called for each distinct section. */
  constructor(fileSize: number, onNew: () => void) {
    this.#onNew = onNew;
    this.#switches = new List(Uint32Array, (fileSize / BYTES_PER_SWITCH) * SWITCH_FIELDS);
    this.begin({}, { triangles: 0, lines: 0, points: 0 });
  }

  begin(changes: Partial<Section>, starts: Record<Topology, number>): void {
    const { object, group, material, smoothing } = { ...this.#latest, ...changes };
    const part = `${object}\n${group}\n${material ?? ''}`;
    const id = `${part}\n${smoothing}`;
    if (!this.#numbers.has(id)) this.#onNew();
    const number = this.#numbers.get(id) ?? this.#distinct.push({ object, group, material, smoothing, part }) - 1;
    this.#numbers.set(id, number);
    this.#latest = this.#distinct[number];
    // Some exporters repeat the group and the material before every face.
    if (this.#switches.array[this.#switches.length - SWITCH_FIELDS] === number) return;
    const at = this.#switches.extend(SWITCH_FIELDS);
    this.#switches.array.set([number, starts.triangles, starts.lines, starts.points], at);
  }

  /** Visits each stretch of a list of `cornerCount` corners that is in one section. */
  forEachRun(
    topology: Topology,
    cornerCount: number,
    visit: (section: Section, from: number, to: number) => void,
  ): void {
    const switches = this.#switches.view();
    for (let at = 0; at < switches.length; at += SWITCH_FIELDS) {
      const from = switches[at + START_FIELDS[topology]];
      const to = switches[at + SWITCH_FIELDS + START_FIELDS[topology]] ?? cornerCount;
      if (to > from) visit(this.#distinct[switches[at]], from, to);
    }
  }
}
