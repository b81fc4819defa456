// What a tab holds of one transcript: a window on the end of its log, and what is still streaming.
import type { ThreadEvent } from './events.ts';
import { applyUpdate, type Live, NOTHING_LIVE, settleLive } from './live.ts';
import type { Replies, ServerMessage } from './protocol.ts';

/** A window that outgrows the first number is cut to the second, so that a long night costs no more than a short one. */
const MOST_EVENTS = 900;
const KEPT_EVENTS = 600;

export interface TranscriptView {
  loaded: boolean;
  events: ThreadEvent[];
  /** Whether the log has events before these. */
  more: boolean;
  live: Live;
}

export const EMPTY_VIEW: TranscriptView = { loaded: false, events: [], more: false, live: NOTHING_LIVE };

export type TranscriptMessage = Extract<ServerMessage, { type: 'transcript' | 'event' | 'live' }>;

/** Where to resume from after a reconnect. */
export const cursorOf = (view: TranscriptView): number | undefined => view.events.at(-1)?.seq;

export function applyToView(view: TranscriptView, message: TranscriptMessage): TranscriptView {
  const isNew = (event: ThreadEvent) => event.seq > (cursorOf(view) ?? 0);
  if (message.type === 'transcript') {
    const { events, more, live, continues } = message;
    if (!continues) return { loaded: true, events, more, live };
    return { ...view, loaded: true, events: [...view.events, ...events.filter(isNew)], live };
  }
  // These belong to an earlier watch; the page that is on its way includes them.
  if (!view.loaded) return view;
  if (message.type === 'live') return { ...view, live: applyUpdate(view.live, message.update) };
  if (!isNew(message.event)) return view;
  return { ...view, events: [...view.events, message.event], live: settleLive(view.live, message.event) };
}

/** Adds the page that was asked for with `before`, unless the window has moved since. */
export function prependOlder(view: TranscriptView, before: number, page: Replies['older']): TranscriptView {
  if (view.events[0]?.seq !== before) return view;
  return { ...view, events: [...page.events, ...view.events], more: page.more };
}

export function trimView(view: TranscriptView): TranscriptView {
  return view.events.length > MOST_EVENTS ? { ...view, events: view.events.slice(-KEPT_EVENTS), more: true } : view;
}
