import { Optional } from '../shading/optional.ts';

export const moreGpu = /* @__PURE__ */ new Optional<typeof import('./more.ts')>();
