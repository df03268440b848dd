// The tests' own arithmetic, so that their answers owe nothing to the renderer's.
export const add = (a, b) => a.map((part, i) => part + b[i]);
export const sub = (a, b) => a.map((part, i) => part - b[i]);
export const mul = (a, b) => a.map((part, i) => part * (typeof b === 'number' ? b : b[i]));
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
export const length = (a) => Math.sqrt(dot(a, a));
export const unit = (a) => mul(a, 1 / length(a));
export const mix = (a, b, share) => add(mul(a, 1 - share), mul(b, share));
export const mirror = (direction, normal) => sub(mul(normal, 2 * dot(normal, direction)), direction);
export const grey = (value) => [value, value, value];
export const radians = (degrees) => (degrees * Math.PI) / 180;
export const clamp = (value, low = 0, high = 1) => Math.min(Math.max(value, low), high);

export const decode = (value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
export const encode = (value) => (value <= 0.0031308 ? value * 12.92 : 1.055 * value ** (1 / 2.4) - 0.055);

/** Counter-clockwise about axis 0, 1 or 2. */
export function turn(vector, axis, degrees) {
  const [a, b] = [(axis + 1) % 3, (axis + 2) % 3];
  const [cos, sin] = [Math.cos(radians(degrees)), Math.sin(radians(degrees))];
  return vector.with(a, vector[a] * cos - vector[b] * sin).with(b, vector[a] * sin + vector[b] * cos);
}

/** The same numbers from 0 to 1 for the same seed (Park and Miller). */
export function seeded(seed) {
  let state = seed * 7919 + 13;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}
