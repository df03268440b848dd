/** The look of a mesh that has no material. */
export const BARE_MESH = {
  name: 'default',
  diffuse: [0.27, 0.35, 0.47],
  specular: [0.8, 0.8, 0.8],
  shininess: 90,
  reflectivity: 0.08,
} as const;
