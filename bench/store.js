// Starting the server and listing threads, with an empty home and with 5,000 threads in the folder.
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { startApp } from '../tests/support/app/index.js';
import { median, show } from './support/figures.js';

const THREADS = 5000;
const RUNS = 11;

/** Stores copies of one real thread, events and all. */
async function fill(app) {
  await app.launch(['run', 'A thread to copy']).done;
  const db = new Sqlite(join(app.home, 'rookery.db'));
  const { id } = db.prepare('SELECT id FROM threads').get();
  const copyThread = db.prepare(`INSERT INTO threads SELECT @copy, folder, updated_at - @n, archived, active,
    json_set(state, '$.id', @copy, '$.updatedAt', updated_at - @n) FROM threads WHERE id = @id`);
  const copyEvents = db.prepare(`INSERT INTO events (thread, agent, seq, type, json)
    SELECT @copy, agent, seq, type, json FROM events WHERE thread = @id`);
  db.transaction(() => {
    for (let n = 1; n < THREADS; n++) {
      copyThread.run({ id, n, copy: `copy${n}` });
      copyEvents.run({ id, copy: `copy${n}` });
    }
  })();
  db.close();
}

async function startAndList(app) {
  await app.stop();
  const startedAt = performance.now();
  await app.start();
  const tab = await app.connect();
  await tab.request('hello');
  await tab.request('threads.list', { folder: app.folder });
  const ms = performance.now() - startedAt;
  tab.close();
  return ms;
}

const apps = [await startApp(), await startApp()];
await fill(apps[1]);
const times = [[], []];
for (let run = 0; run < RUNS; run++) {
  for (const [index, app] of apps.entries()) times[index].push(await startAndList(app));
}
await Promise.all(apps.map((app) => app.close()));

const [empty, full] = times.map(median);
show('Start and list threads, empty home', empty, 'ms');
show(`Start and list threads, ${THREADS} stored`, full, 'ms');
show('Ratio', full / empty, 'x');
