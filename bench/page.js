// The page in a real browser: its first load, opening long threads, and latency under a crowd of helpers.
// `node bench/page.js [load] [open] [crowd]`
import { startApp } from '../tests/support/app/index.js';
import { launchBrowser, openPage } from './support/browser.js';
import { crowd, gatherCrowd } from './support/crowd.js';
import { addWhenDrawn, echoTimes, showLatency } from './support/drawn.js';
import { median, show } from './support/figures.js';
import { CONVERSATION, storeThreads } from './support/long-threads.js';

const SIZES = [100, 10_000, 100_000];
const OPENINGS = 15;
const STREAM_MS = 8000;
const COMPOSER = 'textarea[aria-label=Message]';
const TERMINAL = '.xterm-rows';

const scriptKilobytes = (page) =>
  page.evaluate(() => {
    const scripts = performance.getEntriesByType('resource').filter(({ name }) => name.endsWith('.js'));
    const [html] = performance.getEntriesByType('navigation');
    return [html, ...scripts].reduce((bytes, { encodedBodySize }) => bytes + encodedBodySize, 0) / 1000;
  });

async function load(app) {
  const page = await openPage(browser, app.url);
  await page.locator(TERMINAL).getByText('$').waitFor();
  show('compressed script and HTML, with chat and terminal ready', await scriptKilobytes(page), 'kB');
}

/** From a click in the sidebar to the frame that draws the thread's last answer. */
const openingMs = (page, title, lastWords) =>
  page.evaluate(
    ([title, lastWords]) =>
      new Promise((resolve) => {
        const link = [...document.querySelectorAll('nav a')].find(({ textContent }) => textContent.startsWith(title));
        const main = document.querySelector('main');
        const start = performance.timeOrigin + performance.now();
        const observer = new MutationObserver(() => {
          if (!main.textContent.includes(lastWords)) return;
          observer.disconnect();
          window.whenDrawn((now) => resolve(now - start));
        });
        observer.observe(main, { childList: true, subtree: true });
        link.click();
      }),
    [title, lastWords],
  );

async function open(app) {
  await app.stop();
  const { lastWords } = await storeThreads(app, SIZES);
  await app.start();
  const page = await openPage(browser, app.url);
  await page.getByText(`${SIZES[0]} events`).waitFor();
  await addWhenDrawn(page);
  const times = SIZES.map(() => []);
  for (let round = 0; round < OPENINGS; round++) {
    for (const [index, size] of SIZES.entries()) {
      times[index].push(await openingMs(page, `${size} events`, lastWords));
      await page.keyboard.press('Alt+n');
      await page.getByText('What shall we work on?').waitFor();
    }
  }
  const medians = times.map(median);
  for (const [index, ms] of medians.entries()) {
    show(`open a thread of ${SIZES[index]} events (ratio ${(ms / medians[0]).toFixed(2)})`, ms, 'ms');
  }
}

/** When the model sent each numbered word. */
const sentAt = new Map();

function noteSent({ text }) {
  if (text) sentAt.set(text.trim(), performance.timeOrigin + performance.now());
}

/** From the model's write to the frame that draws that word, in the transcript of a helper that is open. */
async function tokenTimes(page) {
  await page.locator('[data-helper=running] button').last().click();
  await page.locator('[role=log] [role=log]').scrollIntoViewIfNeeded();
  const drawn = await page.locator('[role=log] [role=log]').evaluate(
    (log, streamMs) =>
      new Promise((resolve) => {
        const drawnAt = [];
        const lastMessage = () => [...log.querySelectorAll('.markdown')].slice(-2);
        const words = () => lastMessage().flatMap(({ textContent }) => textContent.match(/w\d+/g) ?? []);
        let seen;
        const observer = new MutationObserver(() => {
          const fresh = seen ? words().filter((word) => !seen.has(word)) : [];
          seen ??= words().length > 0 ? new Set(words()) : undefined;
          for (const word of fresh) seen.add(word);
          window.whenDrawn((now) => drawnAt.push(...fresh.map((word) => [word, now])));
        });
        observer.observe(log, { childList: true, subtree: true, characterData: true });
        setTimeout(() => resolve(observer.disconnect() ?? drawnAt), streamMs);
      }),
    STREAM_MS,
  );
  return drawn.map(([word, at]) => at - sentAt.get(word));
}

async function underLoad(app) {
  const { thread } = await gatherCrowd(app);
  const page = await openPage(browser, app.url.replace('#', `?thread=${thread}#`));
  await page.locator(TERMINAL).getByText('$').waitFor();
  await addWhenDrawn(page);
  console.log('  With 48 helpers streaming, 20 more sockets, and one helper open in the page:');
  showLatency('token to pixels', await tokenTimes(page));
  await page.focus(COMPOSER);
  showLatency('key to echo in the composer', await echoTimes(page, COMPOSER));
  await page.focus('.xterm-helper-textarea');
  showLatency('key to echo in the terminal', await echoTimes(page, TERMINAL));
  if ((await page.locator('[data-helper=running]').count()) !== 48) throw new Error('Some helpers ended too soon.');
}

const PARTS = { load: [load, {}], open: [open, CONVERSATION], crowd: [underLoad, crowd(noteSent)] };

const browser = await launchBrowser();
try {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)) {
    const [measure, options] = PARTS[name];
    const app = await startApp(options);
    await measure(app).finally(async () => {
      for (const context of browser.contexts()) await context.close();
      await app.close();
    });
  }
} finally {
  await browser.close();
}
