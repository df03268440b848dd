import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  box,
  Camera,
  cameraFraming,
  colorToRgb,
  LIMITS,
  Light,
  Material,
  Mesh,
  measure,
  Node,
  Scene,
  Sky,
  Texture,
} from '../../src/node/index.ts';
import { transformPoint } from '../../src/scene/matrix.ts';
import { RenderSettings } from '../../src/scene/settings.ts';
import { expectNear, paint } from '../render/support/pictures.ts';
import { trianglesOf, viewOf, worldPoint } from '../render/support/rays.ts';
import { dot, sub } from '../render/support/vectors.ts';

const TRIANGLE = [0, 0, 0, 1, 0, 0, 0, 1, 0];
const WHITE = paint(1, 1, () => [255, 255, 255]);
const SEEDED = { seed: 11, numRuns: 60 };

const triple = (limit) =>
  fc.array(
    fc.integer({ min: -limit * 10, max: limit * 10 }).map((tenths) => tenths / 10),
    { minLength: 3, maxLength: 3 },
  );
const placing = fc.record({
  position: triple(5),
  rotation: triple(360),
  scale: triple(3).filter((parts) => parts.every(Boolean)),
});

function thrownBy(action) {
  try {
    action();
  } catch (error) {
    return error;
  }
}

describe('a wrong value', () => {
  it.each([
    [() => new Node({ position: [1, 2] }), 'position must be 3 numbers, not [1,2]'],
    [() => new Node({ position: ['1', 2, 3] }), 'position must be 3 numbers'],
    [() => new Node({ position: [null, 2, 3] }), 'position must be 3 numbers'],
    [() => new Node().setRotation(0, Number.NaN, 0), 'rotation must be 3 numbers'],
    [() => new Node({ scale: Infinity }), 'scale must be 3 numbers'],
    [() => new Node({ scale: 'big' }), 'scale must be 3 numbers'],
    [() => new Node({ mesh: {} }), 'mesh must be a Mesh'],
    [() => new Node({ material: 'gold' }), 'material must be a Material, not "gold"'],
    [() => new Node({ visible: 1 }), 'visible must be true or false'],
    [() => new Node({ positon: [0, 0, 0] }), 'there is no property "positon"'],
    [() => new Node().add(box()), 'a child must be a Node'],
    [() => new Material({ model: 'shiny' }), 'model must be one of blinn-phong, phong'],
    [() => new Material({ diffuse: 'red' }), 'diffuse must be [r, g, b] or "#rrggbb", not "red"'],
    [() => new Material({ diffuse: 0xff0000 }), 'diffuse must be'],
    [() => new Material({ opacity: 1.5 }), 'opacity must be a number from 0 to 1, not 1.5'],
    [() => new Material({ shininess: -1 }), 'shininess must be a number of at least 0'],
    [() => new Material({ map: WHITE }), 'map must be a Texture'],
    [() => new Light({ direction: [0, 0, 0] }), 'direction must be a direction with a length'],
    [() => new Light({ attenuation: [0, 0, 0] }), 'attenuation must be 3 numbers that are not negative and not all 0'],
    [() => new Light({ angle: 91 }), 'angle must be a number from 0 to 90'],
    [() => new Light({ range: 0 }), 'range must be a number above 0'],
    [() => new Camera({ fov: 180 }), 'fov must be a number from 0.001 to 179'],
    [
      () => new Texture({ width: 2, height: 2, data: new Uint8Array(12) }),
      'picture must be a picture whose data holds',
    ],
    [() => new Texture({ width: 1.5, height: 2, data: new Uint8Array(12) }), 'picture must be a picture'],
    [() => new Texture({ ...WHITE, data: [255, 255, 255, 255] }), 'picture must be'],
    [() => new Texture({ ...WHITE, data: new Float32Array(4) }), 'picture must be'],
    [() => new Texture(WHITE, { uvSet: 4 }), 'uvSet must be 0, 1, 2 or 3'],
    [() => new Sky({ faces: [WHITE] }), 'the number of faces must be 6, not 1'],
    [() => new Scene({ background: 'clear' }), 'background must be'],
    [() => new Scene({ settings: { size: [10.5, 10] } }), 'size must be two whole numbers above 0'],
    [() => new RenderSettings({ terms: ['glow'] }), 'each of terms must be one of emissive'],
    [() => new Mesh({}), 'positions must be an array of numbers'],
    [() => new Mesh({ positions: [0, 0] }), 'the length of positions must be a multiple of 3'],
    [() => new Mesh({ positions: TRIANGLE, topology: 'lines' }), 'the number of vertices must be a multiple of 2'],
    [() => new Mesh({ positions: TRIANGLE, uvs: [0, 0] }), 'the length of uvs must be 6, not 2'],
    [
      () => new Mesh({ positions: TRIANGLE, indices: [0, 1, 3] }),
      'indices[2] must be below the vertex count of 3, not 3',
    ],
    [
      () => new Mesh({ positions: TRIANGLE, indices: [0, -1, 2] }),
      'indices[1] must be below the vertex count of 3, not -1',
    ],
    [() => new Mesh({ positions: TRIANGLE, uv: [] }), 'a mesh has no array "uv"'],
  ])('%# is refused by name', (action, message) => {
    expect(thrownBy(action)).toMatchObject({
      name: 'CatchlightError',
      code: 'invalid-argument',
      message: expect.stringContaining(message),
    });
  });

  it('past a limit has its own code', () => {
    const wide = { width: LIMITS.pixels + 1, height: 1, data: new Uint8Array((LIMITS.pixels + 1) * 4) };
    expect(thrownBy(() => new Texture(wide))).toMatchObject({ code: 'limit' });
    expect(
      thrownBy(() => new Mesh({ positions: TRIANGLE, indices: { length: (LIMITS.triangles + 1) * 3 } })),
    ).toMatchObject({ code: 'limit' });
  });

  it('leaves things as they were', () => {
    const mesh = new Mesh({ positions: TRIANGLE, indices: [0, 1, 2] });
    const node = new Node({ position: [1, 2, 3], mesh });
    expect(() => mesh.update({ positions: [0, 0, 0] })).toThrow(/indices/);
    expect(() => node.setPosition(4, 5, Number.NaN)).toThrow(/position/);
    expect([[...mesh.positions], node.position]).toEqual([TRIANGLE, [1, 2, 3]]);
  });
});

describe('a property', () => {
  it('copies a vector, and throws where one is written into', () => {
    const given = [1, 0, 0];
    const [node, material] = [new Node({ position: given }), new Material({ diffuse: given })];
    given[0] = 9;
    for (const vector of [node.position, material.diffuse]) {
      expect(vector).toEqual([1, 0, 0]);
      expect(() => vector.fill(2)).toThrow(TypeError);
    }
  });

  it('goes back to its default when it is set to undefined', () => {
    expect(new Material({ shininess: 5 }).set({ shininess: undefined }).shininess).toBe(32);
  });

  it('is copied by clone, which shares the textures', () => {
    const original = new Material({ name: 'paint', shininess: 5, map: new Texture(WHITE) });
    const copy = original.clone({ opacity: 0.5 });
    expect([copy.name, copy.shininess, copy.opacity, original.opacity]).toEqual(['paint', 5, 0.5, 1]);
    expect(copy.map).toBe(original.map);
  });

  it('reads hexadecimal colours as sRGB', () => {
    expectNear(colorToRgb('#ff800a'), [1, 0.21586, 0.003035], 1e-5);
    expectNear(colorToRgb('#F30', 'none'), [1, 0.2, 0], 1e-9);
  });
});

describe('the hierarchy', () => {
  it('places a point by parent T Rx Ry Rz S, whatever has moved since', () => {
    const moves = fc.array(fc.tuple(fc.nat(2), placing), { minLength: 1 });
    const holds = (steps, point) => {
      const chain = [new Node(), new Node(), new Node()];
      chain.reduce((parent, child) => parent.add(child), new Scene());
      for (const [level, placed] of steps) {
        chain[level].set(placed);
        expectNear(transformPoint(chain[2].worldMatrix, point), worldPoint(chain[2], point), 1e-9);
      }
    };
    fc.assert(fc.property(moves, triple(2), holds), SEEDED);
  });

  it('gives angles that make the same turn as its quaternion', () => {
    const holds = (rotation) => {
      const turned = new Node({ rotation });
      const copy = new Node({ quaternion: turned.quaternion });
      expectNear(worldPoint(copy, [1, 2, 3]), worldPoint(turned, [1, 2, 3]), 1e-6);
    };
    fc.assert(fc.property(triple(360), holds), { ...SEEDED, examples: [[[20, 90, 50]], [[20, -90, 50]]] });
  });

  it('takes a child from its old parent, and refuses a cycle', () => {
    const [a, b, c] = ['a', 'b', 'c'].map((name) => new Node({ name }));
    const scene = new Scene({ name: 'scene', children: [a, b, c] });
    c.add(a);
    expect(scene.descendants().map(({ name }) => name)).toEqual(['scene', 'b', 'c', 'a']);
    expect(() => a.add(c)).toThrow(/inside itself/);
    c.remove();
    expect([scene.find('a'), c.find('a'), c.parent]).toEqual([undefined, a, undefined]);
  });

  it('animates and deforms a scene that is inside it', () => {
    const [inner, calls] = [new Scene(), []];
    inner.animations.push({ enabled: true, apply: (seconds) => calls.push(seconds) });
    inner.deformers.push({ update: () => calls.push('deformed') });
    const outer = new Scene({ children: [new Node({ children: [inner] })] });
    outer.set({ time: 2 }).deform();
    inner.remove();
    outer.set({ time: 3 }).deform();
    expect(calls).toEqual([2, 'deformed']);
  });

  it("raises the scene's revision for its own changes alone", () => {
    const node = new Node({ mesh: box(), material: new Material() });
    const scene = new Scene({ children: [node] });
    const before = scene.revision;
    new Material().opacity = 0.5;
    new Scene({ children: [new Node()] }).children[0].setPosition(1, 1, 1);
    expect(scene.revision).toBe(before);
    node.material.opacity = 0.5;
    expect(scene.revision).toBeGreaterThan(before);
  });
});

describe('a mesh', () => {
  it('keeps typed arrays, and gives colours an alpha', () => {
    const positions = Float32Array.from(TRIANGLE);
    const mesh = new Mesh({ positions, colors: TRIANGLE });
    expect(mesh.positions).toBe(positions);
    expect([[...mesh.indices], [...mesh.colors]]).toEqual([
      [0, 1, 2],
      [0, 0, 0, 1, 1, 0, 0, 1, 0, 1, 0, 1],
    ]);
  });

  it('keeps millimetres at map coordinates', () => {
    const mesh = new Mesh({ positions: TRIANGLE.map((part) => 6_000_000.001 + part / 1000) });
    const { min, max } = measure(new Scene({ children: [new Node({ mesh })] })).bounds;
    expectNear(
      [...min, ...max],
      [1, 1, 1, 2, 2, 1].map((millimetres) => 6e6 + millimetres / 1000),
      1e-8,
    );
  });
});

it.each(['perspective', 'orthographic'])('frames a scene whole in %s, at 90%% of the width or height', (projection) => {
  const holds = (placings, [azimuth, elevation], width) => {
    const scene = new Scene({ children: placings.map((placed) => new Node({ mesh: box(), ...placed })) });
    const camera = cameraFraming(scene, { azimuth, elevation, projection, aspect: width / 100 });
    const { eye, right, up, back, perspective } = viewOf(camera, [width, 100]);
    const shares = trianglesOf(scene).flatMap(({ corners }) =>
      corners.flatMap(({ position }) => {
        const offset = sub(position, eye);
        const half = perspective ? -dot(offset, back) * Math.tan((camera.fov * Math.PI) / 360) : camera.height / 2;
        expect(dot(offset, back)).toBeLessThan(0);
        return [Math.abs(dot(offset, right) / (half * (width / 100))), Math.abs(dot(offset, up) / half)];
      }),
    );
    expect(Math.max(...shares)).toBeCloseTo(0.9, 3);
  };
  const subjects = fc.array(placing, { minLength: 1, maxLength: 3 });
  fc.assert(fc.property(subjects, triple(90), fc.integer({ min: 50, max: 250 }), holds), SEEDED);
});
