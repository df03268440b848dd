import { movesCamera } from '../camera/navigation.ts';
import { cameraControl } from './controls/common.ts';
import { action, bind, type Control, controlsOf, press, toggle } from './controls/control.ts';
import type { Lab } from './lab.ts';
import { stepExample } from './opening.ts';
import { renderSections } from './panels/render.ts';

/** Keys that mean something to whichever button or field has the focus. */
const FOCUS_KEYS = /^(Arrow|Home$|Enter$| $)/;

/** The keys that work in every scene, beside those of the Render panel. */
function pageControls(lab: Lab): Control[] {
  const { viewer, prober } = lab;
  return [
    toggle('Pause', bind(viewer, 'paused'), { keys: [' '] }),
    cameraControl(lab),
    toggle('Light markers', bind(lab, 'showsMarkers'), { keys: ['k'] }),
    action('Probe the middle', () => lab.pick(viewer.clientWidth / 2, viewer.clientHeight / 2), { keys: ['Enter'] }),
    action('Remove the probe', () => prober.clear(), { keys: ['Escape'] }),
    action('Previous scene', () => stepExample(lab, -1), { keys: ['['] }),
    action('Next scene', () => stepExample(lab, 1), { keys: [']'] }),
    toggle('This list', bind(lab, 'showsKeys'), { keys: ['?'] }),
  ];
}

/** Every control that has a key, under its heading. Of two that share a key, the earlier has it. */
export function keyedControls(lab: Lab): Record<string, Control[]> {
  const { scene, lesson } = lab;
  const taken = new Set<string>();
  const claim = ({ keys }: Control): boolean => {
    if (!keys || taken.has(keys[0])) return false;
    taken.add(keys[0]);
    return true;
  };
  return {
    'This scene': controlsOf(scene && lesson ? lesson.sections(lab, scene) : []).filter(claim),
    Rendering: controlsOf(scene ? renderSections(lab, scene) : []).filter(claim),
    Page: pageControls(lab).filter(claim),
  };
}

export function handleKey(lab: Lab, event: KeyboardEvent): void {
  const target = event.target as HTMLElement;
  const isTyping = target.matches('input[type=text]');
  const modified = event.metaKey || (event.ctrlKey && !event.getModifierState('AltGraph'));
  if (isTyping || modified || event.defaultPrevented || lab.showsKeys) return;
  const isFree = target === lab.viewer || target === document.body;
  if (FOCUS_KEYS.test(event.key) && !isFree) return;

  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const control = Object.values(keyedControls(lab))
    .flat()
    .find(({ keys }) => keys?.includes(key));
  if (control) {
    // Escape goes on to close a menu.
    if (key !== 'Escape') event.preventDefault();
    const repeats = event.repeat && control.kind !== 'slider';
    if (!control.disabled && !repeats) lab.attempt(() => press(control, key));
  } else if (target !== lab.viewer && (key === 'Home' || movesCamera(event.code, lab.viewer.controls))) {
    // A camera key moves the focus to the viewer, so that it works from anywhere and the viewer gets the `keyup`.
    event.preventDefault();
    lab.viewer.focus();
    lab.viewer.dispatchEvent(new KeyboardEvent('keydown', { key, code: event.code, shiftKey: event.shiftKey }));
  }
}
