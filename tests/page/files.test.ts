import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pdf, xlsx } from '../support/documents.js';
import { writeFiles } from '../support/files.js';
import { servedApp } from '../support/served-app.ts';

async function opened(files) {
  const app = await servedApp({ files });
  const tab = await app.connect();
  const { folder } = app;
  return {
    app,
    view: (path, from = 1) => tab.request('file.view', { folder, path, from }),
    complete: async (query) => (await tab.request('files.complete', { folder, query })).paths,
  };
}

test('file names are ranked, and ignored files are left out', async () => {
  const names = ['ledger/a.txt', 'old-ledger.csv', 'books/Ledger.csv', 'long/edge/r.txt', 'build/ledger.js', 'x.md'];
  const { complete } = await opened({ ...Object.fromEntries(names.map((name) => [name, ''])), '.gitignore': 'build' });
  expect(await complete('ledger')).toEqual(['books/Ledger.csv', 'old-ledger.csv', 'ledger/a.txt', 'long/edge/r.txt']);
  expect(await complete('nothing like it')).toEqual([]);
});

test('the viewer pages through text, and heads pages and sheets', async () => {
  const { view } = await opened({
    'long.txt': Array.from({ length: 1000 }, (_, index) => `line ${index + 1}\r\n`).join(''),
    'a.pdf': pdf([['one'], ['two']]),
    'b.xlsx': xlsx({ March: [['rent', 5]] }),
    'latin.csv': Buffer.from('caf\xe9;\x80', 'latin1'),
  });
  expect(await view('long.txt', 999)).toMatchObject({ firstLine: 999, lines: ['line 999', 'line 1000'] });
  expect((await view('long.txt', 5000)).lines.at(-1)).toBe('line 1000');
  expect(await view('a.pdf')).toMatchObject({ lines: ['one', 'two'], headings: { 1: 'page 1', 2: 'page 2' } });
  expect((await view('b.xlsx')).headings[1]).toContain('March');
  expect((await view('latin.csv')).lines).toEqual(['café;€']);
});

test('a bare name opens the one file that has it', async () => {
  const { view } = await opened({ 'in/only.md': 'x', 'a/twice.md': '', 'b/twice.md': '' });
  expect((await view('only.md')).path).toBe('in/only.md');
  await expect(view('twice.md')).rejects.toThrow('a/twice.md, b/twice.md');
});

test('the viewer says why it cannot show a file, and keeps secrets', async () => {
  const { app, view } = await opened({ 'a.bin': Buffer.from([0, 1]), 'sub/x': '' });
  writeFiles(app.userHome, { '.ssh/id': 'private' });
  symlinkSync(join(app.userHome, '.ssh/id'), join(app.folder, 'link.txt'));
  writeFiles(app.folder, { 'notes.txt': `key ${app.env.ANTHROPIC_API_KEY}` });
  await expect(view('gone.md')).rejects.toThrow('no such file');
  await expect(view('a.bin')).rejects.toThrow('binary');
  await expect(view('sub')).rejects.toThrow('directory');
  for (const path of ['~/.ssh/id', 'link.txt']) await expect(view(path)).rejects.toThrow('credential store');
  expect((await view('notes.txt')).lines).toEqual(['key [redacted]']);
});
