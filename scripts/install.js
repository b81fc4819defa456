// Installs the dependencies, unless those in node_modules already fit the lock file and this Node.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root, runOrExit } from './shell.js';

const read = (path) => readFileSync(join(root, path), 'utf8');
const exists = (path) => existsSync(join(root, path));
const ABI_STAMP = 'node_modules/.rookery-abi';

// A global install from a git URL runs this too, and would otherwise pass on its own settings.
const HERE = ['--global=false', '--prefix', root, '--no-audit', '--no-fund'];

function isInstalled() {
  const { packages } = JSON.parse(read('package-lock.json'));
  return Object.entries(packages).every(([path, { version, optional }]) => {
    const manifest = join(path, 'package.json');
    return exists(manifest) ? JSON.parse(read(manifest)).version === version : optional;
  });
}

if (!isInstalled()) {
  console.log('Installing dependencies. This takes a few minutes, once.');
  // Cypress is downloaded when the tests first need it.
  runOrExit('npm', ['ci', '--include=dev', ...HERE], { env: { ...process.env, CYPRESS_INSTALL_BINARY: '0' } });
} else if (exists(ABI_STAMP) && read(ABI_STAMP) !== process.versions.modules) {
  console.log(`Rebuilding SQLite for Node ${process.versions.node}.`);
  runOrExit('npm', ['rebuild', 'better-sqlite3', ...HERE]);
}
writeFileSync(join(root, ABI_STAMP), process.versions.modules);
