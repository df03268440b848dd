import type { Light } from '../../scene/light.ts';
import { RADIANS_PER_DEGREE } from '../../scene/matrix.ts';
import { quote } from '../faults.ts';
import { WIDEST_CONE } from './attachments.ts';
import { type Drive, nodeDrives } from './curves.ts';
import { warnLeftOut } from './extensions.ts';
import { materialDrives } from './material-pointers.ts';
import type { PointerScope } from './pointer-scope.ts';

/** What a `member` of an object drives. That is nothing where the object is not drawn, and `undefined` is unsupported. */
type Resolver = (scope: PointerScope, index: number, member: string) => Drive[] | undefined;

type Conversion = Omit<Drive, 'target'>;

/** A curve may overshoot, or shrink to nothing, where a length or an angle must stay above 0. */
const LEAST_POSITIVE = 1e-6;
const FIELD_OF_VIEW = { least: 0.001, most: 179 };

const POINTER = /^\/(nodes|materials|cameras|extensions\/KHR_lights_punctual\/lights)\/(0|[1-9]\d*)\/(.+)$/;

const RESOLVERS: Record<string, Resolver> = {
  nodes: nodeMemberDrives,
  materials: materialDrives,
  cameras: cameraDrives,
  lights: lightDrives,
};

export function drivesOf(pointer: string, scope: PointerScope): Drive[] {
  // What `extras` mean is up to each application.
  if (pointer.split('/').includes('extras')) return [];
  const drives = resolve(pointer, scope);
  if (!drives) warnLeftOut(`the animation of ${quote(pointer, 200)}`, scope.asset.context);
  return drives ?? [];
}

function resolve(pointer: string, scope: PointerScope): Drive[] | undefined {
  const [, path, index, member] = POINTER.exec(pointer) ?? [];
  const list = path?.slice(path.lastIndexOf('/') + 1);
  return Number(index) < scope.asset.lengths[list] ? RESOLVERS[list](scope, Number(index), member) : undefined;
}

function nodeMemberDrives({ hierarchy }: PointerScope, node: number, member: string): Drive[] | undefined {
  if (['translation', 'rotation', 'scale', 'weights'].includes(member)) return nodeDrives(hierarchy, node, member);
  if (member === 'extensions/KHR_node_visibility/visible') {
    return [{ target: hierarchy.outerNodes[node], property: 'visible', size: 1, convert: ([shown]) => shown !== 0 }];
  }
  const which = Number(/^weights\/(\d+)$/.exec(member)?.[1]);
  const morphs = hierarchy.morphs.get(node) ?? [];
  if (Number.isNaN(which) || morphs.some(({ weights }) => which >= weights.length)) return undefined;
  return morphs.map((target) => ({
    target,
    property: 'weights',
    size: 1,
    convert: ([weight]) => target.weights.with(which, weight),
  }));
}

/** A number that is multiplied by `factor`, and kept from `least` to `most`. */
function scalar(property: string, factor: number, least: number, most = Number.MAX_VALUE): Conversion {
  return { property, size: 1, convert: ([value]) => Math.min(Math.max(value * factor, least), most) };
}

const CAMERA_MEMBERS = new Map([
  ['perspective/yfov', scalar('fov', 1 / RADIANS_PER_DEGREE, FIELD_OF_VIEW.least, FIELD_OF_VIEW.most)],
  ['perspective/znear', scalar('near', 1, LEAST_POSITIVE)],
  ['perspective/zfar', scalar('far', 1, LEAST_POSITIVE)],
  ['orthographic/ymag', scalar('height', 2, LEAST_POSITIVE)],
  ['orthographic/znear', scalar('near', 1, 0)],
  ['orthographic/zfar', scalar('far', 1, LEAST_POSITIVE)],
]);

function cameraDrives({ cameras }: PointerScope, index: number, member: string): Drive[] | undefined {
  // The picture's size sets the width of the view.
  if (member === 'perspective/aspectRatio' || member === 'orthographic/xmag') return [];
  const conversion = CAMERA_MEMBERS.get(member);
  return conversion && (cameras.get(index) ?? []).map((target) => ({ target, ...conversion }));
}

function lightDrives({ hierarchy, lightScale }: PointerScope, index: number, member: string): Drive[] | undefined {
  const conversion = new Map<string, Conversion>([
    ['color', { property: 'color', size: 3, convert: (color) => color.map((part) => Math.max(part, 0)) }],
    ['intensity', scalar('intensity', lightScale, 0)],
    ['range', scalar('range', 1, LEAST_POSITIVE)],
    ['spot/innerConeAngle', scalar('innerAngle', 1 / RADIANS_PER_DEGREE, 0, WIDEST_CONE)],
    ['spot/outerConeAngle', scalar('angle', 1 / RADIANS_PER_DEGREE, LEAST_POSITIVE, WIDEST_CONE)],
  ]).get(member);
  const applies = ({ type }: Light): boolean => member !== 'range' || type !== 'directional';
  return conversion && (hierarchy.lights.get(index) ?? []).filter(applies).map((target) => ({ target, ...conversion }));
}
