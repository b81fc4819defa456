// Each feature at a usual size and at ten times that, through the CLI and through the page's socket.
import assert from 'node:assert/strict';
import { startApp } from '../tests/support/app/index.js';
import { FEATURES } from './support/features.js';

const MODE = 'take-the-wheel';
const SETTINGS = { turnSteps: 10_000, turnCostUsd: 10_000, goalTurns: 10_000, goalCostUsd: 10_000 };

/** The event that ends work which goes on after its `send` is answered. */
const ENDINGS = {
  prompt: 'turn.ended',
  '/compact': 'compacted',
  '/goal': 'goal.status',
  '/delegate': 'delegate.ended',
};

/** Each gives `say`, which sends a prompt or a command to one thread and waits for its work to end. */
const DOORS = {
  async CLI(app) {
    let thread = [];
    return {
      async say(text) {
        const { code, output } = await app.launch(['run', text, '--json', '--mode', MODE, ...thread]).done;
        const result = JSON.parse(output.trimEnd().split('\n').at(-1));
        assert.equal(code, 0, result.text);
        if (thread.length === 0) thread = ['--thread', result.thread];
        return result.delegate?.id;
      },
    };
  },
  async socket(app) {
    const tab = await app.connect();
    let thread;
    return {
      ask: (method, params) => tab.request(method, { folder: app.folder, thread, ...params }),
      async say(text) {
        tab.messages.length = 0;
        thread = await tab.send(text, { thread, options: { mode: MODE } });
        const ending = ENDINGS[text.startsWith('/') ? text.split(' ')[0] : 'prompt'];
        if (!ending) return;
        const event = await tab.event(ending, ({ status }) => status !== 'running');
        assert.equal(event.status ?? 'complete', 'complete', event.text ?? event.reason);
        return event.id;
      },
    };
  },
};

async function timesOf(feature, size, openDoor) {
  const app = await startApp({ settings: SETTINGS, model: { record: false }, ...feature.app(size) });
  const times = new Map();
  const timed = async (label, work) => {
    const startedAt = performance.now();
    const value = await work();
    times.set(label, performance.now() - startedAt);
    return value;
  };
  try {
    const { say, ask } = await openDoor(app);
    await feature.use({
      say: (text, label = text) => timed(label, () => say(text)),
      ask: (method, params) => ask && timed(method, () => ask(method, params)),
    });
  } finally {
    await app.close();
  }
  return times;
}

const chosen = process.argv[2];
for (const feature of FEATURES.filter(({ unit }) => !chosen || unit.includes(chosen))) {
  for (const [door, openDoor] of Object.entries(DOORS)) {
    const usual = await timesOf(feature, feature.size, openDoor);
    const large = await timesOf(feature, 10 * feature.size, openDoor);
    console.log(`  ${feature.size} and ${10 * feature.size} ${feature.unit}, by ${door}`);
    for (const [label, ms] of usual) {
      const figures = [ms, large.get(label)].map((value) => `${value.toFixed(0).padStart(7)} ms`).join('');
      console.log(`    ${label.padEnd(30)}${figures}${(large.get(label) / ms).toFixed(1).padStart(7)} x`);
    }
  }
}
