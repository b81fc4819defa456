// Where the tab is, kept in its address: `/?thread=ID`, `/?folder=PATH` for a new thread, and `view=usage`.
import type { MouseEvent } from 'react';
import { createStore } from './store.ts';

export interface Route {
  thread?: string | undefined;
  folder?: string | undefined;
  view?: string | undefined;
  /** The `seq` of a search hit. */
  at?: string | undefined;
}

export const route = createStore<Route>({});

export function readRoute(): void {
  route.set(Object.fromEntries(new URLSearchParams(location.search)));
}

export function hrefOf(to: Route): string {
  const query = new URLSearchParams(Object.entries(to).filter(([, value]) => value !== undefined));
  return query.size ? `/?${query}` : '/';
}

export function navigate(to: Route, { replace = false } = {}): void {
  if (hrefOf(to) === hrefOf(route.get())) return;
  history[replace ? 'replaceState' : 'pushState'](null, '', hrefOf(to));
  route.set(to);
}

/** Props for an `<a>` that stays in this tab on a plain click. */
export function linkTo(to: Route) {
  const onClick = (event: MouseEvent) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    navigate(to);
  };
  return { href: hrefOf(to), onClick };
}
