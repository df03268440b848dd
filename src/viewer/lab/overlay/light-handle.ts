import type { Light, Pose } from '../../../browser/index.ts';
import { transformDirection, transformPoint } from '../../../scene/matrix.ts';
import { dotProduct, minus, plus, times, unit } from '../../../scene/vector.ts';
import { inOwnSpace, inParentSpace } from '../../camera/space.ts';
import type { CatchlightViewer } from '../../index.ts';
import { clamp } from '../../numbers.ts';

/** Where a light's marker is in the picture, and what dragging it elsewhere does to the light. */
export interface LightHandle {
  x: number;
  y: number;
  /** Set where the marker only points to the light, which is outside the picture or behind the subject. */
  remote: boolean;
  moveTo(x: number, y: number): void;
}

/** Markers keep this many pixels from the picture's edge. */
const MARGIN = 22;
/** The radius of the dome on which directional lights sit, as a share of the picture's shorter side. */
const DOME_SHARE = 0.44;

export function lightHandle(viewer: CatchlightViewer, light: Light): LightHandle | undefined {
  const pose = viewer.scene?.camera?.pose;
  return pose && (light.type === 'directional' ? domeHandle(viewer, light, pose) : placeHandle(viewer, light));
}

/** A light with a place slides across the view, at its own depth. */
function placeHandle(viewer: CatchlightViewer, light: Light): LightHandle | undefined {
  const seen = viewer.project(transformPoint(light.worldMatrix, [0, 0, 0]));
  if (!seen) return undefined;
  const x = clamp(seen.x, MARGIN, viewer.clientWidth - MARGIN);
  const y = clamp(seen.y, MARGIN, viewer.clientHeight - MARGIN);
  const moveTo = (toX: number, toY: number): void => {
    const place = viewer.unproject({ x: toX, y: toY, depth: seen.depth });
    if (place) light.position = inParentSpace(light, place);
  };
  return { x, y, remote: x !== seen.x || y !== seen.y, moveTo };
}

/** A directional light sits on a dome around the middle of the picture, where it comes from. */
function domeHandle(
  { clientWidth, clientHeight }: CatchlightViewer,
  light: Light,
  { right, up, back }: Pose,
): LightHandle {
  const radius = DOME_SHARE * Math.min(clientWidth, clientHeight);
  const toLight = unit(times(transformDirection(light.worldMatrix, light.direction), -1));
  const remote = dotProduct(toLight, back) < -1e-6;
  const moveTo = (x: number, y: number): void => {
    const [across, above] = [(x - clientWidth / 2) / radius, (clientHeight / 2 - y) / radius];
    const ahead = Math.sqrt(Math.max(1 - across ** 2 - above ** 2, 0)) * (remote ? -1 : 1);
    const from = plus(plus(times(right, across), times(up, above)), times(back, ahead));
    light.direction = unit(minus(inOwnSpace(light, [0, 0, 0]), inOwnSpace(light, from)));
  };
  const [x, y] = [
    clientWidth / 2 + radius * dotProduct(toLight, right),
    clientHeight / 2 - radius * dotProduct(toLight, up),
  ];
  return { x, y, remote, moveTo };
}
