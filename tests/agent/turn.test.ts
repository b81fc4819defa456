import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project, WHEEL } from '../support/cli.ts';
import { call, scriptedModel, steps } from '../support/scripted-model.ts';

test('a turn reads, edits, runs and answers, with every event in order', async () => {
  const model = await scriptedModel(
    steps(
      { thinking: 'Look first.', calls: [call('read', { path: 'a.txt' })] },
      [call('edit', { path: 'a.txt', old_string: 'one', new_string: 'two' }), call('bash', { command: 'cat a.txt' })],
      (request) => `It says ${request.results[1].text.trim()}`,
    ),
  );
  const { run, folder } = project({ model, files: { 'a.txt': 'one\n' } });
  const { code, result, events } = await run('Change it', ...WHEEL);

  expect(result).toMatchObject({ type: 'result', status: 'complete', text: 'It says two', goal: null });
  expect(code).toBe(0);
  expect(readFileSync(join(folder, 'a.txt'), 'utf8')).toBe('two\n');
  expect(events.map(({ seq }) => seq)).toEqual(events.map((_, index) => index + 1));
  expect(events.map(({ type }) => type).join(' ')).toBe(
    'turn.started user stretch note assistant spend tool.result assistant spend tool.result tool.result assistant spend turn.ended',
  );
  expect(events.at(-1).changes).toEqual([{ path: 'a.txt', status: 'modified', added: 1, removed: 1 }]);
});

test('a headless run stops at the first ask, with the action not done, and the thread goes on', async () => {
  const model = await scriptedModel(steps(call('write', { path: 'new.txt', content: 'x' }), 'Understood.'));
  const { run, folder } = project({ model });
  const blocked = await run('Write it');
  expect(blocked).toMatchObject({ code: 3, result: { status: 'blocked' } });
  expect(blocked.result.text).toContain('new.txt');

  const next = await run('Never mind', '--continue');
  expect(next.result).toMatchObject({ status: 'complete', thread: blocked.result.thread });
  expect(model.requests[1].results).toMatchObject([{ isError: true, text: expect.stringContaining('Not run') }]);
  expect(existsSync(join(folder, 'new.txt'))).toBe(false);
});
