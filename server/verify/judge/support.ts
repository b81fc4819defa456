import type { Unit } from '../layout/units.ts';
import { isContent, type Token } from '../text/tokens.ts';
import type { Binding } from './binding.ts';
import type { Scope } from './scope.ts';
import { isExactAmount, type Statement } from './statement.ts';
import { isTitle, type Wording } from './wording.ts';

export function featuresOf(
  statement: Statement,
  scope: Scope,
  wording: Wording,
  bindings: Binding[],
): Record<string, number> {
  const { weights } = statement;
  const sum = (tokens: Token[]) => tokens.reduce((total, token) => total + (weights.get(token) ?? 0), 0);
  const all = [...weights.keys()];
  const total = sum(all);
  const isForm =
    bindings.some(({ found }) => found && found.unit.kind !== 'sentence' && isExactAmount(found.token)) ||
    statement.ids.some((id) => id.key.length > 4 && wording.holders.get(id)?.size);
  const isFree = (token: Token) =>
    wording.named.has(token) ||
    [...(wording.holders.get(token) ?? [])].some(
      (unit) => isTitle(unit, scope) || (isForm && unit.kind !== 'sentence'),
    );
  const absent = new Set(wording.absent);
  const beyond = (count: number) => {
    const near = new Set(wording.passages.slice(0, count).flatMap(({ adds }) => adds));
    return all.filter((token) => !near.has(token) && !absent.has(token) && !isFree(token));
  };
  const first = wording.passages[0]?.unit;
  const at = first ? scope.units.indexOf(first) : -1;
  const window = scope.units.slice(Math.max(0, at - 2), at + 3);
  const outside = all.filter(
    (token) => !absent.has(token) && !isFree(token) && !window.some((unit) => wording.holders.get(token)?.has(unit)),
  );
  let [run, longest] = [0, 0];
  for (const token of all) {
    run = absent.has(token) ? run + (weights.get(token) ?? 0) : 0;
    longest = Math.max(longest, run);
  }
  const pairs = all.slice(1).map((token, index) => [all[index] as Token, token] as const);
  const together = (a: Token, b: Token) =>
    [...(wording.holders.get(a) ?? [])].filter((unit) => wording.holders.get(b)?.has(unit));
  const adjacent = (unit: Unit, a: Token, b: Token) => {
    const words = unit.tokens.filter(isContent);
    return words.some(
      (word, index) =>
        word.key === a.key && words.slice(Math.max(0, index - 2), index + 3).some(({ key }) => key === b.key),
    );
  };
  const apart = pairs.filter(([a, b]) => together(a, b).length === 0 && !(isForm && isFree(a) && isFree(b)));
  const distant = pairs.filter(
    ([a, b]) => !together(a, b).some((unit) => adjacent(unit, a, b)) && !(isForm && isFree(a) && isFree(b)),
  );
  const pairWeight = (list: (readonly [Token, Token])[]) =>
    list.reduce((t, [a, b]) => t + Math.min(weights.get(a) ?? 0, weights.get(b) ?? 0), 0);
  const clauses = [...new Set(all.map(({ clause }) => clause))].map((clause) =>
    all.filter((token) => token.clause === clause),
  );
  const b2 = new Set(beyond(2));
  const worst = Math.max(
    0,
    ...clauses.map((tokens) => sum(tokens.filter((token) => absent.has(token) || b2.has(token))) / (sum(tokens) + 1)),
  );
  const isName = new Set<Token>(statement.names.flat());
  return {
    absent: sum(wording.absent),
    absentShare: sum(wording.absent) / total,
    absentRare: sum(wording.absent.filter((token) => (weights.get(token) ?? 0) > 0.8)),
    beyond1: sum(beyond(1)),
    beyond2: sum(beyond(2)),
    beyond3: sum(beyond(3)),
    beyond1Share: sum(beyond(1)) / total,
    beyond2Share: sum(beyond(2)) / total,
    farAnchors: sum(beyond(2).filter((token) => token.kind !== 'word' || isName.has(token))),
    outside: sum(outside),
    outsideShare: sum(outside) / total,
    longest,
    apart: pairWeight(apart),
    apartShare: apart.length / (pairs.length || 1),
    distant: pairWeight(distant),
    distantShare: distant.length / (pairs.length || 1),
    worst,
    total,
    clauses: clauses.length,
    exact: Math.min(
      2,
      bindings.filter(({ found }) => found && isExactAmount(found.token)).length + statement.ids.length,
    ),
    figures: Math.min(2, bindings.filter(({ found }) => found).length),
    names: Math.min(3, statement.names.length),
    isForm: Number(isForm),
    size: Math.log(scope.layout.text.length / 3000),
  };
}

export function supportOf(f: Record<string, number>): number {
  return 1 - 0.5 * (f.absent ?? 0) - 0.3 * (f.beyond2 ?? 0) + 0.3 * (f.exact ?? 0);
}
