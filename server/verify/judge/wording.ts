import type { Unit } from '../layout/units.ts';
import { isContent, type Token, type WordToken } from '../text/tokens.ts';
import { isNegator, stem } from '../text/words.ts';
import type { Binding } from './binding.ts';
import { isBankRow, type Scope } from './scope.ts';
import type { Statement } from './statement.ts';

const MAX_PASSAGES = 3;
const DEMONYM = /^(?:n|an|ian|ese|ish|i|ic|s|en)$/;

/** Where a record has a claim's words. */
export interface Wording {
  /** The units that hold each of the claim's tokens. The file's name is no unit, so a token can be `named` only. */
  holders: Map<Token, Set<Unit>>;
  named: Set<Token>;
  /** The few units that together hold the most, best first, and what each adds. */
  passages: { unit: Unit; adds: Token[] }[];
  absent: Token[];
}

export function wordingOf(statement: Statement, scope: Scope, bindings: Binding[]): Wording {
  // Once a figure is taken from an item's row, the other items have nothing to add.
  const boundRows = bindings.flatMap(({ found }) => (found?.unit.kind === 'row' ? [found.unit] : []));
  const citesWhole = bindings.some(({ found }) => found?.role === 'total' && found.unit.kind !== 'row');
  const isOtherItem = (unit: Unit) =>
    !citesWhole &&
    unit.kind === 'row' &&
    !boundRows.includes(unit) &&
    boundRows.some((row) => row.table === unit.table);

  const { nameWords } = statement;
  const holders = new Map<Token, Set<Unit>>();
  const named = new Set<Token>();
  for (const token of [...statement.weights.keys(), ...statement.subject]) {
    const binding = bindings.find(({ claimed }) => claimed.token === token);
    const keys = binding ? [] : scope.keysFor(token, { isName: nameWords.has(token) });
    const units = binding ? [binding.found?.unit ?? []].flat() : keys.flatMap((key) => scope.holding(key));
    if (units.length === 0 && !binding) units.push(...holdingInOtherForm(token, scope, nameWords.has(token)));
    holders.set(token, new Set(units.filter((unit) => !isOtherItem(unit))));
    // A `not` is judged as negation, however it is worded.
    const isSense =
      token.kind === 'word' &&
      token.negates &&
      (isNegator(token.word) || token.word.startsWith('exclud')) &&
      !nameWords.has(token);
    if (isSense)
      for (const unit of scope.units)
        if (unit.tokens.some((other) => other.kind === 'word' && other.negates)) holders.get(token)?.add(unit);
    if (scope.row && PAYMENT_WORDS.test(token.text) && isBankRow(scope.row)) holders.get(token)?.add(scope.row);
    if (scope.layout.name.some(({ key }) => key === token.key) && !binding) named.add(token);
  }
  // `health care` and `co-operation` are one word elsewhere.
  for (const [index, token] of statement.tokens.entries()) {
    const next = statement.tokens[index + 1];
    if (token.kind !== 'word' || next?.kind !== 'word' || next.start > token.end + 1) continue;
    for (const unit of scope.holding(stem(token.word + next.word)))
      for (const half of [token, next]) holders.get(half)?.add(unit);
  }
  for (const { claimed, found } of bindings) {
    // `two years` is `24 months`, and a label's role stands for the words that name it.
    const next = statement.tokens[statement.tokens.indexOf(claimed.token) + 1];
    if (found?.measure && claimed.measure && next) holders.get(next)?.add(found.unit);
    if (!found?.role || found.role !== claimed.role) continue;
    for (const [token, units] of holders)
      if (token.kind === 'word' && ROLE_WORDS.test(token.word)) units.add(found.unit);
  }
  const absent = [...statement.weights.keys()].filter((token) => holders.get(token)?.size === 0 && !named.has(token));
  return { holders, named, passages: bestPassages(statement, holders), absent };
}

const PAYMENT_WORDS =
  /^(?:paid|payment|settled|cleared|spent|received|receipt|deposit(?:ed)?|withdraw(?:al|n)|debit(?:ed)?|credited|bank)$/i;
const ROLE_WORDS =
  /^(?:before|after|tax|vat|net|gross|subtotal|deadline|pay|payment|paid|remit\w*|settle\w*|balance|outstanding|pre|ex|inclusive|grand|sales)$/;

/** `PO-77` as `PO 77`, `Kenyan` as `Kenya`, `UN` as `United Nations`. */
function holdingInOtherForm(token: Token, scope: Scope, isName: boolean): Unit[] {
  const joined = (unit: Unit) =>
    unit.tokens.some((first, index) => {
      const second = unit.tokens[index + 1];
      return (
        second && token.text.length > first.text.length && compact(first.text + second.text) === compact(token.text)
      );
    });
  if (token.kind !== 'word') {
    const digits = scope.holding(`#${Number(/\d+$/.exec(token.text)?.[0])}`);
    return token.kind === 'id' ? digits.filter(joined) : [];
  }
  const related = [...scope.layout.holders.keys()].filter(
    (key) => key[0] === token.key[0] && areRelated(token, key, isName),
  );
  const initials = /^[A-Z.]{2,6}$/.test(token.text) ? scope.units.filter((unit) => spellsOut(unit, token)) : [];
  return [...related.flatMap((key) => scope.holding(key)), ...initials];
}

function areRelated({ key }: WordToken, other: string, isName: boolean): boolean {
  const [short, long] = key.length < other.length ? [key, other] : [other, key];
  if (isName)
    return (
      short.length >= 4 &&
      long.startsWith(short.replace(/[aeoy]$/, '')) &&
      (DEMONYM.test(long.slice(short.length)) || DEMONYM.test(long.slice(short.length - 1)))
    );
  return (
    short.length >= 5 &&
    long.startsWith(short.slice(0, Math.max(5, short.length - 1))) &&
    long.length - short.length <= 4
  );
}

function spellsOut(unit: Unit, acronym: WordToken): boolean {
  const initials = unit.tokens
    .filter(isContent)
    .map(({ text }) => text[0])
    .join('');
  return initials.includes(acronym.word.toUpperCase());
}

const compact = (text: string) => text.toLowerCase().replace(/[^\p{L}\d]/gu, '');

function bestPassages({ weights }: Statement, holders: Map<Token, Set<Unit>>): Wording['passages'] {
  const passages: Wording['passages'] = [];
  const left = new Set(weights.keys());
  while (passages.length < MAX_PASSAGES) {
    const gains = new Map<Unit, number>();
    for (const token of left) {
      for (const unit of holders.get(token) ?? []) gains.set(unit, (gains.get(unit) ?? 0) + (weights.get(token) ?? 0));
    }
    const [unit] = [...gains].reduce<[Unit | undefined, number]>(
      (best, each) => (each[1] > best[1] ? each : best),
      [undefined, 0],
    );
    if (!unit) break;
    const adds = [...left].filter((token) => holders.get(token)?.has(unit));
    for (const token of adds) left.delete(token);
    passages.push({ unit, adds });
  }
  return passages;
}
