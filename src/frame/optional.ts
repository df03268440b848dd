import { Optional } from '../shading/optional.ts';

export const moreFrame = /* @__PURE__ */ new Optional<typeof import('./more.ts')>();
