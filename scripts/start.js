// `npm start`: Rookery, as if the user had run it from where they typed that.
import { delimiter } from 'node:path';

await import('./ready.js');

const { env } = process;
process.chdir(env.INIT_CWD ?? '.');

// What npm adds for its scripts would otherwise reach every shell and command, and change what `npm` does there.
const ADDED_BY_NPM =
  /^(INIT_CWD|NODE|COLOR|npm_(command|execpath|node_execpath|lifecycle_.*|package_.*|config_(.*prefix|user_agent)))$/;
if (env.npm_lifecycle_event) {
  for (const name of Object.keys(env)) if (ADDED_BY_NPM.test(name)) delete env[name];
  const path = env.PATH.split(delimiter);
  env.PATH = path.slice(path.findIndex((entry) => entry.endsWith('node-gyp-bin')) + 1).join(delimiter);
}

await import('../bin/rookery.js');
