import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project, WHEEL } from '../support/cli.ts';
import { byRole, call, gate, inOrder, scriptedModel, steps } from '../support/scripted-model.ts';

const worker = (callsign, phase) => ({ callsign, role: 'reader', brief: `Brief for ${callsign}.`, phase });
const team = (check) => call('plan', { workers: [worker('Ash', 1), worker('Elm', 1), worker('Oak', 2)], check });
const who = ({ opening }) => /You are (\w+)/.exec(opening)[1];
const report = (request) => `Report by ${who(request)}.`;
const verdict = (pass, ...findings) => call('verdict', { pass, findings });
const asked = (model, role) => model.requests.filter((request) => request.role === role && request.step === 0);

test('a small task is declined before any worker starts', async () => {
  const model = await scriptedModel(byRole({ planner: call('plan', { decline: 'It is one line.' }) }));
  const { code, result } = await project({ model }).run('/flock fix a typo');
  expect({ code, flock: result.flock }).toEqual({ code: 0, flock: { verdict: 'declined' } });
  expect(result.text).toMatch(/It is one line[\s\S]*normal turn is faster/);
  expect(model.requests).toHaveLength(1);
});

test('invalid plans go back to the planner, and none at all is an error', async () => {
  const plans = [[worker('Ash', 1)], [worker('Ash', 1), worker('ash', 2)], [worker('Ash', 0), worker('Elm', 1)]];
  const model = await scriptedModel(
    byRole({ planner: steps(...plans.map((workers) => call('plan', { workers })), 'I give up.') }),
  );
  expect(await project({ model }).run('/flock x')).toMatchObject({
    code: 1,
    result: { text: expect.stringContaining('no valid plan') },
  });
  expect(model.requests.slice(1).map(({ results }) => results[0].text)).toEqual([
    expect.stringContaining('2 to 10 workers'),
    expect.stringContaining('Two workers are called ash'),
    expect.stringContaining('workers.0.phase'),
  ]);
});

test('a phase runs at once, later ones get its findings, and checkers get the diff and the check', async () => {
  const bothStarted = gate();
  let started = 0;
  const model = await scriptedModel(
    byRole({
      planner: team('cat out.txt'),
      async helper(request) {
        if (++started === 2) bothStarted.open();
        await bothStarted;
        return who(request) === 'Oak' && !request.step
          ? call('write', { path: 'out.txt', content: 'written\n' })
          : report(request);
      },
      auditor: verdict(true),
      main: ({ opening }) => opening,
    }),
  );
  const { run } = project({ model });
  const { result, events } = await run('/flock review it', ...WHEEL);

  expect(result.flock).toEqual({ verdict: 'passed' });
  expect(result.text).toMatch(/^Report by Oak\.\n\nFlock passed\. 3 of 3 workers complete · 2 checkers · /);
  expect(asked(model, 'helper').at(-1).opening).toMatch(/Report by Ash[\s\S]*Report by Elm/);
  for (const checker of asked(model, 'auditor')) {
    expect(checker.opening).toMatch(/review it[\s\S]*Report by Oak[\s\S]*`cat out.txt` exited 0[\s\S]*\+written/);
    expect(checker.model).toBe('claude-opus-5-6');
  }
  expect(new Set(events.filter(({ type }) => type === 'spend').map(({ tag }) => tag))).toEqual(new Set(['flock']));
  expect((await run('Follow up', '--continue')).result.text).toContain('Report by Oak.');
});

test.each([
  ['revised', undefined, ({ opening }) => verdict(opening.includes('Report by Reviser'), 'Line 4 is missed.')],
  ['not_verified', undefined, verdict(false, 'Line 4 is missed.')],
  ['not_verified', undefined, 'No verdict from me.'],
  ['not_verified', 'exit 1', verdict(true)],
])('a failure earns one revision and one re-check: %s', async (expected, check, auditor) => {
  const model = await scriptedModel(byRole({ planner: team(check), helper: report, auditor }));
  const { result } = await project({ model }).run('/flock review it', ...WHEEL);
  expect(result.flock.verdict).toBe(expected);
  expect(asked(model, 'helper').map(who).sort()).toEqual(['Ash', 'Elm', 'Oak', 'Reviser']);
  expect(asked(model, 'auditor')).toHaveLength(4);
  expect(result.text.includes('Open findings')).toBe(expected === 'not_verified');
});

test('a failed worker makes the result partial', async () => {
  const helper = (request) => (who(request) === 'Elm' ? { status: 400, error: 'broken' } : report(request));
  const { result } = await project({
    model: await scriptedModel(byRole({ planner: team(), helper, auditor: verdict(true) })),
  }).run('/flock x');
  expect(result.text).toMatch(/passed, and partial\. 2 of 3[\s\S]*Elm: failed/);
});

test('a file belongs to one worker until that worker ends', async () => {
  const [ashWrote, elmTried] = [gate(), gate()];
  const edit = (from, to) => call('edit', { path: 'a', old_string: from, new_string: to });
  const scripts = {
    Ash: steps(edit('one', '1'), () => {
      ashWrote.open();
      return elmTried.then(() => 'Done.');
    }),
    Elm: steps(
      () => ashWrote.then(() => edit('two', '2')),
      ({ results }) => {
        elmTried.open();
        return results[0].text;
      },
    ),
    Oak: steps(edit('three', '3'), 'Done.'),
  };
  const model = await scriptedModel(
    byRole({ planner: team(), helper: (request) => scripts[who(request)](request), auditor: verdict(true) }),
  );
  const { run, folder } = project({ model, files: { a: 'one two three' } });
  await run('/flock x', ...WHEEL);
  expect(readFileSync(join(folder, 'a'), 'utf8')).toBe('1 two 3');
  expect(asked(model, 'helper').at(-1).opening).toContain('Ash is working on a');
});

test('after a crash, finished workers are not run again', async () => {
  const oak = inOrder(() => gate(), report);
  const model = await scriptedModel(
    byRole({
      planner: team(),
      helper: (request) => (who(request) === 'Oak' ? oak : report)(request),
      auditor: verdict(true),
    }),
  );
  const { start, run } = project({ model });
  const first = start(['run', '/flock x', '--json']);
  await model.waitFor(({ opening }) => opening.includes('You are Oak'));
  first.child.kill('SIGKILL');
  await first.done;

  await run('/new');
  expect((await run('/flock resume')).result.flock).toEqual({ verdict: 'passed' });
  expect(asked(model, 'helper').map(who).sort()).toEqual(['Ash', 'Elm', 'Oak', 'Oak']);
  expect(asked(model, 'planner')).toHaveLength(1);
  expect((await run('/flock resume')).code).toBe(1);
});

test('the whole flock shares one budget', async () => {
  const model = await scriptedModel(byRole({ planner: team(), helper: call('glob', { pattern: '*' }) }));
  const { result } = await project({ model, settings: { turnSteps: 6 } }).run('/flock x');
  expect(result).toMatchObject({ status: 'budget', text: expect.stringContaining('/flock resume') });
  expect(model.requests.length).toBeLessThanOrEqual(7);
});

test('a planner at its cap is told to plan, and a stopped flock says how to go on', async () => {
  const model = await scriptedModel(
    byRole({
      planner: ({ said }) => (said.includes('Call plan now') ? team() : call('glob', { pattern: '*' })),
      helper: { status: 402 },
    }),
  );
  const { result } = await project({ model }).run('/flock x', '--effort', 'low');
  expect(result).toMatchObject({ status: 'limit', text: expect.stringContaining('/flock resume') });
});
