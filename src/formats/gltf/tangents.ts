// Which primitives want tangents that the file does not store.
import type { Material } from '../../scene/material.ts';
import { UV_SETS } from '../../scene/mesh.ts';
import type { Texture } from '../../scene/texture.ts';
import type { LoadContext } from '../context.ts';
import type { Piece } from './piece.ts';

function tangentSpaceMaps({ normalMap, clearcoatNormalMap, anisotropyMap }: Material): Texture[] {
  return [normalMap, clearcoatNormalMap, anisotropyMap].filter((map) => map !== undefined);
}

export function readsTangents(material: Material): boolean {
  return material.anisotropy > 0 || tangentSpaceMaps(material).length > 0;
}

/**
 * The coordinates to make tangents from, where one set of tangents would be right for every map in every pose.
 * Elsewhere the shading finds each map's own frame from how it lies on the triangle.
 */
function uvsForTangents({ mesh, material, choices, targets }: Piece): Float32Array | undefined {
  if (mesh.tangents || !mesh.normals || mesh.topology !== 'triangles' || targets.length > 0) return undefined;
  const materials = [...new Set([material, ...(choices?.values() ?? [])])];
  if (!materials.some(readsTangents)) return undefined;
  const maps = materials.flatMap(tangentSpaceMaps);
  const set = maps[0]?.uvSet ?? 0;
  const agree = maps.every(({ uvSet, rotation, scale }) => uvSet === set && rotation === 0 && Math.min(...scale) > 0);
  return agree ? mesh[UV_SETS[set]] : undefined;
}

export async function addMissingTangents(pieces: readonly Piece[], context: LoadContext): Promise<void> {
  const wanting = pieces.flatMap((piece) => {
    const uvs = uvsForTangents(piece);
    return uvs ? [{ piece, uvs }] : [];
  });
  if (wanting.length > 0) await (await import('./generate-tangents.ts')).generateTangents(wanting, context);
}
