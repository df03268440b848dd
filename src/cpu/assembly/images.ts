import { ImageSpan } from './generated/structs';
import { callKernel, frameState } from './thread';

export function runImageSpan(item: u32): void {
  const span = frameState.items + item * ImageSpan.BYTES;
  callKernel(changetype<ImageSpan>(span).kernel, span);
}
