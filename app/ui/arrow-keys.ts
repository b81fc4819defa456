import type { KeyboardEvent } from 'react';

export const ARROW_STEPS: Record<string, number | undefined> = { ArrowUp: -1, ArrowDown: 1 };

/** Lets ↑ and ↓ move between the `data-stop` elements of the container that handles the key. */
export function moveBetweenStops(event: KeyboardEvent<HTMLElement>): void {
  const step = ARROW_STEPS[event.key];
  if (!step || event.altKey || event.defaultPrevented) return;
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>('[data-stop]')];
  const index = stops.indexOf(event.target as HTMLElement);
  const next = index === -1 ? undefined : stops[index + step];
  if (!next) return;
  event.preventDefault();
  next.focus();
}
