import { type Figure, lastClause } from '../layout/figures.ts';
import { isBill } from '../layout/sums.ts';
import type { Unit } from '../layout/units.ts';
import { isFigure, type Token } from '../text/tokens.ts';
import { agreement, areAlike, couldAgree, isMoney } from './agreement.ts';
import { describedOf } from './clauses.ts';
import { type Fault, figureFault } from './fault.ts';
import { meaningFault, roleFault } from './meaning.ts';
import { isRecordRow, type Scope } from './scope.ts';
import { type Statement, TELLING } from './statement.ts';

/** By how much another figure must fit the claim's words better, in words, to cast doubt and to contradict. */
const DOUBT_MARGIN = 0.25;
const CONTRADICTION_MARGIN = 0.7;
/** Years, dates and counts are scattered through prose, and some other one is often near the same words. */
const LOOSE_MARGIN = { doubts: 0.6, contradicts: 2.5 };
/** What it is worth, in words, that a figure has the claim's role or period, or counts the claim's noun. */
const SAME_ROLE = 0.5;
const SAME_NOUN = 2;
const FIGURES_TRIED = 20;
const FIELD_TOKENS = 10;
const NEAR = 0.3;
const TOPIC = 0.4;
const SYNONYM = 0.7;
/** `the invoice for the oak` and `the oak invoice`, but not `on the invoice, the oak`. */
const NAMES_WHOLE_BILL =
  /\b(?:[Ii]nvoice|[Bb]ill|[Oo]rder)\b.{0,25}\b(?:for|covering|covers) \D{3}|(?<!\b(?:[Oo][nf]|[Ii]n|the|[Pp]er|[Uu]nder|\p{Lu}\S*)) (?:invoice|bill|order)\b/u;
/** `Acme's March invoice came to`: the bill itself is the subject. */
const BILL_AMOUNTS_TO =
  /^(?:(?!\b(?:on|in|of|per|under)\b).)*\b(?:invoice|bill)(?: (?:no\. )?\S*\d\S*)?(?: from [^,]{1,40}?)?,? (?:(?:was|is)(?: for)?|(?:came|comes|amount\w+) to|total\w*|for) (?:about |roughly |around |approximately )?$/i;
const BILL_WORD = /\b(?:invoiced?|bill(?:ed)?|charged)\b/i;
const OWING = /\b(?:due|outstanding|ow(?:e[ds]?|ing)|payable|balance|remain\w*|to pay|unpaid|leaving)\b/i;

/** A claim's figure, and the figure of the source that it stands for. */
export interface Binding {
  claimed: Figure;
  found?: Figure;
  fault?: Fault;
}

/** Finds each figure of a claim in a record, and asks whether it is there for the same thing. */
export function bindFigures(statement: Statement, scope: Scope): Binding[] {
  if (statement.figures.length === 0) return [];
  const binder = new Binder(statement, scope);
  const bindings = statement.figures.map((claimed) => binder.bind(claimed));
  for (const binding of bindings) binding.fault ??= binder.rivalFault(binding, bindings);
  return bindings;
}

class Binder {
  readonly #statement: Statement;
  readonly #scope: Scope;
  /** The keys that stand for the claim's telling words, names, IDs and dates. */
  readonly #telling: Set<string>;
  /** The record's figures that may have to do with the claim. */
  readonly #figures: Figure[];

  constructor(statement: Statement, scope: Scope) {
    this.#statement = statement;
    this.#scope = scope;
    const tokens = [...statement.weights.keys(), ...statement.subject];
    const telling = tokens.filter((token) => token.kind !== 'amount' && (statement.weights.get(token) ?? 1) >= TELLING);
    this.#telling = new Set(telling.flatMap((token) => scope.keysFor(token)));
    const related = new Set(tokens.flatMap((token) => scope.keysFor(token)).flatMap((key) => scope.holding(key)));
    const isNear = (token: Token) => statement.figures.some((own) => isFigure(token) && couldAgree(own.token, token));
    this.#figures = scope.units.flatMap((unit) => {
      const isRelated = unit.kind !== 'sentence' || related.has(unit) || (unit.heading && related.has(unit.heading));
      const figures = unit.tokens
        .filter(isFigure)
        .filter((token) => isRelated || isNear(token) || (token.kind === 'amount' && token.currency));
      return figures.map((token) => scope.layout.figure(token, unit));
    });
  }

  bind(claimed: Figure): Binding {
    const agreeing = this.#figures.filter((found) => this.#agrees(claimed, found) !== 'no');
    const options = this.#likeliest(claimed, agreeing).map((found) => ({
      claimed,
      found,
      fault: this.#ownFault(claimed, found),
    }));
    const best = options.find(({ fault }) => !fault) ?? options[0];
    if (best) return best;

    const [instead] = this.#rivals(claimed);
    const needed =
      instead && isLoose(instead) && !hasRoleOf(claimed, instead) ? LOOSE_MARGIN.contradicts : DOUBT_MARGIN;
    const fault =
      instead && (instead.unit.kind === 'row' || instead.role === 'total' || this.#fit(claimed, instead) >= needed)
        ? figureFault(
            'contradicted',
            claimed,
            `the source has ${instead.token.text}, not ${claimed.token.text}`,
            instead,
          )
        : figureFault(
            claimed.token.kind === 'amount' && claimed.token.form === 'ordinal' ? 'doubtful' : 'missing',
            claimed,
            `${claimed.token.text} is not in the closest source`,
          );
    return { claimed, fault };
  }

  /** Another figure that the claim's words describe better shows that the claim took the wrong one. */
  rivalFault({ claimed, found }: Binding, all: Binding[]): Fault | undefined {
    if (!found) return undefined;
    const row = all.find((each) => each.found?.unit.kind === 'row' && isMoney(each.claimed))?.found?.unit;
    const column = all.find((each) => each.found?.unit === row)?.found?.column;
    if (
      column &&
      found.unit === row?.table?.header &&
      (found.token.start < column.start || found.token.end > column.end)
    )
      return figureFault('doubtful', claimed, `in the source, ${found.token.text} heads another column`, found);
    // A row's own date or count outranks the one in the title above it.
    const isRowsOwn = (figure: Figure) =>
      figure.unit === row &&
      (claimed.noun ? figure.token.kind === 'amount' : claimed.token.kind === 'date' && claimed.token.day);
    const keys = new Set([...this.#statement.weights.keys()].flatMap((token) => this.#scope.keysFor(token)));
    const isClaimed = ({ key }: Token) => keys.has(key);
    for (const rival of this.#rivals(claimed)) {
      if (!this.#competes(claimed, found, rival)) continue;
      if (isRowsOwn(found) && rival.unit.kind !== 'row' && !hasRoleOf(claimed, rival)) continue;
      let lead = this.#fit(claimed, rival) - this.#fit(claimed, found);
      if (
        isRowsOwn(rival) &&
        !all.some((each) => each.found === rival && !isMonth(each.claimed)) &&
        found.unit.table !== row?.table &&
        !hasRoleOf(claimed, found)
      )
        lead = Math.max(lead, LOOSE_MARGIN.doubts);
      // When the claim has the rival too, the question is whether the two were swapped.
      const other = all.find(
        (each) => each.claimed !== claimed && !isMonth(each.claimed) && this.#agrees(each.claimed, rival) === 'yes',
      );
      if (other) lead += this.#fit(other.claimed, found) - this.#fit(other.claimed, rival);
      const described = other || (isLoose(found) && !found.noun) ? undefined : describedOf(found, rival, isClaimed);
      if (described === rival || (!other && this.#hasWordsOf(rival, found, claimed)))
        lead = Math.max(lead, DOUBT_MARGIN);
      else if (described) continue;
      const isClose = rival.unit === found.unit || hasRoleOf(claimed, rival) || !isLoose(found);
      if (lead < (isClose ? DOUBT_MARGIN : LOOSE_MARGIN.doubts)) continue;
      const isOtherColumn = rival.unit === found.unit && found.column;
      const kind =
        isOtherColumn || (lead >= CONTRADICTION_MARGIN && !isLoose(found) && !isLoose(rival))
          ? 'contradicted'
          : 'doubtful';
      const reason = `the source has ${rival.token.text} for this; ${claimed.token.text} belongs to something else`;
      return figureFault(kind, claimed, reason, rival);
    }
    return undefined;
  }

  /** The claim puts one sentence's figure with words that only another figure's sentence has. */
  #hasWordsOf(rival: Figure, found: Figure, claimed: Figure): boolean {
    if (
      found.role ||
      isLoose(found) ||
      rival.unit === found.unit ||
      [rival, found].some(({ unit }) => unit.kind !== 'sentence')
    )
      return false;
    const { weights, nameWords } = this.#statement;
    const words = [...weights.keys()].filter(
      (token) =>
        token.kind === 'word' &&
        token.clause === claimed.token.clause &&
        !nameWords.has(token) &&
        !this.#scope.isTopic(token),
    );
    const holders = (token: Token) => this.#scope.keysFor(token).flatMap((key) => this.#scope.holding(key));
    const onlyIn = (own: Figure, other: Figure) =>
      words.filter(
        (token) =>
          (own.label.get(token.key) ?? 0) >= NEAR &&
          !holders(token).some((unit) => unit === other.unit || unit === other.unit.heading),
      );
    const theirs = onlyIn(rival, found);
    const isUnique = (token: Token) =>
      (weights.get(token) ?? 0) >= TELLING && holders(token).every((unit) => unit === rival.unit);
    return theirs.some(isUnique) || (theirs.length > 1 && onlyIn(found, rival).length === 0);
  }

  #ownFault(claimed: Figure, found: Figure): Fault | undefined {
    const reason = `${claimed.token.text} is there only if day and month are read one way`;
    if (this.#agrees(claimed, found) === 'unsure') return figureFault('doubtful', claimed, reason, found);
    return meaningFault(claimed, found, this.#statement) ?? this.#strayFault(claimed, found);
  }

  /** A figure that stands with nothing that the claim names is there for some other reason. */
  #strayFault(claimed: Figure, found: Figure): Fault | undefined {
    const { unit, token, role } = found;
    const stray = (kind: Fault['kind'], what: string) =>
      figureFault(kind, claimed, `in the source, ${token.text} is for ${what}`, found);
    if (found.isReference || claimed.isReference || (unit.kind !== 'sentence' && isTime(claimed))) return undefined;
    if (isMonth(claimed) && isBill(this.#scope.units)) return undefined;
    const isWhole = () => claimed.role === 'total' || this.#namesWholeBill(claimed);
    const isTotalOver = (total: Figure) =>
      total.role === 'total' && total.unit.kind !== 'row' && sizeOf(total) > sizeOf(found);
    const isItem =
      isMoney(claimed) && !role && !unit.tokens.some(({ kind }) => kind === 'id') && isBill(this.#scope.units);
    if (isItem && !unit.table?.itemised && isWhole() && this.#figures.some(isTotalOver))
      return stray('doubtful', 'one item, not the whole');
    if (isRecordRow(unit)) {
      const isNamed = [...unit.tokens, ...(unit.heading?.tokens ?? [])].some(
        ({ key, kind }) => kind !== 'date' && this.#telling.has(key),
      );
      const isDated = this.#statement.figures.some(
        (own) => own !== claimed && (own.isReference || (own.token.kind === 'date' && own.token.day)),
      );
      return isNamed || isDated || hasRoleOf(claimed, found)
        ? undefined
        : stray('doubtful', 'a row that the claim does not name');
    }
    if (this.#isPartOfTotal(claimed, found)) {
      const namesWhole =
        isMoney(claimed) && role !== 'unit price' && (this.#namesWholeBill(claimed) || claimed.role === 'total');
      if (namesWhole)
        return stray(
          unit.kind === 'row' && (this.#namesWholeBill(claimed) || this.#ownWords(unit).length === 0)
            ? 'contradicted'
            : 'doubtful',
          'one item, not the whole',
        );
      if (unit.kind !== 'field' && this.#ownWords(unit).length === 0)
        return stray(unit.kind === 'row' ? 'contradicted' : 'doubtful', 'one item, which the claim does not name');
    }
    const otherTotal = this.#otherTotal(claimed, found);
    if (otherTotal)
      return {
        kind: 'doubtful',
        about: 'bill',
        reason: `the source has ${otherTotal.token.text} for this; ${token.text} is another of its totals`,
        unit: otherTotal.unit,
      };
    if (isMoney(claimed) && !role && this.#meansWhole(claimed, found) && this.#hasLarger(found))
      return stray('doubtful', 'a part, which the claim does not name');
    return role === 'total' || role === 'balance' || this.#fit(claimed, found) > 0
      ? undefined
      : stray('doubtful', 'something else');
  }

  /** After a deposit or a part payment, what a bill comes to is not what is owed on it. */
  #otherTotal(claimed: Figure, found: Figure): Figure | undefined {
    const isTotal = ({ role, unit }: Figure) => (role === 'total' || role === 'balance') && unit.kind !== 'row';
    if (!isTotal(found) || !isBill(this.#scope.units)) return undefined;
    const isOwing = ({ unit, token }: Figure) => OWING.test(lastClause(unit.text.slice(0, token.start)));
    const saysOwing =
      isOwing(claimed) ||
      /^(?: is| remains| still)* (?:outstanding|owing|owed|unpaid)/.test(claimed.unit.text.slice(claimed.token.end));
    const meant = this.#figures.filter((figure) => isTotal(figure) && isMoney(figure) && isOwing(figure) === saysOwing);
    return meant.some((figure) => this.#agrees(claimed, figure) === 'yes') ? undefined : meant[0];
  }

  /** The claim is about a bill, and has no word for what this amount is for, or says that it is the whole. */
  #meansWhole(claimed: Figure, { label, unit }: Figure): boolean {
    const { weights, nameWords, text, ids } = this.#statement;
    if (ids.length === 0 && !BILL_WORD.test(text)) return false;
    if (this.#namesWholeBill(claimed) && !BILL_WORD.test(unit.text) && isBill(this.#scope.units)) return true;
    const describes = (token: Token) =>
      token.kind === 'word' &&
      !BILL_WORD.test(token.word) &&
      this.#scope.keysFor(token).some((key) => label.has(key)) &&
      !(nameWords.has(token) && this.#scope.isTopic(token));
    return ![...weights.keys()].some(describes);
  }

  /** Whether a larger amount has as much to do with the claim's IDs. */
  #hasLarger(found: Figure): boolean {
    const tie = ({ label }: Figure) => Math.max(0, ...this.#statement.ids.map(({ key }) => label.get(key) ?? 0));
    const isTied = (other: Figure) => tie(other) >= tie(found) || (other.unit !== found.unit && tie(other) > 0);
    return this.#figures.some((other) => isMoney(other) && sizeOf(other) > sizeOf(found) && isTied(other));
  }

  #isPartOfTotal(claimed: Figure, { unit, role }: Figure): boolean {
    if (unit.kind === 'row') return Boolean(unit.table?.itemised) && role !== 'total';
    if (!isMoney(claimed)) return false;
    const isItsTotal = (figure: Figure) =>
      figure.role === 'total' &&
      (unit.kind === 'field' || isBill(this.#scope.units) || figure.unit.paragraph === unit.paragraph);
    return !role && this.#figures.some(isItsTotal);
  }

  /** The claim's words that a row or sentence has, unless it has more and they are in the lines around it too. */
  #ownWords(unit: Unit): string[] {
    const words = unit.tokens.filter((word) => word.kind === 'word' && !word.stop).map(({ key }) => key);
    if (words.length > 0 && words.every((key) => this.#telling.has(key))) return words;
    const isAround = (other: Unit) => other !== unit.heading && other.kind !== unit.kind && !other.describes;
    const isIn = (key: string) =>
      this.#scope.holding(key).some((other) => other === unit || other.describes?.includes(unit));
    return [...this.#telling].filter((key) => !this.#scope.holding(key).some(isAround) && isIn(key));
  }

  #namesWholeBill({ token, role }: Figure): boolean {
    const before = this.#statement.text.slice(0, token.start);
    if (!role && /\b[Oo]n (?:\S+ ){1,3}(?:invoice|bill) (?:was|is) $/.test(before)) return false;
    return NAMES_WHOLE_BILL.test(before) || BILL_AMOUNTS_TO.test(before);
  }

  /** A figure in the right role is not put in doubt by others, but a total is not what one of its items came to. */
  #competes(claimed: Figure, found: Figure, rival: Figure): boolean {
    const isPrice = rival.role === 'unit price' && claimed.role !== 'unit price';
    if (rival.unit === found.unit && (isPrice || found.change || rival.change)) return false;
    if (!found.role || found.role !== (claimed.role ?? 'total') || rival.role === found.role) return true;
    if (rival.unit === found.unit || rival.token.kind === 'date') return false;
    const isNamed = (unit: Unit) => this.#ownWords(unit).length > 0;
    const isProper = (token: Token) =>
      (token.kind !== 'word' || token.capital) && this.#ownWords(rival.unit).includes(token.key);
    if (isRecordRow(rival.unit)) return rival.unit.tokens.some(isProper);
    if (claimed.role || this.#namesWholeBill(claimed) || !isNamed(rival.unit)) return false;
    const rows = rival.unit.kind === 'row' ? rival.unit.table?.rows : undefined;
    return rows
      ? rows.length > 1 && !rows.some((row) => row !== rival.unit && isNamed(row))
      : !rival.role && /\D/.test(rival.token.text) && !isNamed(found.unit);
  }

  /** The other figures that the claim could have meant. */
  #rivals(claimed: Figure): Figure[] {
    const others = this.#figures.filter(
      (figure) => areAlike(claimed, figure) && this.#agrees(claimed, figure) === 'no',
    );
    return this.#likeliest(claimed, others).filter((figure) => !roleFault(claimed, figure, this.#statement));
  }

  /** A claim that names no role most likely means the total. */
  #likeliest(claimed: Figure, figures: Figure[]): Figure[] {
    const bonus = ({ role }: Figure) => (role === 'total' && !claimed.role ? SAME_ROLE : 0);
    const ranked = figures.map((figure) => ({ figure, fit: this.#fit(claimed, figure) + bonus(figure) }));
    return ranked
      .sort((a, b) => b.fit - a.fit)
      .slice(0, FIGURES_TRIED)
      .map(({ figure }) => figure);
  }

  #agrees(claimed: Figure, found: Figure) {
    return agreement(claimed, found, this.#scope.layout);
  }

  /** How well what a claim says around its figure describes a source's, in words. */
  #fit(claimed: Figure, found: Figure): number {
    const closeness = (token: Token) =>
      found.label.get(token.key) ??
      SYNONYM * Math.max(...this.#scope.keysFor(token).map((key) => found.label.get(key) ?? 0));
    let sum = hasRoleOf(claimed, found) ? SAME_ROLE : 0;
    if (claimed.period && claimed.period === found.period) sum += SAME_ROLE;
    if (claimed.noun && claimed.noun === found.noun) sum += SAME_NOUN;
    for (const [token, weight] of this.#statement.weights) {
      const nearness = token === claimed.token ? 0 : claimed.label.get(token.key);
      if (!nearness) continue;
      const isTopic = found.unit.kind === 'sentence' && this.#scope.isTopic(token);
      // Among an invoice's items any word can be the one that tells two apart: `standing desk`, `desk lamp`.
      const isItemsWord = found.unit.kind === 'row' && found.unit.tokens.some(({ key }) => key === token.key);
      sum +=
        Math.min(Math.max(weight, isItemsWord ? TELLING : 0), 1.5) *
        nearness *
        closeness(token) *
        (isTopic ? TOPIC : 1);
    }
    return sum;
  }
}

const hasRoleOf = (claimed: Figure, found: Figure) => found.role !== undefined && found.role === claimed.role;
/** Bare digits may be an account's number or a postcode. */
const sizeOf = ({ token }: Figure) => (token.kind === 'amount' && /\D/.test(token.text) ? token.value : 0);
const isMonth = ({ token }: Figure) => token.kind === 'date' && !token.day;
const isTime = ({ token }: Figure) => token.kind === 'date' || token.form === 'year';

/** It has no label, unit or currency to say what it is. */
export function isLoose(figure: Figure): boolean {
  const { unit, column, percent, measure, role } = figure;
  const isField = unit.kind === 'field' && unit.tokens.length <= FIELD_TOKENS;
  const isLabelled = Boolean(column) || (isField && Boolean(role || unit.cells || unit.text.includes(':')));
  return !isLabelled && !isMoney(figure) && !percent && !measure;
}
