// `npm run bench [NAME…]`: each benchmark in bench/, one after another.
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { basename, join } from 'node:path';
import { root, succeeds } from './shell.js';

await import('./ready.js');

const files = readdirSync(join(root, 'bench')).filter((file) => file.endsWith('.js'));
const names = files.map((file) => basename(file, '.js'));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : names;
const unknown = chosen.find((name) => !names.includes(name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". There are: ${names.join(', ')}.`);
  process.exit(2);
}

console.log(`Node ${process.versions.node}, ${cpus().length} × ${cpus()[0]?.model}`);
for (const name of chosen) {
  console.log(`\n## ${name}`);
  if (!succeeds(process.execPath, [`bench/${name}.js`])) process.exitCode = 1;
}
