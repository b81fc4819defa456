// Choices that belong to this browser rather than to the server.
import { useSyncExternalStore } from 'react';
import { load, save } from './storage.ts';
import { createStore, useSelected } from './store.ts';

const ROOM_FOR_SIDEBAR = 1000;

export const THEMES = ['system', 'light', 'dark'] as const;

interface Preferences {
  theme: (typeof THEMES)[number];
  notify: boolean;
  sidebar: boolean;
  terminal: boolean;
  /** In percent of the window's width. */
  sidebarWidth: number;
  terminalWidth: number;
}

export const preferences = createStore<Preferences>({
  theme: 'system',
  notify: false,
  sidebar: true,
  terminal: true,
  sidebarWidth: 16,
  terminalWidth: 32,
});

export function loadPreferences(): void {
  preferences.update((defaults) => ({
    ...defaults,
    sidebar: innerWidth >= ROOM_FOR_SIDEBAR,
    ...load('preferences', {}),
  }));
}

export function prefer(changes: Partial<Preferences>): void {
  preferences.update((current) => ({ ...current, ...changes }));
  save('preferences', { ...load('preferences', {}), ...changes });
}

const darkQuery = () => matchMedia('(prefers-color-scheme: dark)');

function onSystemTheme(listener: () => void) {
  const query = darkQuery();
  query.addEventListener('change', listener);
  return () => query.removeEventListener('change', listener);
}

export function useDark(): boolean {
  const theme = useSelected(preferences, (chosen) => chosen.theme);
  const systemIsDark = useSyncExternalStore(onSystemTheme, () => darkQuery().matches);
  return theme === 'system' ? systemIsDark : theme === 'dark';
}
