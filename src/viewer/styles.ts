/** The component's own styles. They are adopted as a sheet, which a strict Content-Security-Policy allows. */
export const STYLES = `
  :host { display: block; position: relative; aspect-ratio: 4 / 3; overflow: hidden; }
  :host([hidden]), [hidden] { display: none !important; }
  .frame, .surface, .pane, canvas { position: absolute; inset: 0; width: 100%; height: 100%; }
  .frame { font: 500 12px/1.4 Inter, system-ui, sans-serif; color: #fff; user-select: none; }
  .surface { touch-action: none; cursor: grab; }
  .surface:active { cursor: grabbing; }
  :host([controls='none']) .surface { touch-action: auto; cursor: auto; }
  .pane { pointer-events: none; }
  .divided .pane:first-child { clip-path: inset(0 calc(100% - var(--split)) 0 0); }
  .divided .pane:last-child { clip-path: inset(0 0 0 var(--split)); }

  .divider {
    position: absolute; top: 0; bottom: 0; left: var(--split); width: 32px; margin-left: -16px;
    background: linear-gradient(#fffc 0 0) center / 1.5px 100% no-repeat;
    cursor: ew-resize; touch-action: none; outline: none;
  }
  .grip {
    position: absolute; top: calc(50% - 22px); left: 10px; width: 12px; height: 44px;
    border-radius: 6px; background: #fff; box-shadow: 0 1px 6px #0008;
  }
  .divider:focus-visible .grip { outline: 2px solid #fff; outline-offset: 3px; }
  .side {
    position: absolute; top: 12px; padding: 4px 10px; border-radius: 6px;
    background: #111215c0; white-space: nowrap; pointer-events: none;
  }
  .side:empty { display: none; }
  .left { right: 26px; }
  .right { left: 26px; }

  progress { position: absolute; top: calc(50% - 4px); left: 30%; width: 40%; height: 8px; accent-color: #f2b661; }
  .error {
    position: absolute; top: 50%; left: 50%; translate: -50% -50%; box-sizing: border-box;
    width: max-content; max-width: min(90%, 560px); max-height: 90%; overflow: auto; margin: 0; padding: 14px 18px;
    border: 1px solid #f08a7a80; border-radius: 10px; background: #26181af2;
    font-size: 14px; font-weight: 400; white-space: pre-wrap; overflow-wrap: anywhere; user-select: text;
  }
`;
