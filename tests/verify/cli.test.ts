import { execFileSync } from 'node:child_process';
import { readdirSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { docx, paragraph } from '../support/documents.js';
import { tempFolder } from '../support/folders.ts';
import { ALDER, BIRCH, BOOKS, books, INVENTED, invoice, list, RENT, verdicts } from './support.ts';

test('a draft gets a verdict, a line and evidence for each claim, with no key, and nothing is put in the folder', async () => {
  const { verify, folder } = books();
  const draft = join(tempFolder({ 'draft.md': `# March\n\n${list(ALDER, BIRCH.replace('880', '808'))}` }), 'draft.md');
  expect(await verify('--file', draft)).toMatchObject({
    code: 1,
    claims: [
      {
        text: ALDER,
        line: 3,
        verdict: 'verified',
        evidence: expect.arrayContaining([
          expect.objectContaining({ path: 'invoices/1041.txt', line: 4, quote: 'Total due: $1,234.50' }),
        ]),
      },
      { line: 4, verdict: 'not_found', reason: expect.stringContaining('880.25') },
    ],
    sources: { indexed: 3, unread: [] },
  });
  expect(readdirSync(folder)).toEqual(['invoices', 'lease.md']);
});

test('a text comes as words, as a list or from stdin, and the report cannot steer a terminal', async () => {
  const { cli, start } = books({ 'lease.md': `${RENT.slice(0, -1)}\x1b[2J.\n` });
  const { code, stdout } = await cli('verify', ...ALDER.split(' '));
  expect(code).toBe(0);
  expect(stdout).toMatch(/^✓ 1 verified · ~ 0 uncertain · ✗ 0 not found\n\n✓ Invoice INV-1041/);
  expect((await cli('verify', list(ALDER, BIRCH))).stdout).toContain('✓ 2 verified');
  const piped = await start(['verify', '-'], { input: RENT }).done;
  expect(piped.stdout).toContain('lease.md, line 1');
  expect(piped.stdout).not.toContain('\x1b');
});

test('a Word file or a table is a draft too', async () => {
  const { verify } = books({
    'memo.docx': docx(paragraph('Findings') + paragraph(ALDER) + paragraph(INVENTED)),
    'summary.csv': 'Invoice;Vendor;Total\nINV-1041;Alder Paper;1234.50\nINV-1042;Birch Freight;808.25\n',
    '.ignore': 'memo.docx\nsummary.csv\n',
  });
  for (const draft of ['memo.docx', 'summary.csv']) {
    expect((await verify('--file', draft)).claims).toMatchObject([
      { line: 2, verdict: 'verified' },
      { line: 3, verdict: 'not_found' },
    ]);
  }
});

test.each([
  [[], 'no answer to verify yet'],
  [[' '], 'is empty'],
  [['--changed'], 'no earlier run'],
  [['--file', 'missing.md'], 'missing.md: no such file'],
  [['--file', 'invoices'], 'it is a directory'],
  [['--file', 'a.bin'], 'binary'],
  [['--file', '.env'], 'stays closed'],
  [['--file', 'lease.md', RENT], 'not both'],
  [['--file', 'many.md'], 'over 5,000 claims'],
  [['--file', 'long.md'], 'over 1,000,000 characters'],
  [['--quick'], '--quick'],
])('verify %j is wrong usage', async (args, message) => {
  const files = {
    'a.bin': 'a\0b',
    '.env': RENT,
    'many.md': list(RENT).repeat(5001),
    'long.md': 'word '.repeat(200_002),
  };
  expect(await books(files).cli('verify', ...args)).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});

test('--changed checks again only what changed in content, regressions first, and moves the baseline on', async () => {
  const { verify, folder, cli } = books({ 'draft.md': list(RENT.replace('4,200', '4,500'), ALDER, BIRCH) });
  const write = (path, text) => writeFileSync(join(folder, path), text);
  expect(verdicts(await verify('--file', 'draft.md'))).toEqual(['not_found', 'verified', 'verified']);

  for (const [path, text] of Object.entries(BOOKS)) write(path, text);
  expect(await verify('--changed')).toMatchObject({ code: 0, claims: [], changed: { paths: [], unaffected: 3 } });

  write('lease.md', RENT.replace('4,200', '4,500'));
  write('invoices/1042.txt', invoice(1042, 'Birch Freight', '990.25'));
  expect(await verify('--since-last')).toMatchObject({
    code: 1,
    claims: [
      { text: BIRCH, line: 3, verdict: 'not_found', previous: 'verified' },
      { line: 1, verdict: 'verified', previous: 'not_found' },
    ],
    changed: { paths: ['invoices/1042.txt', 'lease.md'], unaffected: 1 },
  });
  expect((await verify('--changed', '--file', 'draft.md')).claims).toEqual([]);
  expect(await cli('verify', '--changed', '--file', 'lease.md')).toMatchObject({ code: 2 });

  write('draft.md', list(INVENTED));
  expect((await cli('verify', '--changed')).stdout).toContain('draft.md has changed too');
});

test('a source that goes away is a regression, and the claim comes up again when it is back', async () => {
  const { verify, folder } = books({ 'draft.md': list(ALDER, RENT) });
  await verify('--file', 'draft.md');
  rmSync(join(folder, 'lease.md'));
  expect((await verify('--changed')).claims).toMatchObject([
    { text: RENT, verdict: 'not_found', previous: 'verified' },
  ]);
  writeFileSync(join(folder, 'lease.md'), RENT);
  expect((await verify('--changed')).claims).toMatchObject([{ verdict: 'verified', previous: 'not_found' }]);
});

test('each folder has its own baseline', async () => {
  const { verify, start } = books();
  await verify(RENT);
  expect((await start(['verify', '--changed'], { cwd: tempFolder(BOOKS) }).done).code).toBe(2);
});

test('an edit that keeps the size and the time stamp gives no stale tick', async () => {
  const { verify, folder } = books();
  const path = join(folder, 'invoices/1041.txt');
  utimesSync(path, 1e9, 1e9);
  const before = statSync(path);
  expect(verdicts(await verify(ALDER))).toEqual(['verified']);
  writeFileSync(path, invoice(1041, 'Alder Paper', '1,243.50'));
  utimesSync(path, 1e9, 1e9);
  expect(statSync(path)).toMatchObject({ size: before.size, mtimeMs: before.mtimeMs, ino: before.ino });
  expect(verdicts(await verify('--changed'))).toEqual(['not_found']);
});

test('a named pipe is refused as a draft or a citation, not waited for', async () => {
  const { verify, cli, folder } = books();
  execFileSync('mkfifo', [join(folder, 'pipe.md')]);
  expect((await cli('verify', '--file', 'pipe.md')).stderr).toContain('named pipe');
  expect((await verify('The monthly rent is $4,200 (pipe.md).')).claims[0].reason).toContain('named pipe');
});
