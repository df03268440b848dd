// The ground of `settings.ground`: a shadow that fades out inside the picture, and a faint reflection.
import { add, div, each, exp2, length, max, min, mul, smoothstep, sub, type Vec4 } from '../../language/index.ts';
import type { Geometry } from '../geometry.ts';
import { onPicture } from '../glass.ts';
import type { FrameShader } from '../shader.ts';

/** The shadow is gone this many of the scene's heights beyond its foot, and half its width. */
const REACH = 1.1;
/** It fades over this share of the picture's shorter side, towards the picture's edges. */
const MARGIN = 0.16;
/** A reflection halves this often over the scene's height. */
const HALVINGS = 5;

/** `shadow` is premultiplied. */
export function onGround({ frame, fetch }: FrameShader, { position }: Geometry, shadow: Vec4, mirrors: boolean): Vec4 {
  const { groundCenter, groundRadius, groundHeight, size } = frame;
  const outermost = add(mul(groundRadius, 1.5), mul(groundHeight, REACH));
  const nearby = sub(1, smoothstep(mul(groundRadius, 0.7), outermost, length(sub(position, groundCenter))));
  const at = onPicture(frame, position);
  const margins = mul(min(at, sub([1, 1], at)), div(size, min(...size)));
  const [across, down] = each(margins, (margin) => smoothstep(0, MARGIN, margin));
  const shade = mul(shadow, nearby);
  const image = mirrors ? mul(fetch.image('mirrored', [sub(1, at[0]), at[1]], 0), frame.groundReflection) : undefined;
  return mul(image ? add(image, mul(shade, sub(1, image[3]))) : shade, mul(across, down));
}

/** A fragment of the mirrored scene, which is the fainter the higher it is. */
export function inMirror({ frame }: FrameShader, { position }: Geometry, color: Vec4): Vec4 {
  return mul(color, exp2(mul(max(sub(position[1], frame.groundCenter[1]), 0), div(-HALVINGS, frame.groundHeight))));
}
