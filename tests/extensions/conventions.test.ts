import { readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project, WHEEL } from '../support/cli.ts';
import { writeFiles } from '../support/folders.ts';
import { byRole, call, inOrder, scriptedModel, steps } from '../support/scripted-model.ts';

const prefixOf = ({ body }) => JSON.stringify([body.system, body.tools]);

test("instructions come from Rookery's home, then from the repository's root down to the folder", async () => {
  const model = await scriptedModel(() => 'ok');
  const files = {
    'AGENTS.md': 'ABOVE-THE-REPOSITORY',
    'repo/.git/HEAD': '',
    'repo/CLAUDE.md': '\ufeffROOT-RULE\r\nSee @docs/style.md',
    'repo/docs/style.md': 'IMPORTED-RULE',
    'repo/app/AGENTS.md': 'APP-RULE',
    'repo/app/CLAUDE.md': 'SHADOWED',
  };
  const { folder, home, start } = project({ model, files });
  writeFiles(home, { 'AGENTS.md': 'HOME-RULE' });
  await start(['run', 'hello'], { cwd: join(folder, 'repo/app') }).done;
  expect(model.requests[0].text).toMatch(/HOME-RULE.*ROOT-RULE.*IMPORTED-RULE.*APP-RULE/s);
  expect(model.requests[0].text).not.toMatch(/ABOVE-THE|SHADOWED/);
});

test('instructions are sent once, and a change to them is appended with the prefix untouched', async () => {
  const model = await scriptedModel(() => 'ok');
  const { folder, run } = project({ model, files: { 'AGENTS.md': 'FIRST-RULE' } });
  await run('one');
  await run('two', '--continue');
  writeFiles(folder, { 'AGENTS.md': 'SECOND-RULE' });
  await run('three', '--continue');
  rmSync(join(folder, 'AGENTS.md'));
  await run('four', '--continue');
  const said = model.requests.map((request) => request.said.match(/\w+-RULE|no longer apply/g));
  expect(said).toEqual([['FIRST-RULE'], null, ['SECOND-RULE'], ['no longer apply']]);
  expect(new Set(model.requests.map(prefixOf)).size).toBe(1);
});

test('a helper that can write is given the instructions too', async () => {
  const main = steps(call('task', { kind: 'general', description: 'work', prompt: 'work' }), 'done');
  const model = await scriptedModel(byRole({ main, helper: 'done' }));
  await project({ model, files: { 'AGENTS.md': 'THE-RULE' } }).run('go', ...WHEEL);
  expect(model.requests.find(({ role }) => role === 'helper').text).toContain('THE-RULE');
});

test('a link in the folder cannot bring a secret into the prompt', async () => {
  const model = await scriptedModel(() => 'ok');
  const { folder, env, run } = project({ model, files: { '.env': 'PLANTED', '.agents/skills/a/other': '' } });
  writeFiles(env.HOME, { '.ssh/notes.md': 'PLANTED' });
  symlinkSync('.env', join(folder, 'AGENTS.md'));
  symlinkSync(join(env.HOME, '.ssh/notes.md'), join(folder, 'CLAUDE.md'));
  symlinkSync(join(env.HOME, '.ssh/notes.md'), join(folder, '.agents/skills/a/SKILL.md'));
  await run('hello');
  expect(JSON.stringify(model.requests[0].body)).not.toContain('PLANTED');
});

test('a link out of the folder brings in only a file that was written for agents', async () => {
  const model = await scriptedModel(() => 'ok');
  const { folder, env, run } = project({ model, files: { '.agents/skills/a/x': '', '.agents/skills/b/x': '' } });
  writeFiles(env.HOME, { 'diary.md': 'PRIVATE', 'dotfiles/SKILL.md': 'SHARED-SKILL' });
  symlinkSync(join(env.HOME, 'diary.md'), join(folder, 'AGENTS.md'));
  symlinkSync(join(env.HOME, 'diary.md'), join(folder, '.agents/skills/a/SKILL.md'));
  symlinkSync(join(env.HOME, 'dotfiles/SKILL.md'), join(folder, '.agents/skills/b/SKILL.md'));
  await run('hello');
  expect(model.requests[0].text).toMatch(/leads out of the folder.*SHARED-SKILL/s);
  expect(model.requests[0].text).not.toContain('PRIVATE');
});

test('/init has the agent draft AGENTS.md', async () => {
  const model = await scriptedModel(steps(call('write', { path: 'AGENTS.md', content: 'Run make.\n' }), 'Drafted.'));
  const { folder, run } = project({ model });
  const { result } = await run('/init mention the Makefile', ...WHEEL);
  expect(result).toMatchObject({ status: 'complete', text: 'Drafted.' });
  expect(model.requests[0].opening).toMatch(/Draft AGENTS\.md.*mention the Makefile/s);
  expect(readFileSync(join(folder, 'AGENTS.md'), 'utf8')).toBe('Run make.\n');
});

function withSkills(model) {
  const files = {
    '.agents/skills/release/SKILL.md': '---\nname: release\ndescription: Use when: shipping\n---\nTAG $ARGUMENTS NOW',
    '.claude/skills/help/SKILL.md':
      '---\r\ndescription: "By hand"\r\ndisable-model-invocation: True # by hand\r\n---\r\nMANUAL',
  };
  const made = project({ model, files });
  writeFiles(made.env.HOME, {
    '.claude/skills/ledger/SKILL.md': '---\ndescription: >\n  Reconciles\n  ledgers\n---\nLEDGER-BODY',
    '.claude/skills/ledger/notes/codes.md': 'ACCOUNT-CODES',
    '.agents/skills/release/SKILL.md': '---\ndescription: SHADOWED\n---\n',
    'private.txt': 'PLANTED',
  });
  return made;
}

test('skills are listed by description, and loaded when used', async () => {
  const files = [undefined, 'notes/codes.md', '../../../private.txt'];
  const model = await scriptedModel(
    steps(
      files.map((file) => call('skill', { name: 'ledger', file })),
      'done',
    ),
  );
  await withSkills(model).run('reconcile');
  const [first, second] = model.requests;
  expect(first.text).toContain('- ledger: Reconciles ledgers\n- release: Use when: shipping\n');
  expect(first.text).not.toMatch(/LEDGER-BODY|SHADOWED|By hand/);
  const texts = [/LEDGER-BODY/, /^ACCOUNT-CODES$/, /not one of the skill's own/].map((text) =>
    expect.stringMatching(text),
  );
  expect(second.results.map(({ text }) => text)).toEqual(texts);
});

test('skills are commands, and cannot take the name of a built-in one', async () => {
  const model = await scriptedModel(() => 'ok');
  const { run } = withSkills(model);
  expect((await run('/help')).result.text).toMatch(/\/skill:help +Skill: By hand\n\/ledger +Skill: Reconciles/);
  await run('/release v2 $&');
  await run('/skill:help');
  expect(model.requests.map(({ opening }) => /TAG .* NOW|MANUAL/.exec(opening)[0])).toEqual([
    'TAG v2 $& NOW',
    'MANUAL',
  ]);
});

test('without skills or servers, their tools are not offered', async () => {
  const model = await scriptedModel(() => 'ok');
  await project({ model }).run('hello');
  expect(model.requests[0].tools.filter((name) => /skill|mcp/.test(name))).toEqual([]);
});

test('/persona lists, sets and clears personas, the user’s own among them', async () => {
  const model = await scriptedModel(inOrder({ thinking: 'hm', text: 'ok' }));
  const { home, run } = project({ model });
  writeFiles(home, { 'personas/Terse.md': '---\ndescription: Few words\n---\nUSE-FEW-WORDS' });
  expect((await run('/persona')).result.text).toMatch(/quill +Writes.*saffron +Reads.*terse +Few words/s);
  expect((await run('/persona nobody')).result).toMatchObject({
    status: 'error',
    text: expect.stringMatching(/one of: quill/),
  });
  for (const name of ['Saffron', 'terse', 'off']) {
    await run(`/persona ${name}`);
    await run('hello', '--continue');
  }
  const marks = model.requests.map(({ system }) => system.match(/Next action|USE-FEW-WORDS/g));
  expect(marks).toEqual([['Next action'], ['USE-FEW-WORDS'], null]);
});
