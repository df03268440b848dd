// The lab: a page around <catchlight-viewer>.
import { render } from 'preact';
import '../index.ts';
import { App } from './app.tsx';
import { droppedFiles } from './files.ts';
import { handleKey } from './keyboard.ts';
import { Lab } from './lab.ts';
import { followLink } from './link.ts';
import { followServedFile, openFiles, servedFile } from './opening.ts';
import './styles/index.css';

function acceptDrops(lab: Lab): void {
  const showDropping = (dropping: boolean): unknown => lab.attempt(() => Object.assign(lab, { dropping }));
  document.addEventListener('dragover', (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    showDropping(true);
  });
  document.addEventListener('dragleave', ({ relatedTarget }) => relatedTarget ?? showDropping(false));
  document.addEventListener('drop', (event) => {
    const { dataTransfer } = event;
    if (!dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    showDropping(false);
    lab.attempt(async () => openFiles(lab, await droppedFiles(dataTransfer)));
  });
}

const viewer = document.createElement('catchlight-viewer');
viewer.paused = matchMedia('(prefers-reduced-motion: reduce)').matches;
const show = (): void => render(<App lab={lab} />, document.body);
const lab = new Lab(viewer, servedFile(), show);
show();

acceptDrops(lab);
document.addEventListener('keydown', (event) => handleKey(lab, event));
window.addEventListener('hashchange', () => lab.attempt(() => followLink(lab)));
lab.attempt(() => followLink(lab));
if (lab.served) followServedFile(lab, lab.served);
