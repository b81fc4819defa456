import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder } from '../support/folders.ts';
import { call, steps } from '../support/scripted-model.ts';
import { servedApp } from '../support/served-app.ts';
import { isAlive, PATIENTLY, showTerminal } from '../support/terminal.ts';

const hasVim = spawnSync('vim', ['--version']).status === 0;

async function shell(options = {}) {
  const app = await servedApp(options);
  const view = await showTerminal(app);
  await view.shows(/\$ ?$/);
  return { app, view };
}

async function pidOf(view) {
  view.type('echo pid=$$\r');
  await view.shows(/pid=\d+/);
  return Number(/pid=(\d+)/.exec(view.text())[1]);
}

test('a shell runs in the folder, with colour and Unicode, and is shared between tabs', async () => {
  const { app, view } = await shell();
  const other = await showTerminal(app);
  expect(other.id).toBe(view.id);
  other.type('printf \'\\e[31m%s\\e[0m\\n\' "é😀漢 $(basename $PWD)"\r');
  await view.shows(/^é😀漢 project$/m);
  expect(view.term.serialize()).toContain('\x1b[31mé😀漢');
  await view.tab.request('terminal.resize', { id: view.id, size: { cols: 61, rows: 17 } });
  view.type('stty size\r');
  await other.shows(/^17 61$/m);
  expect(other.term.cols).toBe(61);
});

test('tabs that arrive together get one shell; more can be opened, and closing one ends it', async () => {
  const app = await servedApp();
  const [first, ...others] = await Promise.all([1, 2, 3].map(() => showTerminal(app)));
  expect(others.map(({ id }) => id)).toEqual([first.id, first.id]);
  const { id } = await first.tab.request('terminal.open', { folder: app.folder });
  const second = await showTerminal(app, id);
  const pid = await pidOf(first);
  await second.tab.request('terminal.close', { id: first.id });
  await expect.poll(() => isAlive(pid), PATIENTLY).toBe(false);
  expect(await first.tab.request('terminal.list', { folder: app.folder })).toMatchObject([{ id, title: 'bash' }]);
  second.type('exit\r');
  await first.tab.waitFor((message) => message.terminals?.length === 0);
});

test('the screen and scrollback come back after a reload', async () => {
  const { app, view } = await shell();
  view.type('seq 3000\r');
  await view.shows(/3000\n\$ ?$/);
  view.tab.close();
  const reloaded = await showTerminal(app);
  await reloaded.shows(/3000\n\$ ?$/);
  expect(reloaded.term.serialize()).toBe(view.term.serialize());
});

test.runIf(hasVim)('vim is still running and drawn after a reload', async () => {
  const { app, view } = await shell({ files: { 'note.txt': 'first line\n' } });
  view.type('vim -u NONE -N note.txt\r');
  await view.shows(/^first line\n~/);
  view.type('osecond');
  await view.shows(/^second/m);
  view.tab.close();
  const reloaded = await showTerminal(app);
  await reloaded.shows(/^first line\nsecond\n~/);
  expect(reloaded.term.buffer.active.type).toBe('alternate');
  reloaded.type(' line\x1b:wq\r');
  await reloaded.shows(/\$ vim -u NONE/);
  expect(readFileSync(join(app.folder, 'note.txt'), 'utf8')).toBe('first line\nsecond line\n');
});

test('`yes` is paced by the tab, and Ctrl-C lands', async () => {
  const { view } = await shell();
  view.type('yes\r');
  await expect.poll(() => view.received, PATIENTLY).toBeGreaterThan(2_000_000);
  const before = view.received;
  view.type('\x03');
  await view.shows(/\n\$ ?$/);
  expect(view.received - before).toBeLessThan(3_000_000);
});

test('a frozen tab holds nothing up, is not flooded, and is redrawn when it thaws', async () => {
  const { app, view } = await shell();
  view.frozen = true;
  view.type('seq 2000000; touch finished\r');
  await expect.poll(() => readdirSync(app.folder), PATIENTLY).toContain('finished');
  expect(view.received).toBeLessThan(3_000_000);
  view.thaw();
  await view.shows(/1999999\n2000000\n\$ ?$/);
});

test('a program gets one answer to a query, with no tab or with several', async () => {
  const { app, view } = await shell();
  await showTerminal(app);
  view.type(`clear; printf '\\e[6n'; read -rsdR at; echo "at \${at#*[}"\r`);
  await view.shows(/^at 1;1\n\$ ?$/m);
});

test("a shell has the user's environment, without the token or a stored key", async () => {
  const env = { ANTHROPIC_API_KEY: undefined, MINE: 'kept', TMUX: 'outer' };
  const app = await servedApp({ env, model: { key: 'sk-entered-in-the-page' } });
  await (await app.connect()).request('connect', { key: 'sk-entered-in-the-page' });
  const view = await showTerminal(app);
  view.type('env; echo END$?\r');
  await view.shows('END0');
  expect(view.text()).toMatch(/^MINE=kept$/m);
  expect(view.text()).not.toMatch(new RegExp(`sk-entered|${app.token}|TMUX|NODE_CHANNEL`));
});

test.runIf(process.platform === 'linux')("the agent's commands do not inherit a shell's pty", async () => {
  const { view } = await shell({ respond: steps(call('bash', { command: 'ls -l /proc/self/fd' }), 'Done.') });
  await view.tab.send('look', { options: { mode: 'take-the-wheel' } });
  const { text } = await view.tab.event('tool.result');
  expect(text).toContain('/dev/null');
  expect(text).not.toContain('ptmx');
});

test.each(['SIGTERM', 'SIGKILL'])('shells end when the server gets %s', async (signal) => {
  const { app, view } = await shell();
  const pid = await pidOf(view);
  await app.stop(signal);
  await expect.poll(() => isAlive(pid), PATIENTLY).toBe(false);
});

test('a shell that cannot start stays, to show why', async () => {
  const view = await showTerminal(await servedApp({ env: { SHELL: '/no/such/shell' } }));
  await view.shows(/No such file/);
});

test('without node-pty the rest works, and the terminal says what to install', async () => {
  const install = tempFolder();
  for (const part of ['bin', 'dist', 'package.json']) cpSync(part, join(install, part), { recursive: true });
  mkdirSync(join(install, 'node_modules'));
  for (const name of readdirSync('node_modules').filter((name) => name !== 'node-pty')) {
    symlinkSync(resolve('node_modules', name), join(install, 'node_modules', name));
  }
  const app = await servedApp({ bin: join(install, 'bin/rookery.js') });
  const tab = await app.connect();
  await expect(tab.request('terminal.list', { folder: app.folder })).rejects.toThrow(/needs node-pty.*Install /);
  await tab.send('hello');
  expect(await tab.event('turn.ended')).toMatchObject({ status: 'complete' });
});
