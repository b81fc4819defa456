import type { Unit } from '../layout/units.ts';
import { isContent, type Token } from '../text/tokens.ts';
import { alternativesOf } from '../text/words.ts';
import type { Fault } from './fault.ts';
import type { Scope } from './scope.ts';
import type { Statement } from './statement.ts';
import type { Wording } from './wording.ts';

/** How many telling words after a `not` it is taken to be about. */
const REACH = 4;
const CONTRASTS = new Set(['but', 'while', 'whereas', 'although', 'though', 'however', 'because']);
const VERB_OPENERS =
  /^(?:is|are|was|were|has|have|had|does|do|did|will|shall|may|must|can|it|they|he|she|there|not|no)$/;

/** Whether each statement in a claim has the same sense, yes or no, as the place in the source that it matches. */
export function negationFault(statement: Statement, scope: Scope, wording: Wording): Fault | undefined {
  for (const own of segmentsOf(statement.tokens, statement.text)) {
    const matches = closestSegments(own, statement, scope, wording);
    const [closest] = matches;
    if (!closest || !matches.every(({ tokens }) => isOpposite(own, tokens, scope))) continue;
    const reason =
      own.some(negates) && !closest.tokens.some(negates)
        ? 'the claim is negated, and the source is not'
        : 'the source says the opposite';
    return { kind: closest.share >= 0.6 ? 'contradicted' : 'doubtful', about: 'negation', reason, unit: closest.unit };
  }
  return undefined;
}

/** `per year` where the source has `per month`; `minimum` where it has `maximum`. */
export function alternativeFault(
  statement: Statement,
  scope: Scope,
  { passages, holders }: Wording,
): Fault | undefined {
  const ownKeys = new Set(statement.tokens.map(({ key }) => key));
  const content = [...statement.weights.keys()];
  for (const [index, token] of content.entries()) {
    const options = alternativesOf(token.key);
    if (!options) continue;
    const neighbours = content.slice(Math.max(0, index - 2), index + 3).filter((other) => other !== token);
    const holdsNeighbours = (unit: Unit) => neighbours.filter((other) => holders.get(other)?.has(unit)).length;
    const [unit] = passages.map((passage) => passage.unit).sort((a, b) => holdsNeighbours(b) - holdsNeighbours(a));
    if (!unit || holders.get(token)?.has(unit)) continue;
    const words = unit.tokens.filter(isContent);
    if (words.some(({ key }) => options.same.includes(key))) continue;
    const neighbourKeys = neighbours.flatMap((other) => scope.keysFor(other));
    const isInItsPlace = (at: number) =>
      unit.kind === 'row' || words.slice(Math.max(0, at - 2), at + 3).some(({ key }) => neighbourKeys.includes(key));
    const other = words.find(({ key }, at) => options.others.includes(key) && !ownKeys.has(key) && isInItsPlace(at));
    if (other)
      return {
        kind: 'doubtful',
        about: 'negation',
        reason: `the source has “${other.text}”, not “${token.text}”`,
        unit,
      };
  }
  return undefined;
}

/** Splits a sentence where a new statement starts, which is as far as a `not` reaches. */
export function segmentsOf(tokens: Token[], text: string): Token[][] {
  const segments: Token[][] = [[]];
  for (const [index, token] of tokens.entries()) {
    const between = text.slice(tokens[index - 1]?.end ?? 0, token.start);
    const word = token.kind === 'word' ? token.word : '';
    const opensClause = () =>
      between.includes(',') ||
      tokens
        .slice(index + 1, index + 4)
        .some(
          (next, at) =>
            next.kind === 'word' &&
            ((at === 0 && (next.negates || (/(?:ed|[^s]s)$/.test(next.word) && index + 2 < tokens.length))) ||
              VERB_OPENERS.test(next.word)),
        );
    if (/[;|]| [–—] /.test(between) || CONTRASTS.has(word) || (/^(?:and|which|so)$/.test(word) && opensClause()))
      segments.push([]);
    segments.at(-1)?.push(token);
  }
  return segments.filter((segment) => segment.length > 0);
}

function closestSegments(own: Token[], { weights, names }: Statement, scope: Scope, { holders }: Wording) {
  // Names say who it is about, and stand in titles; the sense is in the other words.
  const named = new Set<Token>(names.flat());
  const weightOf = (token: Token) => (weights.get(token) ?? 0) * (named.has(token) || token.kind === 'id' ? 0.2 : 1);
  const total = own.reduce((sum, token) => sum + weightOf(token), 0);
  const units = new Set(own.flatMap((token) => [...(holders.get(token) ?? [])]));
  const scored = [...units].flatMap((unit) => {
    const held = own.filter((token) => holders.get(token)?.has(unit));
    return segmentsOf(unit.tokens, unit.text).map((tokens) => {
      const shared = held.filter((token) => sharesKey(token, tokens, scope));
      const weight = shared.reduce((sum, token) => sum + weightOf(token), 0);
      return { unit, tokens, share: weight / total / (unit.kind === 'sentence' ? 1 : 1.2) };
    });
  });
  const top = scored.reduce((most, { share }) => Math.max(most, share), 0);
  return top === 0 ? [] : scored.filter(({ share }) => share >= top - 1e-9);
}

function isOpposite(own: Token[], source: Token[], scope: Scope): boolean {
  const isShared = (token: Token) => own.some((mine) => scope.keysFor(mine).includes(token.key));
  const [ownNegators, negators] = [negatorsIn(own), negatorsIn(source)];
  if (ownNegators.length > 0) {
    // `may sublet without consent` has one of the two in `may not sublet without consent`.
    const dropsFirst = negators.length > ownNegators.length && ownNegators.every(({ key }) => key === 'without');
    return negators.length === 0 || negators.length < ownNegators.length || dropsFirst;
  }
  const concerned = negators.filter((negator) => {
    const reach = reachOf(negator, source);
    const subject = source.slice(0, source.indexOf(negator)).filter(isContent);
    return (
      reach.some(isShared) ||
      (subject.length > 0 && subject.filter(isShared).length >= Math.min(2, subject.length) && reach.length < REACH)
    );
  });
  // `may not sublet without consent` supports `needs consent to sublet`.
  return concerned.length % 2 === 1;
}

const negates = (token: Token) => token.kind === 'word' && token.negates;

function negatorsIn(segment: Token[]): Token[] {
  const first = segment.findIndex(negates);
  return segment.filter(
    (token, index) =>
      negates(token) || (first >= 0 && index > first && token.kind === 'word' && token.word === 'unless'),
  );
}

function reachOf(negator: Token, segment: Token[]): Token[] {
  const after = segment.slice(segment.indexOf(negator));
  const next = after.findIndex((token, index) => index > 0 && negatorsIn(segment).includes(token));
  return after
    .slice(0, next < 0 ? undefined : next)
    .filter(isContent)
    .slice(0, REACH);
}

function sharesKey(token: Token, tokens: Token[], scope: Scope): boolean {
  const keys = scope.keysFor(token);
  return tokens.some((other) => keys.includes(other.key) || (token.kind !== 'word' && other.kind === token.kind));
}
