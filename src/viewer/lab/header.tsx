import type { VNode } from 'preact';
import { pickFiles } from './files.ts';
import { Icon, type IconName } from './icons.tsx';
import type { Lab } from './lab.ts';
import { copyLink } from './link.ts';
import { openFiles } from './opening.ts';
import { savePicture, saveSceneFile } from './saving.ts';

interface MenuProps {
  lab: Lab;
  name: string;
  icon: IconName;
  items: Record<string, () => unknown>;
}

function Menu({ lab, name, icon, items }: MenuProps): VNode {
  const id = `${name.toLowerCase()}-menu`;
  return (
    <>
      <button type="button" class="tool" popovertarget={id} aria-label={name}>
        <Icon name={icon} />
        <span>{name}</span>
      </button>
      <div id={id} class="menu" popover="auto">
        {Object.entries(items).map(([label, run]) => (
          <button
            key={label}
            type="button"
            popovertarget={id}
            popovertargetaction="hide"
            onClick={() => lab.attempt(run)}
          >
            {label}
          </button>
        ))}
      </div>
    </>
  );
}

export function Header({ lab }: { lab: Lab }): VNode {
  const pick = async (kind: 'files' | 'folder'): Promise<void> => openFiles(lab, await pickFiles(kind));
  return (
    <header>
      <h1>
        <img src="lab/icon.svg" alt="" width="20" height="20" />
        Catchlight
      </h1>
      <Menu
        lab={lab}
        name="Open"
        icon="open"
        items={{ 'Open files…': () => pick('files'), 'Open a folder…': () => pick('folder') }}
      />
      <Menu
        lab={lab}
        name="Save"
        icon="save"
        items={{
          'Save the picture': () => savePicture(lab),
          'Save the scene file': () => saveSceneFile(lab),
          'Copy a link': () => copyLink(lab),
        }}
      />
      <button
        type="button"
        class="tool"
        aria-label="Keys"
        onClick={() => lab.attempt(() => Object.assign(lab, { showsKeys: true }))}
      >
        <Icon name="keys" />
        <span>Keys</span>
      </button>
    </header>
  );
}
