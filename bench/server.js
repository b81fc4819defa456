// The server alone: its start, what it costs while idle, and how it answers under load.
import { setTimeout as sleep } from 'node:timers/promises';
import { startApp } from '../tests/support/app/index.js';
import { crowd, gatherCrowd } from './support/crowd.js';
import { childrenOf, cpuMs, hasProc, median, megabytes, percentile, show } from './support/figures.js';

const SETTLE_MS = 12_000;
const IDLE_MS = 10_000;
const LOAD_MS = 5000;

async function launchMs(app) {
  await app.stop();
  const start = performance.now();
  await app.start();
  const { status } = await fetch(app.url, { headers: { connection: 'close' } });
  if (status !== 200) throw new Error(`The page gave ${status}. Is it built?`);
  return performance.now() - start;
}

async function idle(label, { pid }) {
  // V8 tidies its heap some seconds after the last work.
  await sleep(SETTLE_MS);
  const pids = [pid, ...childrenOf(pid)];
  const total = (measure) => pids.reduce((sum, each) => sum + measure(each), 0);
  const before = total(cpuMs);
  await sleep(IDLE_MS);
  show(`idle CPU in ${IDLE_MS / 1000} s, ${label}`, total(cpuMs) - before, 'ms');
  show(
    `idle memory, ${label}`,
    total((each) => megabytes(each, 'VmRSS')),
    'MB',
  );
}

const app = await startApp(crowd());
try {
  const launches = [];
  for (let round = 0; round < 9; round++) launches.push(await launchMs(app));
  show('launch to HTTP 200, median of 9', median(launches), 'ms');

  if (hasProc) {
    await idle('no tab', app.server);
    const tab = await app.connect();
    await tab.request('hello');
    await tab.request('terminal.list', { folder: app.folder });
    await idle('a tab and a shell (pty host included)', app.server);
  }

  const { tabs } = await gatherCrowd(app);
  const trips = [];
  for (const end = performance.now() + LOAD_MS; performance.now() < end; await sleep(20)) {
    const start = performance.now();
    await tabs[trips.length % tabs.length].request('settings.get');
    trips.push(performance.now() - start);
  }
  show('a request under 48 helpers and 20 sockets, median', median(trips), 'ms');
  show('the same, p95', percentile(trips, 0.95), 'ms');
} finally {
  await app.close();
}
