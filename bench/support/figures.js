import { existsSync, readdirSync, readFileSync } from 'node:fs';

export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)];
export const median = (values) => percentile(values, 0.5);

export const show = (label, value, unit = '') =>
  console.log(`  ${label.padEnd(58)}${value.toFixed(2).padStart(9)} ${unit}`);

/** Process figures come from /proc, so only Linux has them. */
export const hasProc = existsSync('/proc/self/status');

/** `field` is VmRSS for now, or VmHWM for the peak. */
export function megabytes(pid, field) {
  return Number(new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;
}

export function childrenOf(pid) {
  return readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? [];
}

/** Time on a processor, over all of the process's threads. */
export function cpuMs(pid) {
  const nanoseconds = (thread) => Number.parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, 'utf8'), 10);
  return readdirSync(`/proc/${pid}/task`).reduce((sum, thread) => sum + nanoseconds(thread), 0) / 1e6;
}
