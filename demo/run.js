// `npm run demo [-- --port N --no-open]`: the real app on a throwaway sample folder, with a scripted model.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { root } from '../scripts/shell.js';
import { commitAll, writeFiles } from '../tests/support/files.js';
import { startModel } from '../tests/support/model/index.js';
import { SAMPLE } from './sample.js';
import { respond, SUGGESTIONS } from './script.js';

const scratch = mkdtempSync(join(tmpdir(), 'rookery-demo-'));
const folder = join(scratch, 'billing');
writeFiles(folder, SAMPLE);
commitAll(folder);

// Slowed to about a real model's pace, so that there is something to watch.
const model = await startModel({ respond: (request) => ({ delayMs: 600, chunkMs: 30, ...respond(request) }) });

const env = {
  ...process.env,
  ...model.env,
  ROOKERY_HOME: join(scratch, 'home'),
  ROOKERY_BANNER: `Demo: the model is scripted. Try ${SUGGESTIONS[0]}`,
};
const args = [join(root, 'scripts/start.js'), folder, '--port', '4800', ...process.argv.slice(2)];
const server = spawn(process.execPath, args, { env, stdio: 'inherit' });
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => server.kill(signal));

const [code] = await once(server, 'exit');
await model.close();
rmSync(scratch, { recursive: true, force: true, maxRetries: 10 });
process.exitCode = code ?? 0;
