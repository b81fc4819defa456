import type { Figure } from '../layout/figures.ts';
import type { Unit } from '../layout/units.ts';
import { isFigure, type Token } from '../text/tokens.ts';
import { agreement, areAlike, couldAgree, isMoney } from './agreement.ts';
import { type Fault, figureFault } from './fault.ts';
import { meaningFault, roleFault } from './meaning.ts';
import { isRecordRow, type Scope } from './scope.ts';
import { type Statement, TELLING } from './statement.ts';

/** By how much another figure must fit the claim's words better, to cast doubt and to contradict. */
const DOUBT_MARGIN = 0.3;
const CONTRADICTION_MARGIN = 0.7;
/** Years, dates and counts are scattered through prose, and some other one is often near the same words. */
const LOOSE_MARGIN = 1;
const SYNONYM = 0.7;
const NAMES_WHOLE_BILL =
  /\b(?:invoice|bill|order)\b.{0,25}\b(?:for|covering|covers)\b(?! \W?\d)|(?<!\b(?:[Oo]n|[Ii]n|the|[Pp]er|[Uu]nder|\p{Lu}\S*)) (?:invoice|bill|order)\b/u;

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
  /** The keys that stand for the claim's telling words, names and IDs. */
  readonly #telling: Set<string>;
  /** The record's figures that have something to do with the claim. */
  readonly #figures: Figure[];

  constructor(statement: Statement, scope: Scope) {
    this.#statement = statement;
    this.#scope = scope;
    const telling = [...statement.weights].filter(([token, weight]) => weight >= TELLING && token.kind !== 'amount');
    this.#telling = new Set(telling.flatMap(([token]) => scope.keysFor(token)));
    const related = new Set(
      [...statement.weights.keys()].flatMap((token) => scope.keysFor(token)).flatMap((key) => scope.holding(key)),
    );
    this.#figures = scope.units.flatMap((unit) => {
      const isRelated = related.has(unit) || unit.kind !== 'sentence' || (unit.heading && related.has(unit.heading));
      const tokens = unit.tokens
        .filter(isFigure)
        .filter((token) => isRelated || statement.figures.some((own) => couldAgree(own.token, token)));
      return tokens.map((token) => scope.layout.figure(token, unit));
    });
  }

  bind(claimed: Figure): Binding {
    const options = this.#figures.flatMap((found) => {
      const agrees = this.#agrees(claimed, found);
      if (agrees === 'no') return [];
      const fault =
        agrees === 'unsure'
          ? figureFault(
              'doubtful',
              claimed,
              `${claimed.token.text} is there only if day and month are read one way`,
              found,
            )
          : (meaningFault(claimed, found, this.#statement) ?? this.#strayFault(claimed, found));
      return [{ claimed, found, fault, rank: this.#affinity(claimed, found) + (fault ? 0 : 100) }];
    });
    const [best] = options.sort((a, b) => b.rank - a.rank);
    if (best) return best;

    const [instead] = this.#rivals(claimed);
    const needed = instead && isLoose(instead) ? LOOSE_MARGIN * 2 : DOUBT_MARGIN;
    const isFormField =
      instead?.unit.kind === 'row' || (instead?.unit.kind !== 'sentence' && instead?.role !== undefined);
    const fault =
      instead && (isFormField || this.#affinity(claimed, instead) >= needed)
        ? figureFault(
            'contradicted',
            claimed,
            `the source has ${instead.token.text}, not ${claimed.token.text}`,
            instead,
          )
        : figureFault('missing', claimed, `${claimed.token.text} is not in the closest source`);
    return { claimed, fault };
  }

  /** Another figure that the claim's words describe better shows that the claim took the wrong one. */
  rivalFault({ claimed, found }: Binding, all: Binding[]): Fault | undefined {
    if (!found || (claimed.token.kind === 'amount' && claimed.token.form === 'ordinal')) return undefined;
    for (const rival of this.#rivals(claimed)) {
      if (this.#agrees(claimed, rival) !== 'no' || !this.#competes(claimed, found, rival)) continue;
      let lead = this.#affinity(claimed, rival) - this.#affinity(claimed, found);
      // When the claim has the rival too, the question is whether the two were swapped.
      const other = all.find(
        (each) => each.claimed !== claimed && this.#agrees(each.claimed, rival) === 'yes',
      )?.claimed;
      // `from 5 to 7` shares its words between the two.
      if (!other && rival.unit === found.unit && isChangeTo(rival, found)) continue;
      if (
        this.#counts(claimed, rival) &&
        !this.#counts(claimed, found) &&
        !found.label.has(nextWord(claimed)?.key ?? '')
      )
        lead += LOOSE_MARGIN * 2;
      if (other) lead = Math.min(lead, this.#affinity(other, found) - this.#affinity(other, rival)) * 2;
      if (lead < (isLoose(found) && rival.unit !== found.unit ? LOOSE_MARGIN : DOUBT_MARGIN)) continue;
      const kind = lead >= CONTRADICTION_MARGIN && !isLoose(found) ? 'contradicted' : 'doubtful';
      const reason = `the source has ${rival.token.text} for this; ${claimed.token.text} belongs to something else`;
      return figureFault(kind, claimed, reason, rival);
    }
    return undefined;
  }

  /** An amount that stands with none of the claim's words is there for some other reason. */
  #strayFault(claimed: Figure, found: Figure): Fault | undefined {
    if (claimed.token.kind === 'date' || claimed.token.form === 'year' || isReference(claimed, found)) return undefined;
    if ([...found.label.keys()].some((key) => this.#telling.has(key))) return undefined;
    if (found.unit.table?.itemised && found.unit.kind === 'row') {
      return figureFault(
        isMoney(claimed) ? 'contradicted' : 'doubtful',
        claimed,
        `in the source, ${found.token.text} is for one item, which the claim does not name`,
        found,
      );
    }
    const isDescribed =
      found.role === 'total' || (found.role && found.role === claimed.role) || this.#affinity(claimed, found) > 0;
    return isDescribed || isRecordRow(found.unit)
      ? undefined
      : figureFault('doubtful', claimed, `the source has ${found.token.text}, but for something else`, found);
  }

  /** Whether both are followed by the same noun, as in `10 crates`. */
  #counts(claimed: Figure, found: Figure): boolean {
    const noun = nextWord(claimed);
    return noun !== undefined && noun.key === nextWord(found)?.key;
  }

  #competes(claimed: Figure, found: Figure, rival: Figure): boolean {
    const hasRightRole = found.role !== undefined && found.role === (claimed.role ?? 'total');
    if (!hasRightRole || rival.role === found.role) return true;
    if (rival.unit === found.unit || rival.token.kind === 'date') return false;
    // A total is not what one of its items came to.
    const ownWords = (row: Unit) =>
      row.tokens.filter(
        ({ key }) => this.#telling.has(key) && this.#scope.holding(key).every((unit) => unit.kind === rival.unit.kind),
      );
    if (rival.unit.kind !== 'row')
      return (
        !claimed.role &&
        !rival.role &&
        ownWords(rival.unit).length > 0 &&
        ownWords(found.unit).length === 0 &&
        !NAMES_WHOLE_BILL.test(this.#statement.text)
      );
    if (isRecordRow(rival.unit)) return ownWords(rival.unit).some((token) => token.kind !== 'word' || token.capital);
    if (claimed.role === 'total' || NAMES_WHOLE_BILL.test(this.#statement.text)) return false;
    const rows = rival.unit.table?.rows ?? [];
    return rows.length > 1 && rows.filter((row) => ownWords(row).length > 0).length === 1;
  }

  /** The figures that the claim could have meant, likeliest first. */
  #rivals(claimed: Figure): Figure[] {
    return this.#figures
      .filter((figure) => areAlike(claimed, figure) && !roleFault(claimed, figure, this.#statement))
      .map((figure) => ({
        figure,
        score: this.#affinity(claimed, figure) + (figure.role === (claimed.role ?? 'total') ? 0.5 : 0),
      }))
      .sort((a, b) => b.score - a.score)
      .map(({ figure }) => figure);
  }

  #agrees(claimed: Figure, found: Figure) {
    return agreement(claimed, found, this.#scope.layout);
  }

  /** How well the words around a claim's figure describe a source's. */
  #affinity(claimed: Figure, found: Figure): number {
    const closeness = (token: Token) =>
      found.label.get(token.key) ??
      SYNONYM * Math.max(...this.#scope.keysFor(token).map((key) => found.label.get(key) ?? 0));
    let sum = 0;
    for (const [token, weight] of this.#statement.weights) {
      const nearness = token === claimed.token ? 0 : claimed.label.get(token.key);
      if (nearness) sum += Math.min(weight, 1.5) * nearness * closeness(token);
    }
    return sum;
  }
}

/** A long bare number, such as an invoice's, is the same wherever it stands. */
const isReference = (...figures: Figure[]) => figures.every(({ token }) => /^\d{4,}$/.test(token.text));

const isChangeTo = (from: Figure, to: Figure) =>
  from.unit.text.slice(from.token.end, to.token.start) === ' to ' && from.unit.text.endsWith('from ', from.token.start);

function nextWord({ token, unit }: Figure): Token | undefined {
  const next =
    token.kind === 'amount' && token.form === 'number' ? unit.tokens[unit.tokens.indexOf(token) + 1] : undefined;
  return next?.kind === 'word' && !next.stop && next.clause === token.clause ? next : undefined;
}

const isLoose = (figure: Figure) =>
  figure.unit.kind !== 'row' &&
  !isMoney(figure) &&
  !figure.percent &&
  !figure.measure &&
  (figure.unit.kind === 'sentence' || !figure.role);
