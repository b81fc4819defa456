import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { BIN, project } from '../support/cli.ts';
import { byRole, call, scriptedModel } from '../support/scripted-model.ts';

test('a disk that takes no more is a clear error, and the goal resumes whole', async () => {
  const model = await scriptedModel(({ index }) => call('read', { path: 'big', offset: index + 1 }));
  const { run, folder, home, env } = project({ model, files: { big: 'Some text to store.\n'.repeat(1500) } });
  // Past this size every write fails, as on a full disk, with no need for a file system of its own.
  const limited = `trap '' XFSZ; ulimit -f 700; exec "$@"`;
  const child = spawn('bash', ['-c', limited, 'bash', process.execPath, BIN, 'run', '/goal fill', '--json'], {
    cwd: folder,
    env,
  });
  const [stdout, [code]] = await Promise.all([text(child.stdout), once(child, 'close')]);
  const lines = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

  expect(lines.pop()).toMatchObject({ status: 'error', text: expect.stringMatching(/disk .* is full/) });
  expect(code).toBe(1);
  const db = new Sqlite(join(home, 'rookery.db'));
  expect(db.pragma('integrity_check', { simple: true })).toBe('ok');
  db.close();

  expect((await run('/goal status')).result.goal.status).not.toBe('running');
  model.respond = byRole({
    main: call('goal_report', { status: 'done', summary: '.' }),
    auditor: call('verdict', { pass: true, findings: [] }),
  });
  expect((await run('/goal resume')).result.goal).toEqual({ objective: 'fill', status: 'complete', turns: 2 });
  expect(JSON.parse((await run('/export json')).result.text).events.slice(0, lines.length)).toEqual(lines);
});
