import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project, WHEEL } from '../support/cli.ts';
import { writeFiles } from '../support/folders.ts';
import { call, scriptedModel, steps } from '../support/scripted-model.ts';
import { servedApp } from '../support/served-app.ts';
import { isAlive } from './support.ts';

const bash = (command) => call('bash', { command });

/** A thread in the default mode whose agent makes `calls`, one a step. */
async function asking(calls, files = {}) {
  const app = await servedApp({ files, respond: steps(...calls, 'done') });
  const tab = await app.connect();
  const thread = await tab.send('go');
  let seen = 0;
  async function next() {
    const { approval, seq } = await tab.event('approval.asked', (event) => event.seq > seen);
    seen = seq;
    return approval;
  }
  const answer = ({ id }, decision, note = undefined) =>
    tab.request('answer', { thread, approval: id, decision, note });
  const command = async (text) => (await app.launch(['run', text]).done).output;
  return { app, tab, thread, next, answer, command };
}

test('"always" stores a rule outside the folder, which covers no other part of a command and can be removed', async () => {
  const { app, tab, next, answer, command } = await asking([
    bash('ls'),
    bash('ls -a'),
    bash('ls; touch made'),
    bash('ls'),
  ]);
  const first = await next();
  expect(first).toMatchObject({ command: 'ls', always: 'run ls …' });
  await answer(first, 'always');
  const second = await next();
  expect(second).toMatchObject({ command: 'ls; touch made', always: 'run touch made' });

  expect(await command('/permissions')).toMatch(/1 +run ls …/);
  expect(await command('/permissions remove 2')).toContain('There is no rule 2');
  expect(await command('/permissions remove 1')).toContain('Removed: run ls …');
  await answer(second, 'deny', 'Leave the folder empty.');
  await answer(await next(), 'once');
  await tab.event('turn.ended');
  expect(app.model.requests[3].results[0]).toMatchObject({
    isError: true,
    text: expect.stringContaining('Leave the folder empty.'),
  });
  expect(readdirSync(app.folder)).toEqual([]);
  expect(await command('/permissions')).toContain('no rules');
});

test('a rule for writing in the folder does not cover .git', async () => {
  const write = (path) => call('write', { path, content: 'text\n' });
  const { app, next, answer } = await asking([write('a'), write('b'), write('.git/config')]);
  const first = await next();
  expect(first.diff).toContain('+text');
  await answer(first, 'always');
  expect((await next()).title).toBe('Write .git/config');
  expect(readdirSync(app.folder)).toEqual(['a', 'b']);
});

test('what the user saves while deciding is not overwritten', async () => {
  const calls = [call('read', { path: 'a' }), call('write', { path: 'a', content: 'agent' })];
  const { app, tab, next, answer } = await asking(calls, { a: 'first' });
  const approval = await next();
  writeFiles(app.folder, { a: 'user' });
  await answer(approval, 'once');
  expect((await tab.event('tool.result', ({ name }) => name === 'write')).text).toContain('changed since you read it');
  expect(readFileSync(join(app.folder, 'a'), 'utf8')).toBe('user');
});

test('a path that becomes a link while the user decides is not followed', async () => {
  const { app, tab, next, answer } = await asking([call('write', { path: 'sub/made', content: '' })], { 'sub/a': '' });
  const approval = await next();
  rmSync(join(app.folder, 'sub'), { recursive: true });
  symlinkSync(app.userHome, join(app.folder, 'sub'));
  await answer(approval, 'once');
  expect((await tab.event('tool.result')).isError).toBe(true);
  expect(existsSync(join(app.userHome, 'made'))).toBe(false);
});

test('an approval survives a crash, and the approved write still knows what the agent had read', async () => {
  const calls = [call('read', { path: 'a' }), call('write', { path: 'a', content: 'agent' })];
  const { app, thread, next } = await asking(calls, { a: 'first' });
  const { id } = await next();
  await app.restart('SIGKILL');
  const tab = await app.connect();
  await tab.request('watch', { thread, agent: 'main' });
  await tab.request('answer', { thread, approval: id, decision: 'once' });
  await tab.event('turn.ended', ({ status }) => status === 'complete');
  expect(readFileSync(join(app.folder, 'a'), 'utf8')).toBe('agent');
});

test.each(['SIGINT', 'SIGTERM', 'SIGHUP'])('no command outlives a run that gets %s', async (signal) => {
  const model = await scriptedModel(steps(bash('sleep 300 & echo $! > draft; mv draft pid; wait'), 'done'));
  const { folder, start } = project({ model });
  const { child, done } = start(['run', 'go', ...WHEEL]);
  await expect.poll(() => existsSync(join(folder, 'pid')), { timeout: 30_000 }).toBe(true);
  child.kill(signal);
  await done;
  const pid = Number(readFileSync(join(folder, 'pid'), 'utf8'));
  await expect.poll(() => isAlive(pid), { timeout: 20_000 }).toBe(false);
});

test('an edit of a .env file asks whether or not its text is there, so that a miss tells nothing', async () => {
  const model = await scriptedModel(
    steps(call('edit', { path: '.env', old_string: 'A=2', new_string: 'A=3' }), 'done'),
  );
  expect((await project({ model, files: { '.env': 'A=1' } }).run('go')).result.status).toBe('blocked');
});
