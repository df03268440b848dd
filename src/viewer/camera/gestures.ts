/** What a mouse, a pen or fingers did. Distances are in pixels, with y downwards. */
export interface GestureHandlers {
  /** A drag with the main button or one finger. */
  turn(dx: number, dy: number): void;
  /** A drag with another button, with Shift, or with two fingers. */
  slide(dx: number, dy: number): void;
  /** The wheel or a pinch. Below 1 is closer. */
  zoom(factor: number): void;
  /** A press that ends where it began, measured from the element's top left. */
  tap(x: number, y: number): void;
}

/** A press that travels fewer pixels than this is a tap. */
const TAP_TRAVEL = 5;
const ZOOM_PER_WHEEL_PIXEL = 0.0012;
/** Browsers report a pinch on a touchpad as a wheel with Ctrl held, in far smaller steps. */
const ZOOM_PER_PINCH_PIXEL = 0.01;
const PIXELS_PER_WHEEL_LINE = 16;

/** Reads gestures from an element's pointer events while `enabled()` holds. Taps are always read. */
export function watchGestures(element: HTMLElement, handlers: GestureHandlers, enabled: () => boolean): void {
  const pressed = new Map<number, PointerEvent>();
  let travel = 0;

  element.addEventListener('pointerdown', (event) => {
    element.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, event);
    travel = pressed.size === 1 && event.button === 0 ? 0 : Infinity;
  });

  element.addEventListener('pointermove', (event) => {
    const last = pressed.get(event.pointerId);
    if (!last) return;
    pressed.set(event.pointerId, event);
    const [dx, dy] = [event.clientX - last.clientX, event.clientY - last.clientY];
    travel += Math.hypot(dx, dy);
    if (!enabled() || travel < TAP_TRAVEL) return;
    const other = [...pressed.values()].find((pointer) => pointer !== event);
    if (other) {
      handlers.slide(dx / 2, dy / 2);
      handlers.zoom(gap(last, other) / gap(event, other));
    } else if (event.buttons === 1 && !event.shiftKey) handlers.turn(dx, dy);
    else handlers.slide(dx, dy);
  });

  element.addEventListener('pointerup', (event) => {
    if (pressed.delete(event.pointerId) && travel < TAP_TRAVEL) handlers.tap(event.offsetX, event.offsetY);
  });
  element.addEventListener('pointercancel', (event) => pressed.delete(event.pointerId));
  element.addEventListener('contextmenu', (event) => enabled() && event.preventDefault());

  const onWheel = (event: WheelEvent): void => {
    if (!enabled()) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_WHEEL_LINE);
    handlers.zoom(Math.exp(pixels * (event.ctrlKey ? ZOOM_PER_PINCH_PIXEL : ZOOM_PER_WHEEL_PIXEL)));
  };
  element.addEventListener('wheel', onWheel, { passive: false });
}

function gap(a: PointerEvent, b: PointerEvent): number {
  return Math.max(Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY), 1);
}
