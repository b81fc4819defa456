// The load that latencies are measured under: 48 helpers streaming, and 20 sockets on their thread.
import { byRole, call, steps } from '../../tests/support/model/index.js';

const HELPERS = 48;
const SOCKETS = 20;
const DELTA_MS = 25;

const task = (_, index) => call('task', { kind: 'explore', description: `Part ${index}`, prompt: 'Read a.txt.' });
const step = {
  text: 'Reading on, word by word. '.repeat(12),
  calls: [call('read', { path: 'a.txt' })],
  chunkMs: DELTA_MS,
};

/** Options for `startApp`. Each helper streams 40 deltas a second and reads a file, until it is stopped. */
export const CROWD = {
  files: { 'a.txt': 'a line\n' },
  model: { record: false },
  respond: byRole({ main: steps(Array.from({ length: HELPERS }, task), 'Done.'), helper: step }),
};

/** Starts the work, and gives its thread and the sockets once every helper has begun. Each also watches one helper. */
export async function gatherCrowd(app) {
  const tabs = await Promise.all(Array.from({ length: SOCKETS }, () => app.connect()));
  const thread = await tabs[0].send('Read everything.');
  await tabs[0].event('helper.started', ({ helper }) => helper.description === `Part ${HELPERS - 1}`);
  const helpers = tabs[0].events.filter(({ type }) => type === 'helper.started').map(({ helper }) => helper.id);
  for (const [index, tab] of tabs.entries()) {
    for (const agent of ['main', helpers[index]]) await tab.request('watch', { thread, agent });
  }
  return { thread, tabs };
}
