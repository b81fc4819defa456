import type { Unit } from '../layout/units.ts';
import { isContent, type Token, type WordToken } from '../text/tokens.ts';
import { isEnglish } from '../text/words.ts';
import type { Binding } from './binding.ts';
import type { Fault } from './fault.ts';
import { segmentsOf } from './negation.ts';
import { aliasesOf } from './parties.ts';
import type { Scope } from './scope.ts';
import { namesIn, type Statement, TELLING } from './statement.ts';
import type { Wording } from './wording.ts';

const AUXILIARY = /^(?:shall|will|may|must|can|cannot|not|is|has|was|does|should)$/;

/** IDs, names and quotations that the record lacks. */
export function missingFaults(statement: Statement, scope: Scope, { holders, named }: Wording): Fault[] {
  const lacks = (token: Token) => holders.get(token)?.size === 0 && !named.has(token);
  const textOf = (tokens: Token[]) => statement.text.slice(tokens[0]?.start, tokens.at(-1)?.end);
  const missing = (about: Fault['about'], text: string): Fault => ({
    kind: 'missing',
    about,
    reason: `${text} is not in the closest source`,
  });
  const elsewhere = ({ text }: Token): Fault => ({
    kind: 'doubtful',
    about: 'name',
    reason: `the draft is about ${text} here, and the closest source is not`,
  });
  return [
    ...statement.ids.filter(lacks).map(({ text }) => missing('id', text)),
    ...statement.names.filter((name) => name.some(lacks)).map((name) => missing('name', textOf(name))),
    ...statement.quotations
      .filter((quoted) => !isQuoted(quoted, scope))
      .map((quoted) => missing('quotation', `“${textOf(quoted)}”`)),
    ...statement.subject.filter(lacks).map(elsewhere),
  ];
}

/** A figure belongs to the last ID before it, of those that are built like the claim's. */
export function otherIdFault({ ids, subject }: Statement, { units }: Scope, bindings: Binding[]): Fault | undefined {
  const claimedIds = [...ids, ...subject.filter(({ kind }) => kind === 'id')];
  const shapeOf = ({ text }: Token) => text.toUpperCase().replace(/\d/g, '0');
  const isAlike = (token: Token) => token.kind === 'id' && claimedIds.some((id) => shapeOf(id) === shapeOf(token));
  for (const { claimed, found } of claimedIds.length > 0 ? bindings : []) {
    if (!found) continue;
    // A form's own number may be anywhere on it, so only prose is read backwards.
    const earlier = found.unit.kind === 'sentence' ? units.slice(0, units.indexOf(found.unit)) : [];
    const owner = [...earlier, found.unit.heading, found.unit].findLast((unit) => unit?.tokens.some(isAlike));
    const near = owner?.tokens.filter(isAlike) ?? [];
    if (near.length === 0 || near.some(({ key }) => claimedIds.some((id) => id.key === key))) continue;
    const kind = owner === found.unit ? 'contradicted' : 'doubtful';
    return { kind, about: 'id', reason: `${claimed.token.text} belongs to ${near[0]?.text}`, unit: found.unit };
  }
  return undefined;
}

/** The claim's words are there, but the source says them of someone else. */
export function otherNameFault(statement: Statement, scope: Scope, wording: Wording): Fault | undefined {
  const aliases = aliasesOf(scope.layout);
  const namesAmong = (tokens: Token[], text: string) => {
    const names = namesIn(tokens, text);
    const parties = tokens.filter(
      (token): token is WordToken => token.kind === 'word' && aliases.has(token.key) && !names.flat().includes(token),
    );
    return [...names, ...parties.map((party) => [party])];
  };
  const segments = segmentsOf(statement.tokens, statement.text);
  const ownNames = namesAmong(statement.tokens, statement.text);
  for (const name of ownNames) {
    const segment = segments.find((tokens) => tokens.includes(name[0] as Token)) ?? [];
    const said = segment.filter(
      (token) =>
        token.start > (name.at(-1)?.start ?? 0) &&
        (statement.weights.get(token) ?? 0) >= TELLING &&
        !ownNames.flat().includes(token as WordToken),
    );
    const keys = name.flatMap((word) => scope.keysFor(word, { isName: true }));
    const isSame = (other: WordToken[]) => other.some(({ key }) => keys.includes(key));
    const doers = actsIn(name, segment)
      ? closestStatements(said, verbAfter(name, segment), statement, scope, wording).map(({ unit, tokens }) => {
          const names = namesAmong(tokens, unit.text);
          const doer = names.find(
            (other) =>
              actsIn(other, tokens) &&
              other.some(({ word, key }) => !isEnglish(word) || aliases.has(key) || other.length > 1),
          );
          // `A received from B` is `B paid A`, so two parties can be told apart only by the same verb.
          const isReworded =
            (names.some(isSame) ||
              ownNames
                .flat()
                .some((own) => doer?.some(({ key }) => scope.keysFor(own, { isName: true }).includes(key)))) &&
            !(doer && hasSameVerb(name, segment, doer, tokens, scope));
          return doer && !isSame(doer) && !isReworded ? { doer, unit } : undefined;
        })
      : [];
    const [other] = doers;
    if (!other || doers.includes(undefined)) continue;
    const spell = (words: Token[]) => words.map(({ text }) => text).join(' ');
    const kind =
      aliases.has(other.doer[0]?.key ?? '') && keys.some((key) => aliases.has(key)) ? 'contradicted' : 'doubtful';
    return {
      kind,
      about: 'name',
      reason: `the source says this of ${spell(other.doer)}, not ${spell(name)}`,
      unit: other.unit,
    };
  }
  return undefined;
}

/** The parts of sentences that have the most of these words, if that is half of them or more. */
function closestStatements(
  words: Token[],
  verb: Token | undefined,
  { weights }: Statement,
  scope: Scope,
  { holders }: Wording,
) {
  const weigh = (tokens: Token[]) => tokens.reduce((sum, token) => sum + (weights.get(token) ?? 0), 0);
  const units = new Set<Unit>(words.flatMap((token) => [...(holders.get(token) ?? [])]));
  const scored = [...units]
    .filter((unit) => weigh(words.filter((word) => holders.get(word)?.has(unit))) * 2 >= weigh(words))
    .flatMap((unit) => segmentsOf(unit.tokens, unit.text).map((tokens) => ({ unit, tokens })))
    .map((each) => ({
      ...each,
      score: weigh(words.filter((word) => each.tokens.some(({ key }) => scope.keysFor(word).includes(key)))),
    }));
  // Of two statements in one sentence, the one with the same verb is meant.
  const acts = scored.filter(
    ({ tokens, score }) => score > 0 && tokens.some(({ key }) => verb && scope.keysFor(verb).includes(key)),
  );
  const meant = acts.filter(
    ({ unit, score }) =>
      score * 3 >= weigh(words) && scored.some((other) => other.unit === unit && other.score > score),
  );
  if (meant.length > 0) return meant;
  const top = scored.reduce((most, { score }) => Math.max(most, score), weigh(words) / 2);
  return scored.filter(({ score }) => score >= top);
}

/** A verb follows it: `Acme shall` or `asked Acme to`, but not `the Acme lease`. */
function actsIn(name: WordToken[], tokens: Token[]): boolean {
  const [first, last] = [name[0] as Token, name.at(-1) as Token];
  const [before, next] = [
    tokens[tokens.indexOf(first) - 1],
    tokens.slice(tokens.indexOf(last) + 1).find((token) => token.kind !== 'word' || !token.capital),
  ];
  if (next?.kind !== 'word' || next.clause !== last.clause || /['’]s?$/.test(last.text)) return false;
  if (before?.kind === 'word' && /^(?:of|in|to|for|from|with|at|on|by)$/.test(before.word)) return false;
  return AUXILIARY.test(next.word) || /(?:[^s]s|ed)$/.test(next.word) || (next.word === 'to' && before !== undefined);
}

const verbAfter = (name: Token[], tokens: Token[]) =>
  tokens.slice(tokens.indexOf(name.at(-1) as Token) + 1).find(isContent);

function hasSameVerb(name: Token[], own: Token[], doer: Token[], source: Token[], scope: Scope): boolean {
  const isPassive = (tokens: Token[]) =>
    tokens.some(
      ({ text }, at) => /^(?:is|was|be|been|are|were)$/.test(text) && /(?:ed|aid|en)$/.test(tokens[at + 1]?.text ?? ''),
    );
  const [verb, other] = [verbAfter(name, own), verbAfter(doer, source)];
  return Boolean(verb && other && scope.keysFor(verb).includes(other.key)) && isPassive(own) === isPassive(source);
}

function isQuoted(quoted: Token[], scope: Scope): boolean {
  const spell = (tokens: Token[]) =>
    ` ${tokens.map((token) => (token.kind === 'word' ? token.word : token.key)).join(' ')} `;
  return spell(scope.units.flatMap(({ tokens }) => tokens)).includes(spell(quoted));
}
