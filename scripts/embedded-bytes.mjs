// WebAssembly is embedded as a list of bytes, which compresses well for a page. Node has a decoder for base64, which is
// several times as quick.
import { readFileSync } from 'node:fs';

export function bytesAsBase64(code) {
  return code.replace(
    /new Uint8Array\(JSON\.parse\('(\[[\d,]+\])'\)\)/,
    (_, list) => `Buffer.from('${Buffer.from(JSON.parse(list)).toString('base64')}', 'base64')`,
  );
}

/** The same for esbuild, on the generated files. */
export const bytesAsBase64Plugin = {
  name: 'bytes-as-base64',
  setup(build) {
    build.onLoad({ filter: /[\\/](generated|kernels)[\\/][\w-]+\.[jt]s$/ }, ({ path }) => ({
      contents: bytesAsBase64(readFileSync(path, 'utf8')),
      loader: 'ts',
    }));
  },
};
