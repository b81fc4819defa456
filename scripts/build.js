// Builds the server into dist/ and the page into out/, each only if its sources have changed.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { buildServer } from './build-server.js';
import { root, runOrExit } from './shell.js';

function filesIn(path) {
  const absolute = join(root, path);
  if (!statSync(absolute).isDirectory()) return [path];
  const names = readdirSync(absolute).sort();
  return names.flatMap((name) => filesIn(join(path, name)));
}

async function buildIfStale(output, sources, build) {
  const hash = createHash('sha1');
  for (const path of [...sources, 'package-lock.json'].flatMap(filesIn)) {
    hash.update(path).update(readFileSync(join(root, path)));
  }
  const stamp = join(root, output, '.sources');
  const wanted = hash.digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return;
  rmSync(stamp, { force: true });
  await build();
  writeFileSync(stamp, wanted);
}

function buildPage() {
  console.log('Building the page.');
  const env = { ...process.env, NEXT_TELEMETRY_DISABLED: '1' };
  runOrExit(process.execPath, ['node_modules/next/dist/bin/next', 'build'], { env });
  for (const path of filesIn('out').filter((name) => /\.(css|js|svg)$/.test(name))) {
    const file = join(root, path);
    const content = readFileSync(file);
    writeFileSync(`${file}.br`, brotliCompressSync(content));
    writeFileSync(`${file}.gz`, gzipSync(content, { level: 9 }));
  }
}

await buildIfStale('dist', ['db', 'lib', 'server', 'scripts/build-server.js', 'scripts/bundle'], buildServer);
await buildIfStale('out', ['app', 'lib', 'next.config.js', 'postcss.config.js', 'scripts/build.js'], buildPage);
