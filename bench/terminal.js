// The terminal in a real browser: `cat` against a bare page, Ctrl-C during a flood, and key to echo.
// `node bench/terminal.js [MEGABYTES]`
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { startApp } from '../tests/support/app/index.js';
import { launchBrowser, openPage } from './support/browser.js';
import { addWhenDrawn, echoTimes, showLatency } from './support/drawn.js';
import { childrenOf, hasProc, megabytes, show } from './support/figures.js';

const MEGABYTES = Number(process.argv[2] ?? 100);
const BARE = fileURLToPath(new URL('support/bare-terminal.js', import.meta.url));
const PATIENCE_MS = 180_000;

const LOGS = {
  plain: (line) => `2027-01-03 12:00:${line % 60} INFO request ${line} served in ${line % 97} ms\n`,
  coloured: (line) =>
    `\x1b[2m12:00:${line % 60}\x1b[0m \x1b[32mINFO\x1b[0m request ${line} served in ${line % 97} ms\n`,
};

const shows = (page, text) =>
  page.waitForFunction((wanted) => document.querySelector('.xterm-rows')?.textContent.includes(wanted), text, {
    timeout: PATIENCE_MS,
    polling: 20,
  });

async function openTerminal(url) {
  const page = await openPage(browser, url);
  await shows(page, '$');
  await page.focus('.xterm-helper-textarea');
  return page;
}

let marks = 0;

/** The milliseconds from Enter until the command's end is on screen. */
async function run(page, command) {
  await page.keyboard.insertText(`${command}; echo end-$((${++marks}))-`);
  const start = performance.now();
  await page.keyboard.press('Enter');
  await shows(page, `end-${marks}-`);
  return performance.now() - start;
}

async function rateOf(url, file) {
  const page = await openTerminal(url);
  const ms = await run(page, `cat ${file}`);
  await run(page, 'clear');
  await page.close();
  return MEGABYTES / (ms / 1000);
}

async function measureCat() {
  const page = await openTerminal(app.url);
  await run(page, 'stty size');
  const [, rows, cols] = /(\d+) (\d+)\s*end/.exec(await page.innerText('.xterm-rows'));
  await page.close();
  const bare = spawn(process.execPath, [BARE, cols, rows], { cwd: app.folder, env: app.env });
  try {
    const bareUrl = String(await once(bare.stdout, 'data')).trim();
    for (const [kind, lineOf] of Object.entries(LOGS)) {
      const sample = Array.from({ length: 20_000 }, (_, line) => lineOf(line)).join('');
      writeFileSync(join(app.folder, 'big.log'), Buffer.alloc(MEGABYTES * 1e6, sample));
      const [ours, theirs] = [await rateOf(app.url, 'big.log'), await rateOf(bareUrl, 'big.log')];
      show(`cat of ${MEGABYTES} MB, ${kind}`, ours, 'MB/s');
      show(`the same in a bare page (ratio ${(ours / theirs).toFixed(2)})`, theirs, 'MB/s');
    }
  } finally {
    bare.kill();
  }
}

async function measureInterrupt(page) {
  await page.keyboard.type('yes\n');
  await sleep(5000);
  const start = performance.now();
  await page.keyboard.press('Control+c');
  await shows(page, '$');
  show('Ctrl-C to prompt, after 5 s of yes', performance.now() - start, 'ms');
}

const app = await startApp();
const browser = await launchBrowser();
try {
  await measureCat();
  const quiet = await openTerminal(app.url);
  await measureInterrupt(quiet);
  if (hasProc) {
    show('peak memory of the server', megabytes(app.server.pid, 'VmHWM'), 'MB');
    show('peak memory of the pty host', megabytes(childrenOf(app.server.pid)[0], 'VmHWM'), 'MB');
  }
  await run(quiet, 'clear');
  await addWhenDrawn(quiet);
  showLatency('key to echo, idle', await echoTimes(quiet, '.xterm-rows'));
} finally {
  await browser.close();
  await app.close();
}
