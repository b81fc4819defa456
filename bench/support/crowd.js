// The load that latencies are measured under: 48 helpers streaming, and 20 sockets on their thread.
import { byRole, call, steps } from '../../tests/support/model/index.js';

const HELPERS = 48;
const SOCKETS = 20;
const DELTA_MS = 25;
const WORDS_A_STEP = 60;
const WORD_LENGTH = 9;

const task = (_, index) => call('task', { kind: 'explore', description: `Part ${index}`, prompt: 'Read a.txt.' });

let words = 0;

/** Each delta is one word, with a number that no other has. */
const step = (onDelta) => ({
  text: Array.from({ length: WORDS_A_STEP }, () => `w${String(words++).padStart(WORD_LENGTH - 2, '0')} `).join(''),
  calls: [call('read', { path: 'a.txt' })],
  chunkMs: DELTA_MS,
  chunkLength: WORD_LENGTH,
  onDelta,
});

/** Options for `startApp`. Each helper streams 40 deltas a second and reads a file, until it is stopped. */
export const crowd = (onDelta) => ({
  files: { 'a.txt': 'a line\n' },
  model: { record: false },
  respond: byRole({ main: steps(Array.from({ length: HELPERS }, task), 'Done.'), helper: () => step(onDelta) }),
});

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
