import { Camera } from './camera.ts';
import { type Check, finite, instanceOf, oneOf } from './checks.ts';
import { type Color, color } from './color.ts';
import { Light } from './light.ts';
import { MAP_SLOTS } from './material.ts';
import { MoveLog } from './move-log.ts';
import { Node, type SceneRoot } from './node.ts';
import { RenderSettings, type SettingsOptions } from './settings.ts';
import { Sky } from './sky.ts';
import { assign, clock, type Tracked, track } from './tracked.ts';

export const RIGS = ['studio', 'soft', 'dramatic', 'outdoor', 'headlight', 'none'] as const;
export type Rig = (typeof RIGS)[number];

/** Something that changes a scene as time passes. */
export interface Animation {
  readonly name: string;
  /** Seconds until it repeats. */
  readonly duration: number;
  /** Only enabled animations follow the scene's time. */
  enabled: boolean;
  /** Puts what it animates in its state at that time. */
  apply(seconds: number): void;
  /** Puts back what it has moved. */
  restore?(): void;
}

/** Something that keeps a mesh in step with nodes, such as a skin with its joints. */
export interface Deformer {
  /** Called before the scene is drawn or measured, if anything in it has changed. */
  update(): void;
}

export interface SceneOptions
  extends Partial<Pick<Scene, 'name' | 'camera' | 'background' | 'ambient' | 'sky' | 'rig'>> {
  children?: readonly Node[];
  settings?: SettingsOptions;
}

export const background: Check<Color> = (value, name) => (value === 'transparent' ? value : color(value, name));

/**
 * The root of a hierarchy of nodes, with all that is needed to draw it.
 *
 * @example
 * const scene = new Scene({ camera: new Camera({ position: [3, 2, 4], target: [0, 0, 0] }), background: '#202428' });
 * scene.add(new Node({ mesh: sphere() }));
 * const picture = await renderer.render(scene);
 */
export class Scene extends Node {
  /** Without a camera, the scene is framed from a three-quarter view. */
  declare camera: Camera | undefined;
  /** A colour, or `'transparent'`. */
  declare background: Color;
  /** Unless it is set: that of the rig while the rig shines, and otherwise black. */
  declare ambient: Color | undefined;
  declare sky: Sky | undefined;
  /** The lights that follow the camera while the scene has none of its own. */
  declare rig: Rig;
  readonly settings: RenderSettings;
  readonly animations: Animation[] = [];
  readonly deformers: Deformer[] = [];

  /** @internal When any node last changed. */
  nodesVersion = 0;
  /** @internal When nodes last came, went, or changed their mesh, material or visibility. */
  structureVersion = 0;
  /** @internal */
  readonly moves = new MoveLog<Node>();
  #time = 0;
  #deformedAt = 0;
  #nested: { foundAt: number; scenes: Scene[] } | undefined;
  #resources = { checkedAt: -1, version: 0 };

  constructor({ children = [], settings, ...options }: SceneOptions = {}) {
    super();
    this.scene = this;
    this.settings = new RenderSettings(settings);
    assign(this, options);
    for (const child of [...children]) this.add(child);
  }

  /** Seconds. Setting it applies the enabled animations. */
  get time(): number {
    return this.#time;
  }
  set time(seconds: number) {
    this.#time = finite(seconds, 'time');
    for (const { animations } of this.#scenes()) {
      for (const animation of animations) if (animation.enabled) animation.apply(seconds);
    }
  }

  /** Plays one of `animations` alone, from its start. What only the others move goes back to how it was. */
  play(chosen: Animation): void {
    for (const animation of this.animations) {
      animation.restore?.();
      animation.enabled = animation === chosen;
    }
    this.time = 0;
  }

  /** Every light in the hierarchy, hidden ones too. */
  get lights(): Light[] {
    return this.descendants().filter((node) => node instanceof Light);
  }

  /** Grows whenever anything changes that could change the picture. */
  get revision(): number {
    const own = [this.nodesVersion, this.settings.version, this.camera?.version ?? 0, this.sky?.version ?? 0];
    return Math.max(...own, this.#resourcesVersion());
  }

  /** Brings deformed meshes up to date. Drawing, framing and measuring call it. */
  deform(): void {
    if (this.#deformedAt === clock.now) return;
    for (const { deformers } of this.#scenes()) for (const deformer of deformers) deformer.update();
    this.#deformedAt = clock.now;
  }

  /** @internal */
  override asScene(): SceneRoot {
    return this;
  }

  /** This scene and those inside it, which bring their animations and deformers with them. */
  #scenes(): Scene[] {
    const foundAt = (this.scene ?? this).structureVersion;
    if (this.#nested?.foundAt !== foundAt) {
      this.#nested = { foundAt, scenes: this.descendants().filter((node) => node instanceof Scene) };
    }
    return this.#nested.scenes;
  }

  #resourcesVersion(): number {
    if (this.#resources.checkedAt < clock.lastResourceChange) {
      const used = new Set<Tracked | undefined>();
      for (const { mesh, material } of this.descendants()) {
        if (material && !used.has(material)) for (const slot of MAP_SLOTS) used.add(material[slot]);
        used.add(mesh).add(material);
      }
      let version = 0;
      for (const resource of used) version = Math.max(version, resource?.version ?? 0);
      this.#resources = { checkedAt: clock.lastResourceChange, version };
    }
    return this.#resources.version;
  }
}

track(Scene, {
  camera: [undefined, instanceOf(Camera, 'a Camera')],
  background: ['#363a42', background],
  ambient: [undefined, color],
  sky: [undefined, instanceOf(Sky, 'a Sky')],
  rig: ['studio', oneOf(RIGS)],
});
