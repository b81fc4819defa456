import { type ReactNode, useEffect, useMemo } from 'react';
import { createStore, useStore } from '../client/store.ts';
import type { highlight } from './highlighter.ts';

/** Above these, colouring would hold up the page. Some grammars are quadratic in a line's length. */
const MOST_CHARACTERS = 60_000;
const LONGEST_LINE = 1000;

const highlighter = createStore<{ highlight: typeof highlight } | null>(null);

export const languageOf = (path: string): string => path.slice(path.lastIndexOf('.') + 1).toLowerCase();

/** Each line, plain at first and coloured once the grammars have loaded. */
export function useHighlight(code: string, language: string | undefined): ReactNode[] {
  const loaded = useStore(highlighter);
  useEffect(() => {
    if (language && !loaded) import('./highlighter.ts').then(highlighter.set, console.warn);
  }, [language, loaded]);

  return useMemo(() => {
    const lines = code.split('\n');
    const affordable = code.length <= MOST_CHARACTERS && lines.every((line) => line.length <= LONGEST_LINE);
    const coloured = language && affordable ? loaded?.highlight(code, language) : undefined;
    if (!coloured) return lines;
    return coloured.map((spans) =>
      spans.map(({ text, className }, index) => (
        <span key={index} className={className}>
          {text}
        </span>
      )),
    );
  }, [code, language, loaded]);
}
