import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project } from '../support/cli.ts';
import { scriptedModel, startModel } from '../support/scripted-model.ts';

const model = (options = {}) => scriptedModel(() => 'unused', options);

test('a working set-up passes, with no billed request', async () => {
  const scripted = await model({ key: 'sk-the-right-key' });
  const { code, stdout } = await project({ model: scripted }).cli('doctor');
  expect(stdout.match(/(?<=^✓ )\w+/gm)).toEqual(
    expect.arrayContaining(['key', 'endpoint', 'git', 'terminal', 'search', 'database']),
  );
  expect({ code, requests: scripted.requests }).toEqual({ code: 0, requests: [] });
});

test.each([
  ['no key', { env: { ANTHROPIC_API_KEY: '' } }, /✗ key +There is none\. Set ANTHROPIC_API_KEY/],
  [
    'a wrong key',
    { env: { ANTHROPIC_API_KEY: 'sk-not-the-right-key' } },
    /✗ key +The key in the environment was refused/,
  ],
  ['an unlisted model', { settings: { model: 'claude-none' } }, /✗ endpoint +The model claude-none is not available/],
  ['a wrong setting', { settings: { effort: 3 } }, /✗ settings .*settings\.json is not valid\. effort/],
])('%s is named, with its remedy', async (_, setUp, finding) => {
  const { code, stdout } = await project({ model: await model({ key: 'sk-the-right-key' }), ...setUp }).cli('doctor');
  expect(stdout).toMatch(finding);
  expect(stdout).not.toContain('right-key');
  expect(code).toBe(1);
});

test('an endpoint that is down and a damaged database are both reported', async () => {
  const stopped = await startModel({ respond: () => 'unused' });
  await stopped.close();
  const { cli, home } = project({ model: stopped });
  writeFileSync(join(home, 'rookery.db'), 'This is no database. '.repeat(100));
  const { code, stdout } = await cli('doctor');
  expect(stdout).toMatch(/✗ endpoint .*that the server is running[\s\S]*✗ database .*is damaged.*Move it aside/);
  expect(code).toBe(1);
});

test('a missing git or shell limits Rookery without breaking it', async () => {
  const env = { PATH: '/nowhere', SHELL: '/no/such/shell' };
  const { code, stdout } = await project({ model: await model(), env }).cli('doctor');
  expect(stdout).toMatch(/! git .*Install git[\s\S]*! terminal .*Set SHELL/);
  expect(code).toBe(0);
});
