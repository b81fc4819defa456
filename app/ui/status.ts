import type { ThreadSummary } from '../../lib/thread.ts';
import type { Tone } from './tone.ts';

/** How each state of a thread, a turn or a goal is shown. */
export const STATUSES: Record<ThreadSummary['status'], { mark: string; tone: Tone; words: string }> = {
  new: { mark: ' ', tone: 'dim', words: 'new' },
  running: { mark: '●', tone: 'accent', words: 'running' },
  waiting: { mark: '!', tone: 'warn', words: 'waiting for you' },
  complete: { mark: '✓', tone: 'good', words: 'complete' },
  blocked: { mark: '!', tone: 'warn', words: 'blocked' },
  paused: { mark: '‖', tone: 'dim', words: 'paused' },
  budget: { mark: '■', tone: 'warn', words: 'out of budget' },
  stalled: { mark: '■', tone: 'warn', words: 'stalled' },
  limit: { mark: '■', tone: 'warn', words: "at the provider's limit" },
  error: { mark: '✗', tone: 'bad', words: 'error' },
  interrupted: { mark: '■', tone: 'dim', words: 'interrupted' },
};
