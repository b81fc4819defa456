import type { Claim } from '../claims.ts';
import { type Figure, figureOf } from '../layout/figures.ts';
import type { Unit } from '../layout/units.ts';
import { numberStyleOf } from '../text/amounts.ts';
import type { DateOrder } from '../text/dates.ts';
import { NAME_SUFFIXES } from '../text/lexicon.ts';
import { type IdToken, isContent, isFigure, type Token, tokenize, type WordToken } from '../text/tokens.ts';
import { isEnglish, isLight, weightOf } from '../text/words.ts';

export type Hedge = 'about' | 'above' | 'below';

export interface ClaimedFigure extends Figure {
  hedge?: Hedge;
}

/** A claim, taken apart into what a source has to agree with. */
export interface Statement {
  text: string;
  tokens: Token[];
  figures: ClaimedFigure[];
  ids: IdToken[];
  /** Runs of capitalised words. */
  names: WordToken[][];
  /** IDs and names from the heading or sentence that says what the claim is about. */
  subject: Token[];
  quotations: Token[][];
  /** How much each token that is not a stop word tells. */
  weights: Map<Token, number>;
  /** How the rest of the draft orders day and month. */
  dateOrder?: DateOrder;
}

const HEDGES: [Hedge, RegExp][] = [
  [
    'below',
    /\b(?:nearly|almost|(?:just |slightly |a little |a bit )?(?:under|below|less than|fewer than|shy of|short of))\s*$/i,
  ],
  [
    'above',
    /\b(?:(?:just |slightly |a little |a bit )?(?:over|above|more than)|upwards of|in excess of|north of)\s*$/i,
  ],
  [
    'about',
    /(?:\b(?:about|around|approximately|approx\.?|roughly|circa|ca?\.|some|close to|near|estimated|in the region of|round(?:s|ed)? to)|[~≈])\s*$/i,
  ],
];
const QUOTATION = /["“„«]([^"“”«»]+)["”“»]/g;
const MIN_QUOTED_WORDS = 4;
const WEIGHTS = { id: 2, exactAmount: 2, figure: 1.2, name: 1.2, frame: 0.1 };
const suffixes = new Set(NAME_SUFFIXES);

export function statementOf({ assertion: text, context, columns }: Claim, dateOrder?: DateOrder): Statement {
  const decimalComma =
    numberStyleOf(text).decimalComma || /\d\.\d{3}\s?(?:€|EUR|euro)|(?:€|EUR) ?\d+\.\d{3}(?!\d)/.test(text);
  const style = { decimalComma, spaceGroups: true };
  const tokens = tokenize(text, style);
  const unit: Unit = { kind: 'sentence', text, tokens, first: 0, last: 0, paragraph: 0, record: 0 };
  const frame = new Set(columns ? tokens.filter((token) => isColumnName(token, text)) : []);

  const figures = tokens
    .filter(isFigure)
    .filter((token) => !frame.has(token))
    .map((token): ClaimedFigure => {
      const before = text.slice(0, token.start);
      const [hedge, pattern] = HEDGES.find(([, words]) => words.test(before)) ?? [];
      const hedgeStart = pattern?.exec(before)?.index ?? token.start;
      for (const word of tokens) if (word.start >= hedgeStart && word.end <= token.start) frame.add(word);
      return { ...figureOf(token, unit), currency: token.kind === 'amount' ? token.currency : undefined, hedge };
    });
  const names = namesIn(
    tokens.filter((token) => !frame.has(token)),
    text,
  );
  const ids = tokens.filter((token) => token.kind === 'id');
  const named = new Set<Token>(names.flat());
  const weigh = (token: Token) => {
    if (frame.has(token) || (token.kind === 'word' && suffixes.has(token.word))) return WEIGHTS.frame;
    if (token.kind === 'word') return named.has(token) ? WEIGHTS.name : weightOf(token.word);
    if (token.kind === 'id') return WEIGHTS.id;
    return isExactAmount(token) ? WEIGHTS.exactAmount : WEIGHTS.figure;
  };
  const quotations = [...text.matchAll(QUOTATION)]
    .map((match) => tokens.filter(({ start }) => start > match.index && start < match.index + match[0].length))
    .filter((quoted) => quoted.length >= MIN_QUOTED_WORDS);
  const hasOwnSubject = ids.length > 0;
  const subject = hasOwnSubject ? [] : subjectOf(context, names.length > 0);
  const weights = new Map(tokens.filter(isContent).map((token) => [token, weigh(token)]));
  return { text, tokens, figures, ids, names, subject, quotations, weights, dateOrder };
}

/** An amount of money, or any other that is too particular to turn up by chance. */
export function isExactAmount(token: Token): boolean {
  return (
    token.kind === 'amount' &&
    token.form === 'number' &&
    (token.currency !== undefined || token.value / token.step >= 1000)
  );
}

export function namesIn(tokens: Token[], text: string): WordToken[][] {
  const runs: WordToken[][] = [];
  for (const token of tokens) {
    if (token.kind !== 'word' || !token.capital || token.stop || suffixes.has(token.word)) continue;
    const run = runs.at(-1);
    const previous = run?.at(-1);
    if (previous && /^(?: |-| & )$/.test(text.slice(previous.end, token.start)) && !/['’]s$/.test(previous.text))
      run?.push(token);
    else runs.push([token]);
  }
  return runs.map((run) => (isOrdinaryOpener(run, text) ? run.slice(1) : run)).filter((run) => run.length > 0);
}

/** Whether a run's first word has its capital only for standing first. */
function isOrdinaryOpener([first, second]: WordToken[], text: string): boolean {
  if (!first || !/(?:^|[:;.!?]\s|["“])[\s*_(]*$/.test(text.slice(Math.max(0, first.start - 6), first.start)))
    return false;
  const isInflected = /(?:ing|ly|ed|tion|ment|ity|ness)s?$/.test(first.word);
  if (!isEnglish(first.word)) return isInflected && !second && first.word.length > 7;
  return !second || isInflected || isLight(first.key) || text[first.end] === '-';
}

function isColumnName(token: Token, text: string): boolean {
  return /^[^;:]*: /.test(text.slice(token.end)) && !/: [^;]*$/.test(text.slice(0, token.start));
}

/** The one ID in the nearest context that has any; failing that, the names that no dictionary has. */
function subjectOf(context: string[], hasNames: boolean): Token[] {
  for (const text of context) {
    const tokens = tokenize(text, numberStyleOf(text));
    const ids = tokens.filter(
      (token) => token.kind === 'id' && token.key.length > 3 && !/^(?:fy|q\d|h\d)/.test(token.key),
    );
    if (ids.length > 0) return ids.length === 1 ? ids : [];
    const names = namesIn(tokens, text).filter((run) => run.some(({ word }) => !isEnglish(word) && word.length > 3));
    if (names.length > 0)
      return hasNames || names.length > 1 ? [] : names.flat().filter(({ word }) => !isEnglish(word));
  }
  return [];
}
