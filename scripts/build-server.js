// Bundles the CLI into dist/main.cjs, and each NAME.worker.ts into dist/NAME.worker.mjs.
import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));

// Native or heavy: loaded from node_modules on first use.
const external = [
  '@duckdb/node-api',
  '@modelcontextprotocol/sdk',
  '@vscode/ripgrep',
  '@xterm/*',
  'https-proxy-agent',
  'iconv-lite',
  'node-pty',
  'sharp',
];

const shared = {
  absWorkingDir: root,
  bundle: true,
  platform: 'node',
  target: 'node20',
  loader: { '.md': 'text', '.sql': 'text' },
  logLevel: 'warning',
};

export async function buildServer() {
  const workers = readdirSync(join(root, 'server'), { recursive: true }).filter((path) => path.endsWith('.worker.ts'));
  await Promise.all([
    build({
      ...shared,
      entryPoints: ['server/cli/main.ts'],
      outfile: 'dist/main.cjs',
      format: 'cjs',
      external: [...external, 'better-sqlite3'],
      // A script run from a code cache cannot use import().
      supported: { 'dynamic-import': false },
      define: { 'import.meta.url': '__fileUrl' },
      banner: { js: `const __fileUrl = require('node:url').pathToFileURL(__filename).href;` },
    }),
    build({
      ...shared,
      entryPoints: workers.map((path) => ({ in: join('server', path), out: basename(path, '.ts') })),
      outdir: 'dist',
      outExtension: { '.js': '.mjs' },
      format: 'esm',
      packages: 'external',
    }),
  ]);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await buildServer();
