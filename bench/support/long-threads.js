// Threads of any length, made by repeating the events of one real conversation.
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { call } from '../../tests/support/model/index.js';

const TURNS = 8;

const answer = (turn) => `## Finding ${turn}

The **total** in src/sum.js:${turn} is rounded twice, so \`sum([0.1, 0.2])\` drifts.

- Round once, at the end.
- Keep cents as integers.

\`\`\`js
export const sum = (cents) => cents.reduce((total, each) => total + each, 0);
\`\`\``;

/** Options for `startApp`. Each turn reads, searches and answers in Markdown. */
export const CONVERSATION = {
  files: { 'src/sum.js': 'export const total = 0;\n'.repeat(60) },
  respond({ step }) {
    if (step % 3 === 0) return { thinking: 'Read it first.', calls: [call('read', { path: 'src/sum.js' })] };
    if (step % 3 === 1) return { text: 'Now its callers.', calls: [call('grep', { pattern: 'total' })] };
    return answer(Math.ceil(step / 3));
  },
};

/** Stores a thread of each size, titled `N events`. They all end alike. */
export async function storeThreads(app, sizes) {
  for (let turn = 0; turn < TURNS; turn++) {
    await app.launch(['run', `Question ${turn}`, turn ? '--continue' : '--new']).done;
  }
  const db = new Sqlite(join(app.home, 'rookery.db'));
  const { id } = db.prepare('SELECT id FROM threads').get();
  const events = db.prepare("SELECT type, json FROM events WHERE type <> 'stretch' ORDER BY seq DESC").all();
  const copyThread = db.prepare(`INSERT INTO threads SELECT @copy, folder, updated_at, archived, active,
    json_set(state, '$.id', @copy, '$.title', @title, '$.seq', CAST(@size AS INTEGER)) FROM threads WHERE id = @id`);
  const addEvent = db.prepare("INSERT INTO events (thread, agent, seq, type, json) VALUES (?, 'main', ?, ?, ?)");
  db.transaction(() => {
    for (const size of sizes) {
      const copy = `long${size}`;
      copyThread.run({ id, copy, size, title: `${size} events` });
      for (let seq = 1; seq <= size; seq++) {
        const { type, json } = events[(size - seq) % events.length];
        addEvent.run(copy, seq, type, JSON.stringify({ ...JSON.parse(json), seq }));
      }
    }
  })();
  db.close();
  return { lastWords: `Finding ${TURNS}` };
}
