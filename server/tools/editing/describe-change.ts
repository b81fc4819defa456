import { formatPatch, OMIT_HEADERS, structuredPatch } from 'diff';
import { decodeText, splitLines } from '../../documents/encoding.ts';
import type { TextFile } from './text-file.ts';

const CONTEXT = 3;
/** Past this, the shortest diff takes too long to find, and every line is shown as replaced. */
const MAX_EDIT_LENGTH = 1000;

/** A unified diff and its totals, for people. */
export function describeChange(name: string, { before, after }: { before: TextFile | undefined; after: Buffer }) {
  const linesOf = (bytes: Buffer) => splitLines(decodeText(bytes, before?.encoding ?? 'utf-8'));
  const hunks = hunksOf(before ? linesOf(before.bytes) : [], linesOf(after));
  const count = (sign: string) => hunks.flatMap((hunk) => hunk.lines).filter((line) => line.startsWith(sign)).length;
  const body = formatPatch({ oldFileName: '', newFileName: '', oldHeader: '', newHeader: '', hunks }, OMIT_HEADERS);
  return {
    diff: `--- ${before ? name : '/dev/null'}\n+++ ${name}\n${body}`,
    summary: before ? `+${count('+')} −${count('-')}` : `+${count('+')}`,
  };
}

/** Only the stretch that differs is compared, since an edit is usually a few lines of a long file. */
function hunksOf(oldLines: string[], newLines: string[]) {
  const shorter = Math.min(oldLines.length, newLines.length);
  let head = 0;
  let tail = 0;
  while (head < shorter && oldLines[head] === newLines[head]) head++;
  while (head + tail < shorter && oldLines.at(-1 - tail) === newLines.at(-1 - tail)) tail++;
  const skipped = Math.max(0, head - CONTEXT);
  const middle = (lines: string[]) => lines.slice(skipped, lines.length - Math.max(0, tail - CONTEXT));
  const [old, now] = [middle(oldLines), middle(newLines)];

  const text = (lines: string[]) => lines.map((line) => `${line}\n`).join('');
  const options = { context: CONTEXT, maxEditLength: MAX_EDIT_LENGTH };
  const patch = old.length > 0 ? structuredPatch('', '', text(old), text(now), '', '', options) : undefined;
  const lines = [...old.map((line) => `-${line}`), ...now.map((line) => `+${line}`)];
  const hunks = patch?.hunks ?? [{ oldStart: 1, oldLines: old.length, newStart: 1, newLines: now.length, lines }];
  return hunks.map((hunk) => ({ ...hunk, oldStart: hunk.oldStart + skipped, newStart: hunk.newStart + skipped }));
}
