// Installs the dependencies, unless those in node_modules already fit the lock file and this Node.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root, runOrExit, succeeds } from './shell.js';

const read = (path) => JSON.parse(readFileSync(join(root, path), 'utf8'));

// A global install from a git URL runs this too, and would otherwise pass on its own settings.
const HERE = ['--global=false', '--prefix', root, '--no-audit', '--no-fund'];

function isInstalled() {
  return Object.entries(read('package-lock.json').packages).every(([path, { version, optional }]) => {
    const manifest = join(path, 'package.json');
    return path === '' || (existsSync(join(root, manifest)) ? read(manifest).version === version : optional);
  });
}

if (!isInstalled()) {
  console.log('Installing dependencies. The first time, this can take a few minutes.');
  // Cypress is downloaded when the tests first need it.
  const env = { ...process.env, CYPRESS_INSTALL_BINARY: '0' };
  runOrExit('npm', ['install', '--no-save', '--include=dev', ...HERE], { env });
}

// It was built for another version of Node, or its build was cut short.
if (!succeeds(process.execPath, ['--eval', "require('better-sqlite3')(':memory:')"], { stdio: 'ignore' })) {
  console.log(`Building SQLite for Node ${process.versions.node}.`);
  runOrExit('npm', ['rebuild', 'better-sqlite3', ...HERE]);
}
