import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describeIf, findProgram } from './needs.ts';

const FIREFOX = process.env.FIREFOX ?? findProgram('firefox-esr', 'firefox');

const VULKAN_DRIVERS = '/usr/share/vulkan/icd.d';

/** The VK_ICD_FILENAMES for Mesa's software adapter. It is empty where that is not installed. */
export const LAVAPIPE = (existsSync(VULKAN_DRIVERS) ? readdirSync(VULKAN_DRIVERS) : [])
  .filter((name) => name.startsWith('lvp_'))
  .map((name) => join(VULKAN_DRIVERS, name))
  .join(':');

export const describeFirefox = describeIf(
  FIREFOX && LAVAPIPE,
  'run: sudo apt-get install firefox-esr mesa-vulkan-drivers',
);

const WEBGPU = { 'dom.webgpu.enabled': true, 'gfx.webgpu.ignore-blocklist': true };

/** Firefox's own services are off, and whatever is left of them gets no further than the test's server, its proxy. */
const offline = (port) => ({
  'app.normandy.enabled': false,
  'browser.aboutwelcome.enabled': false,
  'browser.newtabpage.enabled': false,
  'browser.region.network.url': '',
  'browser.startup.homepage_override.mstone': 'ignore',
  'datareporting.healthreport.uploadEnabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'dom.push.connection.enabled': false,
  'extensions.update.enabled': false,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'network.dns.disabled': true,
  'network.proxy.allow_bypass': false,
  'network.proxy.failover_direct': false,
  'network.proxy.http': '127.0.0.1',
  'network.proxy.http_port': port,
  'network.proxy.ssl': '127.0.0.1',
  'network.proxy.ssl_port': port,
  'network.proxy.type': 1,
  'network.trr.mode': 5,
  'termsofuse.bypassNotification': true,
});

/** Opens a site in a new profile, with WebGPU on Mesa's software adapter. */
export function launchFirefox({ url, port }) {
  const profile = mkdtempSync(join(tmpdir(), 'catchlight-firefox-'));
  const lines = Object.entries({ ...WEBGPU, ...offline(port) }).map(
    ([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`,
  );
  writeFileSync(join(profile, 'user.js'), lines.join(''));
  const child = spawn(FIREFOX, ['--headless', '--no-remote', '--profile', profile, url], {
    env: { ...process.env, HOME: profile, VK_ICD_FILENAMES: LAVAPIPE },
    stdio: 'ignore',
  });
  const ended = once(child, 'exit');
  return {
    async close() {
      child.kill();
      await ended;
      rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
