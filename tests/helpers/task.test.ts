import { expect, test } from 'vitest';
import { project, WHEEL } from '../support/cli.ts';
import { byRole, call, gate, scriptedModel, steps } from '../support/scripted-model.ts';

const task = (prompt, kind = 'explore') => call('task', { kind, description: 'a job', prompt });
const many = (count) => Array.from({ length: count }, (_, n) => task(`Job ${n}.`));
const helpersOf = (model) => model.requests.filter(({ role }) => role === 'helper');
const resultsOf = (model) => model.requests.at(-1).results;

test('48 helpers run at once with only their briefs, and the cache survives their results', async () => {
  const allStarted = gate();
  let started = 0;
  const model = await scriptedModel(
    byRole({
      main: steps(many(48), 'Done.'),
      async helper(request) {
        if (++started === 48) allStarted.open();
        await allStarted;
        return `Answer to ${/Job \d+/.exec(request.opening)}`;
      },
    }),
  );
  const { result } = await project({ model }).run(`A private conversation. ${'Background. '.repeat(500)}`);

  expect(resultsOf(model).map(({ text }) => text.split('\n').at(-1))).toEqual(
    many(48).map((_, n) => `Answer to Job ${n}`),
  );
  expect(helpersOf(model).some(({ text }) => text.includes('private'))).toBe(false);
  expect(new Set(helpersOf(model).map(({ body }) => JSON.stringify([body.system, body.tools]))).size).toBe(1);
  expect(helpersOf(model)[0].tools).toEqual(['read', 'glob', 'grep', 'analyze']);
  const [first, last] = [model.requests[0], model.requests.at(-1)].map(({ message }) => message.usage);
  expect(last.cache_read_input_tokens).toBe(first.cache_creation_input_tokens);
  expect(result.usage.helpers.inputTokens).toBeGreaterThan(0);
});

test("one helper's failure or silence leaves the others running, and is not called complete", async () => {
  const replies = { 0: { status: 400, error: 'broken' }, 1: { text: '' }, 2: 'Fine.' };
  const model = await scriptedModel(
    byRole({ main: steps(many(3), 'Done.'), helper: ({ opening }) => replies[/Job (\d)/.exec(opening)[1]] }),
  );
  expect((await project({ model }).run('Go')).result.status).toBe('complete');
  expect(resultsOf(model)).toMatchObject([
    { isError: true, text: expect.stringMatching(/failed[\s\S]*broken/) },
    { isError: true, text: expect.stringContaining('failed') },
    { isError: false, text: expect.stringContaining('complete') },
  ]);
});

test.each([
  ['20 steps', 1, 21],
  ['80 tool calls', 50, 3],
])('at its cap of %s a helper gets one last step, and comes back partial', async (cap, callsPerStep, requests) => {
  const reads = Array.from({ length: callsPerStep }, () => call('read', { path: 'a' }));
  const model = await scriptedModel(
    byRole({
      main: steps(task('Loop.'), 'Done.'),
      helper: ({ said }) => (said.includes('last step') ? { text: 'So far: a.', calls: reads } : reads),
    }),
  );
  const { events } = await project({ model, files: { a: 'text' } }).run('Go', '--effort', 'low');
  expect(helpersOf(model)).toHaveLength(requests);
  expect(events.filter(({ name, isError }) => name === 'read' && !isError)).toHaveLength(Number.parseInt(cap, 10));
  expect(resultsOf(model)[0].text).toMatch(new RegExp(`partial.*${cap}[^]*So far: a.`));
});

test('helpers past the cap for a turn are refused', async () => {
  const model = await scriptedModel(byRole({ main: steps(many(26), 'Done.'), helper: 'Fine.' }));
  await project({ model }).run('Go', '--effort', 'low');
  expect(helpersOf(model)).toHaveLength(24);
  expect(resultsOf(model).filter(({ isError }) => isError)).toHaveLength(2);
});

test('Stop ends the whole tree, and queued helpers never start', async () => {
  const model = await scriptedModel(byRole({ main: steps(many(20), 'Next.'), helper: () => gate() }));
  const { start, run } = project({ model });
  const running = start(['run', 'Go', '--json', '--effort', 'low']);
  await model.waitFor(({ index }) => index === 12);
  running.child.kill('SIGINT');
  const { code, events } = await running.done;

  expect(code).toBe(130);
  expect(helpersOf(model)).toHaveLength(12);
  expect(events.filter(({ type }) => type === 'helper.ended')).toHaveLength(12);
  expect((await run('Again', '--continue')).result.text).toBe('Next.');
});

test.each([
  [1, [false]],
  [2, [true, false]],
])('with helperDepth %i, helpers have the task tool only above that depth', async (helperDepth, expected) => {
  const nested = ({ tools, step }) => (tools.includes('task') && !step ? task('Deeper.', 'general') : 'Done.');
  const model = await scriptedModel(nested);
  await project({ model, settings: { helperDepth } }).run('Go', ...WHEEL);
  expect(
    helpersOf(model)
      .filter(({ step }) => !step)
      .map(({ tools }) => tools.includes('task')),
  ).toEqual(expected);
});

test('after a crash every helper has an end, at any depth', async () => {
  const outer = call('task', { kind: 'general', description: 'outer', prompt: 'Hand off.' });
  const model = await scriptedModel(
    byRole({ main: outer, helper: ({ tools }) => (tools.includes('task') ? task('Wait.') : new Promise(() => {})) }),
  );
  const { start, run } = project({ model, settings: { helperDepth: 2 } });
  const { child, done } = start(['run', 'Go', ...WHEEL]);
  await model.waitFor(({ opening }) => opening.includes('Wait.'));
  child.kill('SIGKILL');
  await done;
  const { events } = JSON.parse((await run('/export json')).result.text);
  const started = events.filter(({ type }) => type === 'helper.started').map(({ agent, helper }) => [agent, helper.id]);
  expect(started).toHaveLength(2);
  expect(events.filter(({ type }) => type === 'helper.ended').map(({ agent, id }) => [agent, id])).toEqual(started);
});
