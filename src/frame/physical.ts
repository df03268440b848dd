// All that `ggx` materials add to a frame. A page fetches it on first use.
export { PHYSICAL_MODEL } from '../shading/models/physical.ts';
export { backdropPasses, backdropWindow } from './backdrop.ts';
