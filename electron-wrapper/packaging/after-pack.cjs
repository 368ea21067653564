// electron-builder's hook: checks the app as it was copied, before it is signed and made into installers.
const { execFileSync } = require('node:child_process');

exports.default = async ({ packager, appOutDir }) => {
  const command = ['--import', 'tsx', 'electron-wrapper/packaging/main.ts', 'verify'];
  execFileSync(process.execPath, [...command, packager.getResourcesDir(appOutDir)], { stdio: 'inherit' });
};
