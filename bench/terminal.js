// The terminal in a real browser: `cat` against a bare page, Ctrl-C during a flood, and key to echo.
// `node bench/terminal.js [MEGABYTES]`
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { startApp } from '../tests/support/app/index.js';
import { launchBrowser } from './support/browser.js';
import { CROWD, gatherCrowd } from './support/crowd.js';
import { childrenOf, hasProc, median, megabytes, percentile, show } from './support/figures.js';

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
  const page = await browser.newPage({ viewport: { width: 1400, height: 860 } });
  await page.goto(url);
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

/** From the key's own event to the frame that draws its character. */
async function measureEcho(page, label) {
  await run(page, 'clear');
  await page.evaluate(() => {
    const rows = document.querySelector('.xterm-rows');
    const typed = [];
    window.echoes = [];
    document.addEventListener('keydown', ({ timeStamp }) => typed.push(timeStamp), { capture: true });
    new MutationObserver(() => {
      const drawn = Math.min(rows.textContent.split('z').length - 1, typed.length);
      while (window.echoes.length < drawn) window.echoes.push(performance.now() - typed[window.echoes.length]);
    }).observe(rows, { childList: true, subtree: true });
  });
  await page.keyboard.type('z'.repeat(100), { delay: 53 });
  await page.waitForFunction(() => window.echoes.length >= 100);
  const echoes = await page.evaluate(() => window.echoes);
  await page.keyboard.press('Control+u');
  show(`key to echo, ${label}, median`, median(echoes), 'ms');
  show('the same, p95', percentile(echoes, 0.95), 'ms');
}

const app = await startApp(CROWD);
const browser = await launchBrowser();
try {
  await measureCat();
  const quiet = await openTerminal(app.url);
  await measureInterrupt(quiet);
  if (hasProc) {
    show('peak memory of the server', megabytes(app.server.pid, 'VmHWM'), 'MB');
    show('peak memory of the pty host', megabytes(childrenOf(app.server.pid)[0], 'VmHWM'), 'MB');
  }
  await measureEcho(quiet, 'idle');
  await quiet.close();

  const { thread } = await gatherCrowd(app);
  await measureEcho(await openTerminal(app.url.replace('#', `?thread=${thread}#`)), 'under 48 helpers and 20 sockets');
} finally {
  await browser.close();
  await app.close();
}
