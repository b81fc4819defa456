import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { call, gate, steps } from '../support/scripted-model.ts';
import { servedApp } from '../support/served-app.ts';
import { isAlive, PATIENTLY, showTerminal } from '../support/terminal.ts';

const FREELY = { options: { mode: 'take-the-wheel' } };
const SERVER = 'echo $$ > pid; echo listening; while [ ! -e go ]; do sleep 0.05; done; echo request; sleep 600';
const shown = async (app, tab) => showTerminal(app, (await tab.waitFor(({ show }) => show)).show);
const pidIn = (app) => Number(readFileSync(join(app.folder, 'pid'), 'utf8'));

test('`!command` runs in a terminal, takes keys, and the agent reads its output on the next turn', async () => {
  const app = await servedApp();
  const tab = await app.connect();
  const thread = await tab.send('!read -p "name? " name; echo "hello $name $ANTHROPIC_API_KEY"; exit 3');
  const view = await shown(app, tab);
  await view.shows('name?');
  view.type('rook\r');
  await tab.event('note', ({ text }) => text.includes('hello rook'));
  expect(app.model.requests).toEqual([]);
  await tab.send('what happened?', { thread });
  const { text } = await app.model.waitFor(() => true);
  expect(text).toMatch(/exited with code 3[\s\S]*name\? rook\nhello rook \[redacted\]/);
});

test('all of the last output of a `!command` arrives, and a long one is trimmed for the agent', async () => {
  const app = await servedApp();
  const tab = await app.connect();
  await tab.send('!seq 300000');
  const view = await shown(app, tab);
  const { text } = await tab.event('note');
  expect(text).toContain('299999\n300000');
  expect(text.length).toBeLessThan(30_000);
  await view.shows('299999\n300000');
});

test('a `!command` that ends in the middle of a step leaves the history valid', async () => {
  const held = gate();
  const first = () => held.then(() => ({ thinking: 'Looking.', calls: [call('glob', { pattern: '*' })] }));
  const app = await servedApp({ respond: steps(first, 'Done.') });
  const tab = await app.connect();
  const thread = await tab.send('look');
  await app.model.waitFor(() => true);
  await tab.send('!echo mean$((1+1))while', { thread });
  await tab.waitFor(({ terminals }) => terminals?.[0]?.running === false);
  held.open();
  await tab.event('turn.ended');
  await tab.send('again', { thread });
  expect(await tab.event('turn.ended', ({ turn }) => turn === 2)).toMatchObject({ status: 'complete' });
  expect(app.model.requests.at(-1).text).toContain('mean2while');
});

test('the agent starts a job once approved, reads what is new, and stops it', async () => {
  const app = await servedApp({
    respond: steps(
      call('job', { command: `echo "key=$ANTHROPIC_API_KEY."; ${SERVER}` }),
      [call('write', { path: 'go', content: '' }), call('job', { id: 1 })],
      call('job', { id: 1, stop: true }),
      call('job', { id: 2 }),
      'Done.',
    ),
  });
  const tab = await app.connect();
  const thread = await tab.send('serve');
  const { approval } = await tab.event('approval.asked');
  expect(existsSync(join(app.folder, 'pid'))).toBe(false);
  await tab.request('answer', { thread, approval: approval.id, decision: 'once' });
  await tab.request('thread.options', { thread, ...FREELY });
  const view = await shown(app, tab);
  await tab.event('turn.ended');
  expect(tab.events.filter(({ name }) => name === 'job').map(({ text }) => text)).toEqual([
    'key=.\nlistening\n[Job 1 is running.]',
    'request\n[Job 1 is running.]',
    expect.stringMatching(/\[Job 1 was stopped.\]$/),
    expect.stringContaining('No job has that id'),
  ]);
  await view.shows(/^listening\nrequest/m);
  expect(isAlive(pidIn(app))).toBe(false);
});

test('a job outlives its turn, and Ctrl-C in its tab ends it', async () => {
  const app = await servedApp({ respond: steps(call('job', { command: SERVER }), 'Started.') });
  const tab = await app.connect();
  await tab.send('serve', FREELY);
  await tab.event('turn.ended');
  expect(isAlive(pidIn(app))).toBe(true);
  (await shown(app, tab)).type('\x03');
  await tab.waitFor(({ terminals }) => terminals?.[0]?.running === false);
  expect(isAlive(pidIn(app))).toBe(false);
});

test('a headless run can start a job, and takes it along when it ends', async () => {
  const app = await servedApp({ respond: steps(call('job', { command: SERVER }), ({ results }) => results[0].text) });
  const { code, output } = await app.launch(['run', 'serve', '--mode', 'take-the-wheel']).done;
  expect({ code, output }).toEqual({ code: 0, output: expect.stringContaining('listening') });
  await expect.poll(() => isAlive(pidIn(app)), PATIENTLY).toBe(false);
});

test('a job that is approved in auto-review is still sandboxed', async () => {
  const app = await servedApp({ respond: steps(call('job', { command: 'touch inside ~/outside' }), 'Done.') });
  const tab = await app.connect();
  const thread = await tab.send('serve', { options: { mode: 'auto-review' } });
  const { approval } = await tab.event('approval.asked');
  await tab.request('answer', { thread, approval: approval.id, decision: 'once' });
  await tab.event('turn.ended');
  expect([join(app.folder, 'inside'), join(app.userHome, 'outside')].map(existsSync)).toEqual([true, false]);
});
