import { useRef } from 'react';
import { load, save } from '../client/storage.ts';

const KEPT_PROMPTS = 100;
const LONGEST_KEPT = 10_000;

const prompts = () => load<string[]>('history', []);

export function remember(text: string): void {
  if (!text || text.length > LONGEST_KEPT) return;
  save('history', [text, ...prompts().filter((earlier) => earlier !== text)].slice(0, KEPT_PROMPTS));
}

/** Gives the prompt one step older (-1) or newer (1) than `text`. It never replaces something that the user typed. */
export function useHistory(): (text: string, step: number) => string | undefined {
  const position = useRef(-1);
  return (text, step) => {
    const earlier = prompts();
    if (text === '') position.current = -1;
    else if (text !== earlier[position.current]) return;
    const next = position.current - step;
    if (next < -1 || next >= earlier.length) return;
    position.current = next;
    return earlier[next] ?? '';
  };
}
