/** The candidate that `word` is most likely a slip for, if any is close. */
export function nearest(word: string, candidates: readonly string[]): string | undefined {
  const typed = word.slice(0, 40);
  const [best] = candidates
    .map((candidate) => ({ candidate, edits: candidate.startsWith(typed) ? 1 : editsBetween(typed, candidate) }))
    .sort((a, b) => a.edits - b.edits);
  return best && best.edits <= Math.max(1, Math.floor(typed.length / 2.5)) ? best.candidate : undefined;
}

/** Insertions, deletions, replacements and swaps of neighbours. */
export function editsBetween(a: string, b: string): number {
  const table: number[][] = [];
  const at = (i: number, j: number) => (i === 0 || j === 0 ? i + j : (table[i]?.[j] ?? Number.POSITIVE_INFINITY));
  for (let i = 1; i <= a.length; i++) {
    const row: number[] = [];
    table[i] = row;
    for (let j = 1; j <= b.length; j++) {
      const swapped = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      const replaced = at(i - 1, j - 1) + Number(a[i - 1] !== b[j - 1]);
      row[j] = Math.min(at(i - 1, j) + 1, at(i, j - 1) + 1, replaced, swapped ? at(i - 2, j - 2) + 1 : replaced);
    }
  }
  return at(a.length, b.length);
}
