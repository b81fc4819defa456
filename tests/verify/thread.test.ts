import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { WHEEL } from '../support/cli.ts';
import { byRole, call, inOrder, scriptedModel, steps } from '../support/scripted-model.ts';
import { servedApp } from '../support/served-app.ts';
import { ALDER, BIRCH, BOOKS, books, bulk, citing, INVENTED, invoice, list, RENT, verdicts } from './support.ts';

const WRONG = BIRCH.replace('880', '808');
const reportsIn = (events) => events.filter(({ type }) => type === 'verified').map(({ report }) => report);

test('/verify checks the last answer with no model, and each thread has its own baseline', async () => {
  const app = await servedApp({ files: { ...BOOKS, 'my draft.md': RENT }, respond: () => list(ALDER, BIRCH) });
  const tab = await app.connect();
  const thread = await tab.send('What do we owe?');
  let turn = (await tab.event('turn.ended')).turn;
  async function verify(text) {
    await tab.send(text, { thread });
    turn++;
    await tab.event('turn.ended', (event) => event.turn === turn);
    return reportsIn(tab.events).at(-1);
  }
  expect(await verify('/verify')).toMatchObject({
    draft: 'the last answer',
    claims: [{ verdict: 'verified' }, { verdict: 'verified' }],
  });

  writeFileSync(join(app.folder, 'invoices/1042.txt'), invoice(1042, 'Birch Freight', '990.25'));
  await expect(tab.send('/verify --changed')).rejects.toThrow('no earlier run');
  expect((await app.launch(['verify', '--changed']).done).code).toBe(2);
  expect((await verify('/verify --since-last')).claims).toMatchObject([
    { text: BIRCH, verdict: 'not_found', previous: 'verified' },
  ]);

  expect(verdicts(await verify('/verify'))).toEqual(['verified', 'not_found']);
  expect(verdicts(await verify(`/verify ${list(RENT, INVENTED)}`))).toEqual(['verified', 'not_found']);
  for (const path of ['my draft.md', '"my draft.md"'])
    expect((await verify(`/verify --file ${path}`)).draft).toBe('my draft.md');
  for (const [args, message] of [
    ['--file', 'Give a path'],
    ['--file no.md', 'no such file'],
    ['--all', 'Usage'],
  ])
    await expect(tab.send(`/verify ${args}`, { thread })).rejects.toThrow(message);
  expect(app.model.requests).toHaveLength(1);
});

test('indexing shows progress, the server answers meanwhile, and Stop ends it', async () => {
  const app = await servedApp({ files: { ...BOOKS, ...bulk() } });
  const tab = await app.connect();
  const thread = await tab.send(`/verify ${RENT}`);
  const { update } = await tab.waitFor((message) => message.update?.progress);
  expect(update).toMatchObject({ type: 'verifying', progress: { stage: 'files', total: 403 } });
  await tab.request('stop', { thread });
  expect(await tab.event('turn.ended')).toMatchObject({ status: 'interrupted' });
  expect(reportsIn(tab.events)).toEqual([]);

  await tab.send(`/verify ${RENT}`, { thread });
  expect((await tab.event('verified')).report).toMatchObject({
    claims: [{ verdict: 'verified' }],
    sources: { indexed: 403 },
  });
}, 120_000);

test('the CLI checks the answer of the latest thread, or of the one that is named', async () => {
  const cutOff = { text: 'The monthly rent', stopReason: 'max_tokens' };
  const model = await scriptedModel(inOrder(cutOff, ' is $4,200.', INVENTED));
  const { run, verify, cli, folder } = books({}, { model });
  const { thread } = (await run('Rent?')).result;
  await run('Deposit?');
  expect(await verify()).toMatchObject({ code: 1, claims: [{ text: INVENTED }] });
  expect((await run('/verify')).result).toMatchObject({
    status: 'complete',
    verify: { claims: [{ verdict: 'not_found' }] },
  });
  expect(await verify('--thread', thread)).toMatchObject({ code: 0, claims: [{ text: RENT }] });

  writeFileSync(join(folder, 'lease.md'), 'The monthly rent is $4,900.');
  expect((await cli('run', '/verify --changed', '--thread', thread)).stdout).toContain(`✗ ${RENT} (was ✓)`);
  expect((await cli('verify', '--thread', 'nope')).stderr).toContain('There is no thread nope');
});

test('a figure that only analyze holds is uncertain, with its query', async () => {
  const [sum, all] = ["SELECT sum(amount), count(*) FROM 'gl.csv'", "SELECT * FROM 'gl.csv'"];
  const model = await scriptedModel(steps(call('analyze', { sql: sum }), call('analyze', { sql: all }), 'Done.'));
  const ledger = 'invoice,vendor,amount\nINV-7001,Cedar Tools,1500.10\nINV-7002,Dune Glass,2250.20\n';
  const { run, verify } = books({ 'gl.csv': ledger }, { model });
  await run('Add it up');
  const { claims } = await verify(
    list(
      'The ledger comes to $3,750.30.',
      'The ledger comes to about $3,750.',
      'The ledger comes to $3,750.80.',
      'INV-7001 is for $2,250.20.',
      'INV-7001 is for $1,500.10.',
    ),
  );
  expect(claims.map(({ verdict, query }) => [verdict, query])).toEqual([
    ['uncertain', sum],
    ['uncertain', sum],
    ['not_found', undefined],
    ['not_found', undefined],
    ['verified', undefined],
  ]);
});

async function asPersona(name, respond, task = 'Write it up') {
  const model = await scriptedModel(respond);
  const project = books({}, { model });
  await project.run(`/persona ${name}`);
  return { model, ...project, ...(await project.run(task, '--continue', ...WHEEL)) };
}

test("Quill's answer is checked, and mended once", async () => {
  const { model, result, events } = await asPersona('quill', steps(list(ALDER, WRONG), list(ALDER, BIRCH)));
  expect(model.requests[1].said).toMatch(/✗ Invoice INV-1042[\s\S]*880\.25/);
  expect(model.requests[1].said).not.toContain('INV-1041');
  expect(result.text).toContain(BIRCH);
  expect(reportsIn(events).map(verdicts)).toEqual([
    ['verified', 'not_found'],
    ['verified', 'verified'],
  ]);
});

test('what Quill writes to a file is checked too, and a second failure is only shown', async () => {
  const write = (path) => call('write', { path, content: INVENTED });
  const { model, result, events } = await asPersona('quill', steps([write('memo.md'), write('copy.csv')], 'Done.'));
  expect(model.requests).toHaveLength(3);
  expect(model.requests[2].said).toContain('In memo.md');
  expect(result.status).toBe('complete');
  expect(reportsIn(events)).toMatchObject(Array(2).fill({ draft: 'memo.md', claims: [{ verdict: 'not_found' }] }));
});

test.each([
  ['quill', list(ALDER, `${INVENTED.slice(0, -1)} [UNSOURCED].`), 1],
  ['saffron', WRONG, 0],
])('%s is not sent back for %j', async (name, answer, reports) => {
  const { model, events } = await asPersona(name, () => answer);
  expect([model.requests.length, reportsIn(events).length]).toEqual([1, reports]);
});

test("in a goal, Quill's report is sent back once before the audit", async () => {
  const report = call('goal_report', { status: 'done', summary: 'Done.' });
  const { result, folder, model } = await asPersona(
    'quill',
    byRole({
      main: steps(call('write', { path: 'memo.md', content: WRONG }), report),
      auditor: call('verdict', { pass: true, findings: [] }),
    }),
    '/goal write the memo',
  );
  expect(result.goal).toMatchObject({ status: 'complete', turns: 2 });
  expect(model.requests[2].said).toContain('880.25');
  expect(readFileSync(join(folder, 'memo.md'), 'utf8')).toBe(WRONG);
});

test.each([
  ['is contradicted', citing(WRONG, 'invoices/1042.txt'), 'revised'],
  ['is only not found', citing('Nobody countersigned the delivery note.', 'invoices/1042.txt'), 'passed'],
])("a flock's cited claim that %s goes to checkers who pass everything", async (_, claim, verdict) => {
  const workers = ['Ash', 'Elm'].map((callsign, index) => ({
    callsign,
    role: 'reader',
    brief: 'Read.',
    phase: index + 1,
  }));
  const model = await scriptedModel(
    byRole({
      planner: call('plan', { workers }),
      helper: inOrder('Read.', list(claim, INVENTED), citing(BIRCH, 'invoices/1042.txt')),
      auditor: call('verdict', { pass: true, findings: [] }),
    }),
  );
  const { result } = await books({}, { model }).run('/flock check the invoices');
  expect(result.flock).toEqual({ verdict });
  const { opening } = model.requests.find(({ role }) => role === 'auditor');
  expect(opening).toContain('✓ 0 verified · ~ 0 uncertain · ✗ 1 not found');
  expect(opening).toContain(`✗ ${claim}`);
});

test('a goal that waits for an approval still goes on after /verify', async () => {
  const respond = byRole({
    main: steps(
      call('write', { path: 'a.txt', content: 'a' }),
      call('goal_report', { status: 'done', summary: 'Done.' }),
    ),
    auditor: call('verdict', { pass: true, findings: [] }),
  });
  const app = await servedApp({ files: BOOKS, respond });
  const { output } = await app.launch(['run', '/goal write a.txt', '--json']).done;
  const { thread } = JSON.parse(output.trim().split('\n').at(-1));
  await app.launch(['run', `/verify ${RENT}`]).done;
  const tab = await app.connect();
  await tab.request('watch', { thread, agent: 'main' });
  await tab.event('verified');
  const { approval } = await tab.event('approval.asked');
  await tab.request('answer', { thread, approval: approval.id, decision: 'once' });
  expect(await tab.event('turn.started', ({ turn }) => turn === 3)).toMatchObject({ forGoal: true });
  await tab.event('goal.status', ({ status }) => status === 'complete');
});
