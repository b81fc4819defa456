import type { Unit } from '../layout/units.ts';
import { isContent, type Token, type WordToken } from '../text/tokens.ts';
import { isEnglish, isLight } from '../text/words.ts';
import type { Binding } from './binding.ts';
import type { Fault } from './fault.ts';
import { aliasesOf } from './parties.ts';
import type { Scope } from './scope.ts';
import { namesIn, type Statement } from './statement.ts';
import type { Wording } from './wording.ts';

const MODAL = /^(?:shall|will|may|must|can|cannot|is|has|was|does|should)$/;

/** IDs, names and quotations that the record lacks. */
export function missingFaults(statement: Statement, scope: Scope, wording: Wording): Fault[] {
  const lacks = (token: Token) => wording.holders.get(token)?.size === 0 && !wording.named.has(token);
  const missing = (about: Fault['about'], text: string): Fault => ({
    kind: 'missing',
    about,
    reason: `${text} is not in the closest source`,
  });
  const textOf = (tokens: Token[]) => statement.text.slice(tokens[0]?.start, tokens.at(-1)?.end);
  const subject = statement.subject
    .filter(lacks)
    .map(
      ({ text }): Fault => ({
        kind: 'doubtful',
        about: 'name',
        reason: `the draft is about ${text} here, and the closest source is not`,
      }),
    );
  return [
    ...statement.ids.filter(lacks).map(({ text }) => missing('id', text)),
    ...statement.names.filter((name) => name.some(lacks)).map((name) => missing('name', textOf(name))),
    ...statement.quotations
      .filter((quoted) => !isQuoted(quoted, scope))
      .map((quoted) => missing('quotation', `“${textOf(quoted)}”`)),
    ...subject,
  ];
}

/** A figure that stands beside another ID of the same pattern is that ID's. */
export function otherIdFault({ ids, subject }: Statement, bindings: Binding[]): Fault | undefined {
  const claimedIds = [...ids, ...subject.filter(({ kind }) => kind === 'id')];
  const shapeOf = ({ text }: Token) => text.replace(/\d/g, '0');
  for (const { claimed, found } of bindings) {
    const near = [...(found?.unit.tokens ?? []), ...(found?.unit.heading?.tokens ?? [])].filter(
      ({ kind }) => kind === 'id',
    );
    if (near.some(({ key }) => claimedIds.some((id) => id.key === key))) continue;
    const other = near.find((id) => claimedIds.some((own) => shapeOf(own) === shapeOf(id)));
    if (other)
      return {
        kind: 'contradicted',
        about: 'id',
        reason: `${claimed.token.text} belongs to ${other.text}`,
        unit: found?.unit,
      };
  }
  return undefined;
}

/** The claim's words are there, but someone else stands where the claim has its name. */
export function otherNameFault(statement: Statement, scope: Scope, wording: Wording): Fault | undefined {
  const aliases = aliasesOf(scope.layout);
  const content = statement.tokens.filter(isContent);
  const parties = content.filter(
    (token): token is WordToken => token.kind === 'word' && aliases.has(token.key) && !token.capital,
  );
  const claimedKeys = new Set(content.flatMap((token) => scope.keysFor(token, { isName: true })));

  for (const name of [...statement.names, ...parties.map((party) => [party])]) {
    const last = name.at(-1);
    const rest = content.filter((token) => last && token.start > last.start && token.clause === last.clause);
    const unit = closestSentence(rest, statement, wording);
    const [verb] = rest;
    if (!unit || !verb || !last) continue;
    const keys = name.flatMap((word) => scope.keysFor(word, { isName: true }));
    const words = unit.tokens.filter(isContent);
    const others = namesIn(unit.tokens, unit.text)
      .concat(words.flatMap((word) => (word.kind === 'word' && aliases.has(word.key) ? [[word]] : [])))
      .filter(
        (other) =>
          other.some(({ word, key }) => !isEnglish(word) || aliases.has(key)) &&
          !other.some(({ key }) => keys.includes(key)),
      );
    const follower = (other: WordToken[]) => words[words.indexOf(other.at(-1) as Token) + 1];
    const hasSameVerb = (other: WordToken[]) =>
      !isLight(verb.key) && scope.keysFor(verb).includes(follower(other)?.key ?? '');
    const isSubjectToo = (other: WordToken[]) =>
      isSubject(name, statement.tokens) && isSubject(other, unit.tokens) && aliases.has(other[0]?.key ?? '');
    const isThere = words.some(({ key }) => keys.includes(key));
    const isPassive = [statement.text, unit.text].some((text) => /(?:ed|aid|en) (?:by|to)\b/.test(text));
    const other = others.find((each) => {
      const isClaimedToo = each.some(({ key }) => claimedKeys.has(key));
      if (isThere) return isClaimedToo && !isPassive && hasSameVerb(each) && isSubjectToo(each);
      return hasSameVerb(each) || (!isClaimedToo && isSubjectToo(each));
    });
    if (other) {
      const reason = `the source says this of ${other.map(({ text }) => text).join(' ')}, not ${name.map(({ text }) => text).join(' ')}`;
      return { kind: 'doubtful', about: 'name', reason, unit };
    }
  }
  return undefined;
}

function closestSentence(tokens: Token[], { weights }: Statement, { holders }: Wording): Unit | undefined {
  const scores = new Map<Unit, number>();
  for (const token of tokens) {
    for (const unit of holders.get(token) ?? []) scores.set(unit, (scores.get(unit) ?? 0) + (weights.get(token) ?? 0));
  }
  const [unit, score = 0] = [...scores].sort((a, b) => b[1] - a[1])[0] ?? [];
  return unit?.kind === 'sentence' && score >= 1 ? unit : undefined;
}

/** It opens its clause, and a verb follows: `Acme shall`, but not `The Acme lease`. */
function isSubject(name: WordToken[], tokens: Token[]): boolean {
  const [first, last] = [name[0], name.at(-1)];
  if (!first || !last || /['’]s?$/.test(last.text)) return false;
  const before = tokens.slice(0, tokens.indexOf(first)).filter(({ clause }) => clause === first.clause);
  const next = tokens[tokens.indexOf(last) + 1];
  const hasVerb = next?.kind === 'word' && (MODAL.test(next.word) || /(?:[^s]s|ed)$/.test(next.word));
  return hasVerb && before.every((token) => token.kind === 'word' && /^(?:the|and|but|while)$/.test(token.word));
}

function isQuoted(quoted: Token[], scope: Scope): boolean {
  const spell = (tokens: Token[]) =>
    ` ${tokens.map((token) => (token.kind === 'word' ? token.word : token.key)).join(' ')} `;
  return spell(scope.units.flatMap(({ tokens }) => tokens)).includes(spell(quoted));
}
