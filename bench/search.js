// grep and glob over 100,000 files, against ripgrep itself.
import assert from 'node:assert';
import { execFile } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { rgPath } from '@vscode/ripgrep';
import { fastest, printRatio, readingTools } from './support/reading.js';

const { root, call } = await readingTools();
for (let file = 0; file < 100_000; file++) {
  const folder = join(root, `package-${Math.floor(file / 1000)}`, `module-${Math.floor(file / 50)}`);
  if (file % 50 === 0) mkdirSync(folder, { recursive: true });
  const text =
    `export const value${file} = compute(${file});\n`.repeat(30) + (file % 5000 === 0 ? 'needle café\n' : '');
  writeFileSync(join(folder, `file-${file}.${file % 250 === 0 ? 'md' : 'ts'}`), text);
}

const ripgrep = (args) => promisify(execFile)(rgPath, [...args, '.'], { cwd: root, maxBuffer: 2 ** 30 });
const cases = [
  ['grep', 'needle', ['-n', 'needle'], 20],
  ['grep', 'café', ['-n', 'café'], 20],
  ['glob', '**/*.md', ['--files', '-g', '**/*.md'], 400],
  ['glob', '**/module-*7/*.ts', ['--files', '-g', '**/module-*7/*.ts'], 501],
];
for (const [tool, pattern, args, lines] of cases) {
  const ours = async () => assert.equal((await call(tool, { pattern })).split('\n').length, lines);
  printRatio(`${tool} ${pattern}`, await fastest(15, ours, () => ripgrep(args)), 'ripgrep');
}
