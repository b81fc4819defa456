import type { ThreadEvent } from '../../lib/events.ts';
import { clip } from '../../lib/format.ts';

const TEXT_LENGTH = 4000;
const DIFF_LENGTH = 20_000;

/** An event without the bulk that a page shows only when asked to. */
export function shorten(event: ThreadEvent): ThreadEvent {
  let short = event;
  if (short.type === 'tool.result') {
    const { text, diff = '' } = short;
    if (text.length > TEXT_LENGTH) short = { ...short, text: clip(text, TEXT_LENGTH) };
    if (diff.length > DIFF_LENGTH) short = { ...short, diff: diff.slice(0, diff.lastIndexOf('\n', DIFF_LENGTH) + 1) };
  }
  if ('media' in short && short.media?.length) {
    short = { ...short, media: short.media.map((block) => ({ ...block, source: { ...block.source, data: '' } })) };
  }
  return short === event ? event : { ...short, shortened: true };
}
