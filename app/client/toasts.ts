import { messageOf } from '../../lib/errors.ts';
import { createStore } from './store.ts';

const SHOWN_MS = { info: 2500, error: 10_000 };

export interface Toast {
  level: 'info' | 'error';
  text: string;
}

export const toast = createStore<Toast | null>(null);

export function showToast(text: string, level: Toast['level'] = 'info'): void {
  const shown = { level, text };
  toast.set(shown);
  setTimeout(() => toast.update((current) => (current === shown ? null : current)), SHOWN_MS[level]);
}

/** For `request(…).catch(showError)`. */
export const showError = (error: unknown): void => showToast(messageOf(error), 'error');
