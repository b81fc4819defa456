// Short by default. `npm run soak` takes it to full size; SOAK_SEED picks other faults and moments.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project, WHEEL } from '../support/cli.ts';
import { byRole, call, scriptedModel } from '../support/scripted-model.ts';

const LONG = Boolean(process.env.SOAK);
const TURNS = LONG ? 200 : 30;
const KILLS = LONG ? 50 : 8;
const SEED = Number(process.env.SOAK_SEED ?? 1);
const OBJECTIVE = 'Keep the ledger “exact”, night after night';
const START = `/goal --turns 100000 --cost 100000 --check "test -s ran.log" ${OBJECTIVE}`;
const TIMEOUT_MS = LONG ? 1_800_000 : 240_000;

const files = { 'notes.txt': Array.from({ length: 4000 }, (_, n) => `Entry ${n} 🪶 of the ledger`).join('\n') };
const settings = { compactAtTokens: 12_000, silenceSeconds: 1 };

function randomFrom(seed) {
  let state = seed;
  return (below) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

/** Works until `mayFinish`. Every command that it ever sends is different, so one that ran twice would show. */
function worker({ random, faultEvery, mayFinish }) {
  const FAULTS = [
    { status: 429 },
    { status: 529 },
    { status: 500 },
    { cutAfter: 3 },
    { cutAfter: -1 },
    { endAfter: -1 },
    { errorAfter: 4 },
    { stopReason: 'max_tokens' },
  ];
  const counts = { turns: 0, faults: 0, requests: 0, forgotten: 0 };
  const script = byRole({
    main({ said, results, index, text }) {
      if (!text.includes(OBJECTIVE)) counts.forgotten++;
      if (said.includes('replaced by your summary')) return { text: 'Some entries were added.' };
      if (results.length && !said) return { text: 'That is all for this turn.' };
      if (mayFinish(counts)) return { calls: [call('goal_report', { status: 'done', summary: 'Kept.' })] };
      const read = call('read', { path: 'notes.txt', offset: 1 + random(3800), limit: 120 });
      const helper = random(5) ? [] : [call('task', { kind: 'explore', description: 'look', prompt: 'Look.' })];
      return { calls: [call('bash', { command: `echo ${index} >> ran.log; sleep 0.01` }), read, ...helper] };
    },
    helper: ({ step }) => (step ? { text: 'Seen.' } : { calls: [call('glob', { pattern: '*' })] }),
    auditor: { calls: [call('verdict', { pass: true, findings: [] })] },
  });
  let cutLast = false;
  const respond = (request) => {
    counts.requests++;
    const reply = { thinking: `Thought ${request.index}.`, ...script(request) };
    if (!faultEvery || random(faultEvery)) {
      if (reply.text === 'That is all for this turn.') counts.turns++;
      return reply;
    }
    counts.faults++;
    const fault = random(60) ? FAULTS[random(FAULTS.length)] : { silentAfter: 2 };
    // Several unusable replies in a row rightly stop a goal.
    cutLast = Boolean(fault.stopReason) && !cutLast;
    return { ...reply, ...(fault.stopReason && !cutLast ? { status: 500 } : fault) };
  };
  return { counts, respond };
}

test(`a ${TURNS}-turn goal survives compactions, faults and ${KILLS} kills`, { timeout: TIMEOUT_MS }, async () => {
  const random = randomFrom(SEED);
  let kills = 0;
  let onRequest = () => {};
  const { counts, respond } = worker({
    random,
    faultEvery: 5,
    mayFinish: ({ turns }) => turns >= TURNS && kills >= KILLS,
  });
  const model = await scriptedModel(
    (request) => {
      onRequest();
      return respond(request);
    },
    { record: false },
  );
  const { start, run, folder } = project({ model, files, settings });

  const shown = [];
  while (kills < KILLS) {
    const { child, done } = start([
      'run',
      shown.some(({ type }) => type === 'goal.started') ? '/goal resume' : START,
      '--json',
      ...WHEEL,
    ]);
    const killIn = (ms) => setTimeout(() => child.kill('SIGKILL'), ms);
    // One kill in five lands during start-up; the rest, just after some request.
    let requestsLeft = random(5) ? 1 + random((5 * TURNS) / KILLS) : 0;
    if (!requestsLeft) killIn(random(200));
    onRequest = () => --requestsLeft === 0 && killIn(random(30));
    const { events, result, stderr } = await done;
    expect({ result, stderr }).toEqual({ result: undefined, stderr: '' });
    shown.push(...events);
    kills++;
    if (events.some(({ type }) => type === 'turn.started')) {
      expect((await run('/goal status')).result.goal).toMatchObject({ objective: OBJECTIVE, status: 'interrupted' });
    }
  }
  onRequest = () => {};
  const last = await run('/goal resume', ...WHEEL);
  shown.push(...last.events);
  expect(last.result).toMatchObject({ status: 'complete', goal: { objective: OBJECTIVE, status: 'complete' } });

  const { events } = JSON.parse((await run('/export json')).result.text);
  const ofType = (wanted) => events.filter(({ type }) => type === wanted);
  expect(events.map(({ seq }) => seq)).toEqual(events.map((_, index) => index + 1));
  expect(shown.map(({ seq }) => events[seq - 1])).toEqual(shown);
  expect(new Set(shown.map(({ seq }) => seq)).size).toBe(shown.length);
  expect(ofType('turn.ended').map(({ turn }) => turn)).toEqual(ofType('turn.started').map(({ turn }) => turn));
  expect(last.result.goal.turns).toBe(ofType('turn.started').length);
  expect(last.result.goal.turns).toBeGreaterThan(TURNS);
  expect(ofType('compacted').length).toBeGreaterThan(1);
  expect(counts.forgotten).toBe(0);

  const ran = readFileSync(join(folder, 'ran.log'), 'utf8').trim().split('\n');
  const committed = ofType('assistant').flatMap(({ content }) =>
    content.map(({ input }) => input?.command?.split(' ')[1]),
  );
  expect(new Set(ran).size).toBe(ran.length);
  expect(ran.filter((id) => !committed.includes(id))).toEqual([]);
  if (LONG)
    console.log({
      ...counts,
      turns: last.result.goal.turns,
      kills,
      events: events.length,
      compactions: ofType('compacted').length,
      commands: ran.length,
    });
});

test.runIf(LONG && process.platform === 'linux')(
  'memory is flat over 2,000 turns in one process',
  { timeout: TIMEOUT_MS },
  async () => {
    const { respond } = worker({ random: randomFrom(SEED), faultEvery: 0, mayFinish: ({ turns }) => turns >= 2000 });
    const megabytes = [];
    const model = await scriptedModel(
      (request) => {
        megabytes.push(
          Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${running.child.pid}/status`, 'utf8'))[1]) / 1024,
        );
        return respond(request);
      },
      { record: false },
    );
    const running = project({ model, files, settings }).start(['run', START, '--json', ...WHEEL]);
    expect((await running.done).result.status).toBe('complete');

    const quarter = megabytes.length / 4;
    const peaks = [0, 1, 2, 3].map((n) => Math.round(Math.max(...megabytes.slice(n * quarter, (n + 1) * quarter))));
    console.log(`Peak RSS in each quarter: ${peaks.join(', ')} MB`);
    expect(peaks[3]).toBeLessThan(peaks[1] * 1.1);
  },
);
