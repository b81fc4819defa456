// Times, inside a page, how long something takes to be drawn.
import { median, percentile, show } from './figures.js';

/**
 * Gives the page `whenDrawn(callback)`, which calls back with the clock time at the end of the frame that draws the
 * document as it now is. Resize observers run just before a frame is painted, and a message posted there just after.
 */
export const addWhenDrawn = (page) =>
  page.evaluate(() => {
    const probe = document.body.appendChild(document.createElement('div'));
    probe.style.cssText = 'position: fixed; width: 1px; height: 1px; contain: strict';
    const waiting = [];
    const inFrame = [];
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      const now = performance.timeOrigin + performance.now();
      for (const callback of inFrame.splice(0)) callback(now);
    };
    new ResizeObserver(() => {
      inFrame.push(...waiting.splice(0));
      port2.postMessage(null);
    }).observe(probe);
    let frames = 0;
    window.whenDrawn = (callback) => {
      if (waiting.push(callback) === 1) probe.style.width = `${2 + (frames++ % 2)}px`;
    };
  });

export function showLatency(label, times) {
  show(`${label}, median`, median(times), 'ms');
  show('the same, p95', percentile(times, 0.95), 'ms');
}

const KEYS = 150;

/** Types into whatever has the focus. Gives the times from each key's own event to its character, drawn in `selector`. */
export async function echoTimes(page, selector) {
  await page.evaluate((selector) => {
    const element = document.querySelector(selector);
    const typed = [];
    const echoes = [];
    const note = ({ timeStamp }) => typed.push(performance.timeOrigin + timeStamp);
    let seen = 0;
    const observer = new MutationObserver(() => {
      const count = Math.min(element.textContent.split('z').length - 1, typed.length);
      for (const at of typed.slice(seen, count)) window.whenDrawn((now) => echoes.push(now - at));
      seen = Math.max(seen, count);
    });
    document.addEventListener('keydown', note, { capture: true });
    observer.observe(element, { childList: true, subtree: true, characterData: true });
    window.echoes = echoes;
    window.stopTiming = () => {
      document.removeEventListener('keydown', note, { capture: true });
      observer.disconnect();
    };
  }, selector);
  // Out of step with the frames, so that keys fall on every part of one.
  await page.keyboard.type('z'.repeat(KEYS), { delay: 53 });
  await page.waitForFunction((keys) => window.echoes.length >= keys, KEYS);
  return page.evaluate(() => window.stopTiming() ?? window.echoes);
}
