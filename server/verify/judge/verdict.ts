import type { ClaimVerdict } from '../../../lib/verify.ts';
import type { Layout } from '../layout/layout.ts';
import type { Token } from '../text/tokens.ts';
import { type Assessment, assess } from './assess.ts';
import type { Fault } from './fault.ts';
import { scopesFor } from './scope.ts';
import { isExactAmount, type Statement } from './statement.ts';

export const VERIFIED_AT = 0;
const NOT_FOUND_BELOW = -3;
const MAX_NAMED_WORDS = 5;

export interface Decision {
  verdict: ClaimVerdict;
  reason: string;
  /** The records that the verdict rests on, the main one first. */
  basis: Assessment[];
}

export function decide(statement: Statement, layouts: Layout[]): Decision {
  const assessments = layouts.flatMap((layout) =>
    scopesFor(statement, layout).map((scope) => assess(statement, scope)),
  );
  assessments.sort((a, b) => b.fit - a.fit || a.faults.length - b.faults.length);
  const supporting = assessments.find(({ faults, support }) => faults.length === 0 && support >= VERIFIED_AT);
  if (supporting) return unlessDisputed(statement, supporting, assessments);
  const [closest] = assessments;
  if (!closest || closest.wording.passages.length === 0)
    return { verdict: 'not_found', reason: 'no source mentions this', basis: [] };
  return { ...shortfall(statement, closest), basis: [closest] };
}

/** A record that is about the same thing, as closely or more so, may give another figure. */
function unlessDisputed(statement: Statement, supporting: Assessment, all: Assessment[]): Decision {
  const wordsIn = ({ wording }: Assessment) =>
    [...statement.weights].reduce(
      (sum, [token, weight]) => sum + (token.kind === 'word' && !wording.absent.includes(token) ? weight : 0),
      0,
    );
  const isIdentified = statement.ids.length > 0 || statement.subject.some(({ kind }) => kind === 'id');
  for (const other of all) {
    const [fault, ...more] = other.faults;
    if (fault?.kind !== 'contradicted' || more.length > 0) continue;
    if (other.scope.layout === supporting.scope.layout && !(other.scope.row && supporting.scope.row)) continue;
    const lead = wordsIn(other) - wordsIn(supporting);
    const isOtherFile = other.scope.layout.path !== supporting.scope.layout.path;
    const lacksCurrency =
      fault.about === 'currency' &&
      supporting.bindings.some(({ claimed, found }) => claimed.currency && !found?.currency);
    const disagrees = isIdentified && isOtherFile && fault.about === 'amount' && lead > -0.5;
    if (lacksCurrency || (isIdentified && lead >= 0.5))
      return { verdict: 'not_found', reason: fault.reason, basis: [other, supporting] };
    if (disagrees)
      return {
        verdict: 'uncertain',
        reason: `the sources disagree: ${fault.reason.replace('the source', 'one')}`,
        basis: [other, supporting],
      };
  }
  return { verdict: 'verified', reason: agreed(statement), basis: [supporting] };
}

function shortfall(statement: Statement, { faults, support, wording }: Assessment): Omit<Decision, 'basis'> {
  const isAboutMoney = statement.ids.length > 0 || statement.tokens.some(isExactAmount);
  const isDecisive = ({ kind, about }: Fault) => {
    if (kind === 'doubtful') return false;
    if (about === 'name' || about === 'quotation') return isAboutMoney || support < NOT_FOUND_BELOW / 2;
    return kind === 'contradicted' || about !== 'number' || support < NOT_FOUND_BELOW / 2;
  };
  const decisive = faults.find((fault) => isDecisive(fault) && fault.about === 'id') ?? faults.find(isDecisive);
  if (decisive) return { verdict: 'not_found', reason: decisive.reason };
  if (support < NOT_FOUND_BELOW) return { verdict: 'not_found', reason: lacking(statement, wording.absent) };
  return { verdict: 'uncertain', reason: faults[0]?.reason ?? lacking(statement, wording.absent) };
}

function lacking({ weights }: Statement, absent: Token[]): string {
  const telling = absent.filter((token) => (weights.get(token) ?? 0) > 0.5).slice(0, MAX_NAMED_WORDS);
  if (telling.length === 0) return 'the closest source has these words, but not together';
  return `the closest source does not have ${telling.map(({ text }) => `“${text}”`).join(', ')}`;
}

function agreed({ figures, ids }: Statement): string {
  const checked = [...ids, ...figures.map(({ token }) => token)].map(({ text }) => text);
  return checked.length > 0
    ? `the source agrees on ${checked.join(', ')} and the wording`
    : 'the wording agrees with the source';
}
