import type { ThreadEvent } from '../../lib/events.ts';
import { applyUpdate, type Live, type LiveUpdate, NOTHING_LIVE, settleLive } from '../../lib/live.ts';
import { shorten } from './shorten.ts';
import { broadcast, type Tab } from './tab.ts';

/** One transcript as it happens: what is streaming in it, and the tabs that watch it. */
export class Channel {
  readonly tabs = new Set<Tab>();
  live: Live = NOTHING_LIVE;
  /** Updates not sent yet, at most one for each thing that they change. */
  readonly #unsent = new Map<string, LiveUpdate>();

  constructor(
    readonly thread: string,
    readonly agent: string,
  ) {}

  get idle(): boolean {
    const { thinking, text, outputs, helpers } = this.live;
    return this.tabs.size === 0 && !thinking && !text && Object.keys({ ...outputs, ...helpers }).length === 0;
  }

  stream(update: LiveUpdate): void {
    this.live = applyUpdate(this.live, update);
    if (this.tabs.size === 0) return;
    const subject = subjectOf(update);
    const earlier = this.#unsent.get(subject);
    const joins = earlier && 'delta' in earlier && 'delta' in update;
    this.#unsent.set(subject, joins ? { ...update, delta: earlier.delta + update.delta } : update);
    // Later text must not be joined to what this throws away.
    if (update.type === 'discard') this.flush();
  }

  commit(event: ThreadEvent): void {
    this.flush();
    this.live = settleLive(this.live, event);
    if (this.tabs.size > 0) broadcast(this.tabs, { type: 'event', thread: this.thread, event: shorten(event) });
  }

  flush(): void {
    const { thread, agent } = this;
    for (const update of this.#unsent.values()) broadcast(this.tabs, { type: 'live', thread, agent, update });
    this.#unsent.clear();
  }
}

function subjectOf(update: LiveUpdate): string {
  if (update.type === 'output') return `output ${update.call}`;
  return update.type === 'progress' ? `progress ${update.progress.helper.id}` : update.type;
}
