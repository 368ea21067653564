import { HOW_TO_GET_CHROMIUM } from './find-chromium.ts';

const LIBRARIES =
  'libnss3 libnspr4 libatk1.0-0 libatk-bridge2.0-0 libcups2 libdrm2 libgbm1 libxkbcommon0 libxcomposite1 ' +
  'libxdamage1 libxfixes3 libxrandr2 libpango-1.0-0 libcairo2 fonts-liberation';

function apparmorFix(path: string): string {
  const profile = `abi <abi/4.0>,\\nprofile berth-chromium "${path}" flags=(unconfined) {\\n  userns,\\n}\\n`;
  return `printf '${profile}' | sudo tee /etc/apparmor.d/berth-chromium && sudo apparmor_parser -r /etc/apparmor.d/berth-chromium`;
}

/** Turns what a browser printed as it failed to start into the cause and the fix. */
export function diagnose(path: string, output: string): string {
  const library = /error while loading shared libraries: ([^:\s]+)/.exec(output)?.[1];
  if (library) {
    const install = `sudo apt-get install -y ${LIBRARIES} && (sudo apt-get install -y libasound2t64 || sudo apt-get install -y libasound2)`;
    return `${path} needs ${library}, which is not installed. On Debian or Ubuntu, run: \`${install}\``;
  }
  if (/No usable sandbox|Failed to move to new namespace|apparmor/i.test(output)) {
    return (
      `${path} may not make its sandbox. Where AppArmor forbids it (Ubuntu 23.10 and later), run: ` +
      `\`${apparmorFix(path)}\`. In a container, allow user namespaces or run Berth as root.`
    );
  }
  if (/snap install|snap to be installed|SingletonLock: Permission denied/.test(output))
    return `${path} is a snap, which cannot use Berth's data folder. ${HOW_TO_GET_CHROMIUM}`;
  if (/ProcessSingleton|profile appears to be in use/.test(output))
    return `Another Chromium is using this profile. Quit it, then retry.`;
  const lastWords = output.trim().split('\n').slice(-3).join(' ').slice(-500);
  return `${path} did not start${lastWords ? `: ${lastWords}` : '.'} ${HOW_TO_GET_CHROMIUM}`;
}
