/** A pattern's leading folders, which have no wildcard, and the rest. `src/*.ts` gives `src/` and `./*.ts`. */
export function splitGlob(pattern: string): { base: string; glob: string } {
  const base = pattern.match(/^(?:[^*?[\]{}!\\]*\/)?/)?.[0] ?? '';
  return { base, glob: base ? `./${pattern.slice(base.length) || '**'}` : pattern };
}
