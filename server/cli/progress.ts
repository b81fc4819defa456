import { describeProgress, type VerifyProgress } from '../../lib/verify.ts';

const LOG_EVERY_MS = 2000;

let loggedAt = Number.NEGATIVE_INFINITY;

/** One line that a terminal redraws and `null` wipes. A log gets a line now and then while files are indexed. */
export function showProgress(progress: VerifyProgress | null) {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${progress ? describeProgress(progress) : ''}`);
  else if (progress?.stage === 'files' && performance.now() - loggedAt > LOG_EVERY_MS) {
    console.error(describeProgress(progress));
    loggedAt = performance.now();
  }
}
